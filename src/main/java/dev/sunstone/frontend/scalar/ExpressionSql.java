package dev.sunstone.frontend.scalar;

import static java.util.Objects.requireNonNull;

import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.frontend.text.Token;
import dev.sunstone.frontend.text.Tokens;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;

/** Prints an expression of the plan as SQL for the engine. */
public final class ExpressionSql {
  private final Dialect dialect;
  private final IntFunction<String> column;
  private final IntFunction<Optional<String>> isDrawn;

  public ExpressionSql(Dialect dialect, IntFunction<String> column) {
    this(dialect, column, unused -> Optional.empty());
  }

  /**
   * Prints with a drawn zero as a divisor giving NULL.
   *
   * @param isDrawn for a column that may hold a drawn value, the SQL for whether it does
   */
  public ExpressionSql(
      Dialect dialect, IntFunction<String> column, IntFunction<Optional<String>> isDrawn) {
    this.dialect = dialect;
    this.column = column;
    this.isDrawn = isDrawn;
  }

  /** The expression for people, with these names for its columns. */
  public static String show(RexNode expression, List<String> names) {
    return unwrap(
        new ExpressionSql(EmbeddedEngine.provider().dialect(), names::get)
            .of(expression)
            .replaceAll("\\((:\\w+)\\)", "$1"));
  }

  public static List<Integer> columnsOf(RexNode expression) {
    return RelOptUtil.InputFinder.bits(expression).asList();
  }

  public String of(RexNode expression) {
    if (expression instanceof RexInputRef reference) {
      return column.apply(reference.getIndex());
    }
    if (expression instanceof RexLiteral literal) {
      return literal(literal);
    }
    if (expression instanceof RexCall call
        && !(call instanceof RexOver)
        && !(call instanceof RexSubQuery)) {
      return call(call);
    }
    throw new Unplannable("Calcite left a correlation or a sub-query in the plan");
  }

  /** Whether the expression's value rests on a drawn one. */
  public Optional<String> drawn(RexNode expression) {
    List<String> marks =
        columnsOf(expression).stream().flatMap(i -> isDrawn.apply(i).stream()).toList();
    return marks.isEmpty() ? Optional.empty() : Optional.of(Sql.or(marks));
  }

  private String call(RexCall call) {
    List<String> operands = new ArrayList<>(Sql.map(call.getOperands(), this::of));
    if (call.getOperator() instanceof SourceOperator operator) {
      if (operator.divides()) {
        int last = operands.size() - 1;
        // Where an observed zero fails the port's own SQL, any other zero rests on a drawn value.
        (dialect.has(Dialect.Capability.DIVIDES_BY_ZERO)
                ? drawn(call.getOperands().get(last))
                : Optional.of("TRUE"))
            .ifPresent(
                mark ->
                    operands.set(
                        last,
                        "CASE WHEN %s AND %s = 0 THEN NULL ELSE %2$s END"
                            .formatted(mark, operands.get(last))));
      }
      return operator.template().fill(operands);
    }
    String name = call.getOperator().getName();
    return switch (call.getKind()) {
      // The user's own casts are source operators. These only bridge Calcite's types.
      case CAST -> operands.get(0);
      // Only decorrelation makes this, between two copies of one column.
      case IS_NOT_DISTINCT_FROM -> dialect.agree(operands.get(0), operands.get(1));
      case CASE -> searchedCase(operands);
      case COALESCE -> "coalesce(" + Sql.list(operands) + ")";
      default ->
          switch (call.getOperator().getSyntax()) {
            case BINARY -> "(" + String.join(" " + name + " ", operands) + ")";
            case PREFIX -> "(" + name + " " + operands.get(0) + ")";
            case POSTFIX -> "(" + operands.get(0) + " " + name + ")";
            default -> throw new Unplannable("the plan has no operator for " + name);
          };
    };
  }

  private static String searchedCase(List<String> operands) {
    StringBuilder sql = new StringBuilder("(CASE");
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      sql.append(" WHEN ").append(operands.get(i)).append(" THEN ").append(operands.get(i + 1));
    }
    return sql + " ELSE " + Util.last(operands) + " END)";
  }

  private static String literal(RexLiteral literal) {
    if (literal.isNull()) {
      return "NULL";
    }
    if (SqlTypeUtil.isInterval(literal.getType())) {
      boolean months = literal.getTypeName().getFamily() == SqlTypeFamily.INTERVAL_YEAR_MONTH;
      return "(INTERVAL '"
          + literal.getValueAs(Long.class)
          + (months ? " months')" : " milliseconds')");
    }
    return switch (literal.getTypeName()) {
      case BOOLEAN -> literal.isAlwaysTrue() ? "TRUE" : "FALSE";
      case DECIMAL -> requireNonNull(literal.getValueAs(BigDecimal.class)).toPlainString();
      case CHAR -> Sql.string(requireNonNull(literal.getValueAs(String.class)));
      default -> throw new Unplannable("the plan has no literal of type " + literal.getTypeName());
    };
  }

  /** Drops parentheses that enclose the whole text. */
  private static String unwrap(String sql) {
    int depth = 0;
    for (Token token : Tokens.of(sql)) {
      depth += token.is("(") ? 1 : 0;
      depth -= token.is(")") ? 1 : 0;
      if (depth == 0) {
        return token.is(")") && token.end() == sql.length()
            ? unwrap(sql.substring(1, sql.length() - 1))
            : sql;
      }
    }
    return sql;
  }
}
