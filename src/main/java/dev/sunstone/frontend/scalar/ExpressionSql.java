package dev.sunstone.frontend.scalar;

import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.sunstone.connector.Dialect;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Template;
import java.math.BigDecimal;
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
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;

/** Turns an expression of the plan into one of the SQL tree. */
public final class ExpressionSql {
  /** What Calcite and the passes may add. The user's own operators are source operators. */
  private static final ImmutableMap<SqlKind, Op> OPS =
      ImmutableMap.<SqlKind, Op>builder()
          .put(SqlKind.AND, Op.AND)
          .put(SqlKind.OR, Op.OR)
          .put(SqlKind.NOT, Op.NOT)
          .put(SqlKind.EQUALS, Op.EQUAL)
          .put(SqlKind.NOT_EQUALS, Op.UNEQUAL)
          .put(SqlKind.LESS_THAN, Op.LESS)
          .put(SqlKind.LESS_THAN_OR_EQUAL, Op.AT_MOST)
          .put(SqlKind.GREATER_THAN, Op.GREATER)
          .put(SqlKind.GREATER_THAN_OR_EQUAL, Op.AT_LEAST)
          .put(SqlKind.IS_NULL, Op.IS_NULL)
          .put(SqlKind.IS_NOT_NULL, Op.IS_NOT_NULL)
          .put(SqlKind.IS_TRUE, Op.IS_TRUE)
          .put(SqlKind.IS_NOT_TRUE, Op.IS_NOT_TRUE)
          .put(SqlKind.IS_FALSE, Op.IS_FALSE)
          .put(SqlKind.IS_NOT_FALSE, Op.IS_NOT_FALSE)
          .put(SqlKind.IS_DISTINCT_FROM, Op.IS_DISTINCT)
          // Only decorrelation makes this, between two copies of one column.
          .put(SqlKind.IS_NOT_DISTINCT_FROM, Op.AGREE)
          .put(SqlKind.PLUS, Op.PLUS)
          .put(SqlKind.MINUS, Op.MINUS)
          .put(SqlKind.TIMES, Op.TIMES)
          .put(SqlKind.COALESCE, Op.COALESCE)
          .buildOrThrow();

  private final Dialect dialect;
  private final IntFunction<Expr> column;
  private final IntFunction<Optional<Expr>> isDrawn;

  public ExpressionSql(Dialect dialect, IntFunction<Expr> column) {
    this(dialect, column, unused -> Optional.empty());
  }

  /**
   * With this, a drawn zero as a divisor gives NULL.
   *
   * @param isDrawn for a column that may hold a drawn value, whether it does
   */
  public ExpressionSql(
      Dialect dialect, IntFunction<Expr> column, IntFunction<Optional<Expr>> isDrawn) {
    this.dialect = dialect;
    this.column = column;
    this.isDrawn = isDrawn;
  }

  /** The expression for people, with these names for its columns. */
  public static String show(RexNode expression, List<String> names) {
    Dialect dialect = Dialect.standard();
    String sql =
        dialect.print(
            new ExpressionSql(dialect, i -> user(Template.of(names.get(i)))).of(expression));
    // Every call and constant is spelled so that a parenthesis at its start encloses all of it.
    boolean isEnclosed =
        !(SourceOperator.bare(expression) instanceof RexInputRef) && sql.startsWith("(");
    return isEnclosed ? sql.substring(1, sql.length() - 1) : sql;
  }

  public static List<Integer> columnsOf(RexNode expression) {
    return RelOptUtil.InputFinder.bits(expression).asList();
  }

  public Expr of(RexNode expression) {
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
  public Optional<Expr> drawn(RexNode expression) {
    List<Expr> marks =
        columnsOf(expression).stream().flatMap(i -> isDrawn.apply(i).stream()).toList();
    return marks.isEmpty() ? Optional.empty() : Optional.of(or(list(marks)));
  }

  private Expr call(RexCall call) {
    Exprs operands = each(call.getOperands(), this::of);
    int last = operands.size() - 1;
    if (call.getOperator() instanceof SourceOperator operator) {
      return user(
          operator.template(),
          operator.divides()
              ? operands.subList(0, last).plus(divisor(call.getOperands().get(last)))
              : operands);
    }
    Op op = OPS.get(call.getKind());
    if (op != null) {
      return op.of(operands);
    } else if (call.getKind() == SqlKind.CAST) {
      // The user's own casts are source operators. These only bridge Calcite's types.
      return operands.get(0);
    } else if (call.getKind() == SqlKind.CASE) {
      return Op.CASE.of(
          each(Util.range(last / 2), i -> Op.WHEN.of(operands.subList(2 * i, 2 * i + 2))),
          Op.ELSE.of(operands.get(last)));
    }
    throw new Unplannable("the plan has no operator for " + call.getOperator().getName());
  }

  /** Where an observed zero fails the port's own SQL, any other zero rests on a drawn value. */
  private Expr divisor(RexNode expression) {
    Expr value = of(expression);
    return (dialect.has(Dialect.Capability.DIVIDES_BY_ZERO) ? drawn(expression) : Optional.of(TRUE))
        .map(mark -> when(and(mark, value.eq(0)), NULL, value))
        .orElse(value);
  }

  private static Expr literal(RexLiteral literal) {
    if (literal.isNull()) {
      return NULL;
    }
    if (SqlTypeUtil.isInterval(literal.getType())) {
      boolean months = literal.getTypeName().getFamily() == SqlTypeFamily.INTERVAL_YEAR_MONTH;
      return user(
          Template.of("(INTERVAL '", months ? " months')" : " milliseconds')"),
          lit(requireNonNull(literal.getValueAs(Long.class))));
    }
    return switch (literal.getTypeName()) {
      case BOOLEAN -> lit(literal.isAlwaysTrue());
      case DECIMAL -> lit(requireNonNull(literal.getValueAs(BigDecimal.class)));
      case CHAR -> lit(literal.getValueAs(String.class));
      default -> throw new Unplannable("the plan has no literal of type " + literal.getTypeName());
    };
  }

  /** What stands between an aggregate's parentheses, for people. */
  public static String showArguments(SqlOperator function, List<String> operands) {
    return Dialect.standard()
        .print(SourceAggregate.arguments(function, each(operands, own -> user(Template.of(own)))));
  }
}
