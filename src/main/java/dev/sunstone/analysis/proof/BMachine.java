package dev.sunstone.analysis.proof;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Engine;
import dev.sunstone.plan.AttributeTypes;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;

/**
 * A workflow as a B machine, after Stupnikov: each table and port is a set of records, each port
 * has an operation and a flag that says it is done, and each property is an invariant that holds
 * once its port is done.
 */
public final class BMachine {
  private final BNotation notation = new BNotation();
  private final Terms terms;
  private final Derivations derivations;
  private final Map<String, Variables> ports = new LinkedHashMap<>();
  private final Map<String, List<String>> awaited = new HashMap<>();
  private final List<String> properties = new ArrayList<>();

  private record Variables(
      String rows, String done, String operation, List<String> fields, String definition) {}

  public BMachine(Engine engine) {
    this.terms = new Terms(new AttributeTypes(engine));
    this.derivations = new Derivations(terms, new Effort());
  }

  /** Adds a port, whose operation waits for those of the ports that it reads. */
  public void addPort(String name, List<Column> columns, TrackedRel plan, List<String> reads) {
    List<String> fields = BNotation.fields(columns);
    List<String> ways = new ArrayList<>();
    for (Derivation way : derive(plan)) {
      ways.add(
          notation.exists(way, List.of("rr = rec(" + Sql.list(cells(fields, " : ", way)) + ")")));
    }
    String rows = notation.identifier("port", name);
    String done = notation.identifier("done", name);
    String definition =
        "{rr | rr : %s &\n        %s}"
            .formatted(struct(fields), BNotation.any(ways, "\n        or "));
    ports.put(
        name, new Variables(rows, done, notation.identifier("make", name), fields, definition));
    awaited.put(name, reads);
  }

  /** Each field, and then the value that the derivation gives it. */
  private List<String> cells(List<String> fields, String sign, Derivation way) {
    return Sql.map(Ord.zip(fields), own -> own.e + sign + notation.term(way.values().get(own.i)));
  }

  public BMachine addProperty(String port, String name, Claim claim) {
    Variables of = requireNonNull(ports.get(port));
    List<String> parts =
        claim instanceof Claim.Contains contains ? containment(contains, of) : uniqueness(claim);
    String all = parts.isEmpty() ? BNotation.all(parts) : String.join(" &\n    ", parts);
    String title = BNotation.comment(port + ": " + name);
    properties.add("%s\n  (%s = TRUE =>\n    (%s))".formatted(title, of.done, all));
    return this;
  }

  public String text(String product) {
    List<String> inputs = List.copyOf(notation.tables().values());
    List<String> assumed = new ArrayList<>();
    notation.tables().forEach((table, name) -> assumed.addAll(assumptions(table, name)));
    List<String> typed = new ArrayList<>();
    for (Variables port : ports.values()) {
      typed.add(port.rows + " : POW(" + struct(port.fields) + ")");
      typed.add(port.done + " : BOOL");
    }
    List<String> start =
        Sql.concat(
            inputs.isEmpty()
                ? List.of()
                : List.of(Sql.list(inputs) + " :(\n    " + String.join(" &\n    ", assumed) + ")"),
            Sql.map(ports.values(), port -> port.rows + " := {} || " + port.done + " := FALSE"));
    return String.join(
        "\n",
        BNotation.comment(
            product
                + ". Values are abstract, and SQL's functions are any total functions of them."),
        "MACHINE " + notation.identifier("Workflow", product),
        "SETS " + BNotation.VALUE,
        clause("ABSTRACT_CONSTANTS", notation.constants(), ","),
        clause("PROPERTIES", notation.properties(), " &"),
        clause(
            "VARIABLES",
            Sql.concat(inputs, Sql.map(ports.values(), port -> port.rows + ", " + port.done)),
            ","),
        clause("INVARIANT", Sql.concat(Sql.concat(assumed, typed), properties), " &"),
        clause("INITIALISATION", start, " ||"),
        clause("OPERATIONS", Sql.map(ports.keySet(), this::operation), ";"),
        "END\n");
  }

