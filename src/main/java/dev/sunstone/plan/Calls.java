package dev.sunstone.plan;

import static dev.sunstone.sql.Dsl.user;

import dev.sunstone.frontend.Mentions;
import dev.sunstone.frontend.scalar.OrderDependence;
import dev.sunstone.frontend.scalar.Scalar;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.sql.SqlOperator;

/** What a plan calls, as the parser read it. An opaque node is known only by its words. */
public final class Calls {
  private final Set<String> functions = new LinkedHashSet<>();
  private final List<Scalar> scalars = new ArrayList<>();
  private final List<Mentions> opaque;
  private final boolean hasLimit;

  public Calls(TrackedRel plan) {
    this.opaque = Sql.map(plan.nodes(Opaque.class), node -> node.sql().mentions());
    this.hasLimit = !plan.nodes(Limit.class).isEmpty();
    plan.nodes(Aggregation.class)
        .forEach(node -> node.calls().forEach(call -> add(call.getAggregation())));
    new RexVisitorImpl<Boolean>(true) {
      @Override
      public Boolean visitCall(RexCall call) {
        add(call.getOperator());
        return super.visitCall(call);
      }
    }.visitEach(plan.nodes().flatMap(node -> node.expressions().stream()).toList());
    scalars.forEach(scalar -> functions.add(scalar.name()));
    opaque.forEach(words -> functions.addAll(words.functions()));
    functions.remove("");
  }

  private void add(SqlOperator operator) {
    functions.add(SourceAggregate.functionName(operator));
    SourceOperator.scalar(operator).stream().flatMap(Scalar::parts).forEach(scalars::add);
  }

  /** The names of the functions and operators, in lower case. */
  public Set<String> functions() {
    return functions;
  }

  public boolean hasCollate() {
    return functions.contains(Scalar.COLLATE)
        || opaque.stream().anyMatch(words -> words.has(Scalar.COLLATE));
  }

  /** The first function that changes from call to call. */
  public Optional<String> volatileFunction() {
    return functions.stream().filter(Volatility::isVolatile).findFirst();
  }

  /** Whether any function may change from call to call, these macros included. */
  public boolean mayVary(Map<String, String> macros) {
    return volatileFunction().isPresent()
        || functions.stream()
            .anyMatch(
                name -> Volatility.volatileFunction(macros.getOrDefault(name, "")).isPresent());
  }

  /** A limit or a function that chooses among rows, even where a key seems to settle its choice. */
  public Optional<String> anyChoice() {
    return hasLimit
        ? Optional.of("LIMIT")
        : functions.stream()
            .filter(OrderDependence::mattersTo)
            .findFirst()
            .map(name -> name.toUpperCase(Locale.ROOT));
  }

  /** The string literals, and the parameters as text. */
  public List<Expr> texts() {
    return Stream.concat(
            scalars.stream().filter(Scalar::mayBeText).map(own -> user(own.template())),
            opaque.stream().flatMap(Mentions::strings).map(Dsl::user))
        .distinct()
        .map(Expr::asText)
        .toList();
  }
}