  private String operation(String name) {
    Variables port = requireNonNull(ports.get(name));
    List<String> guards =
        Sql.concat(
            List.of(port.done + " = FALSE"),
            requireNonNull(awaited.get(name)).stream()
                .flatMap(read -> Stream.ofNullable(ports.get(read)))
                .map(read -> read.done + " = TRUE")
                .toList());
    return "%s =\n    SELECT %s THEN\n      %s := %s ||\n      %s := TRUE\n    END"
        .formatted(port.operation, BNotation.all(guards), port.rows, port.definition, port.done);
  }

  private List<String> containment(Claim.Contains claim, Variables port) {
    List<String> fields = Sql.map(claim.columns(), column -> "pp'" + port.fields.get(column));
    Function<Derivation, String> isInPort =
        way ->
            "#(pp).(pp : %s & %s)".formatted(port.rows, BNotation.all(cells(fields, " = ", way)));
    return Sql.map(derive(claim.query()), way -> notation.forAll(way, isInPort.apply(way)));
  }

  /** A set would hide a repeated row, so this speaks of the input rows that make it. */
  private List<String> uniqueness(Claim claim) {
    List<Derivation> ones = derive(claim.port());
    List<Derivation> others = derive(claim.port());
    List<String> parts = new ArrayList<>();
    for (Ord<Derivation> one : Ord.zip(ones)) {
      for (Derivation other : Util.skip(others, one.i)) {
        Derivation both = one.e.and(other).where(Prover.agree(claim, one.e, other, terms.types()));
        parts.add(notation.forAll(both, sameRow(one.e, other)));
      }
    }
    return parts;
  }

  private String sameRow(Derivation one, Derivation other) {
    Predicate<Term> isBranch =
        term ->
            term.symbol instanceof Term.Literal literal
                && literal.domain().equals(Derivations.BRANCH);
    return one.identity().stream()
            .filter(isBranch)
            .toList()
            .equals(other.identity().stream().filter(isBranch).toList())
        ? BNotation.all(
            Streams.zip(
                    one.identity().stream().filter(isBranch.negate()),
                    other.identity().stream().filter(isBranch.negate()),
                    (a, b) -> notation.term(a) + " = " + notation.term(b))
                .toList())
        : BNotation.any(List.of(), "");
  }

  /** Its {@code row_id} keeps a row apart from another with the same cells. */
  private static List<String> assumptions(LabelledTable table, String name) {
    List<String> fields = BNotation.fields(table.columns());
    List<String> key = Sql.map(table.key(), fields::get);
    String typed =
        name + " : POW(" + struct(fields).replace("struct(", "struct(row_id : NATURAL, ") + ")";
    String present = BNotation.all(Sql.map(key, field -> "aa'" + field + " /= " + BNotation.NULL));
    String same = BNotation.all(Sql.map(key, field -> "aa'" + field + " = bb'" + field));
    return key.isEmpty()
        ? List.of(typed)
        : List.of(
            typed,
            "!(aa).(aa : %s => %s)".formatted(name, present),
            "!(aa, bb).(aa : %s & bb : %s & %s => aa = bb)".formatted(name, name, same));
  }

  private List<Derivation> derive(TrackedRel plan) {
    TrackedRel node = plan.nodes().filter(Derivations::isInexact).findFirst().orElse(null);
    if (node != null) {
      throw refusal("this has the operator " + node.operator() + " (" + node.detail() + ")");
    }
    try {
      return derivations.of(plan);
    } catch (Effort.Spent tooLarge) {
      throw refusal("this has too many ways through its unions and outer joins");
    }
  }

  public static Problem refusal(String reason) {
    return Problem.of(
        Problem.Kind.INPUT,
        "a B machine holds selections, projections, joins and unions, and "
            + reason
            + ". Choose other ports with --port.",
        null);
  }

  private static String struct(List<String> fields) {
    return "struct(" + Sql.list(fields, field -> field + " : " + BNotation.VALUE) + ")";
  }

  private static String clause(String keyword, List<String> items, String separator) {
    return keyword + "\n  " + String.join(separator + "\n  ", items);
  }
}
