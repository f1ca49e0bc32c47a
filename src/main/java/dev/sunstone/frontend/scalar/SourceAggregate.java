package dev.sunstone.frontend.scalar;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Items;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Template;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Optionality;

/** An aggregate or window function that, like a {@link SourceOperator}, is left to the database. */
public final class SourceAggregate extends SqlAggFunction {
  /** The value of a scalar sub-query. Calcite's own SINGLE_VALUE takes no FILTER. */
  public static final SourceAggregate SINGLE_VALUE =
      new SourceAggregate(Scalar.unary("single_value", ""), false);

  final Scalar call;
  private final boolean filtered;

  /**
   * Describes a call.
   *
   * @param call its template has what stands between the parentheses
   * @param filtered whether one more operand is a window function's FILTER, which Calcite lacks
   */
  public SourceAggregate(Scalar call, boolean filtered) {
    super(
        call.name() + (filtered ? " filtered " : " ") + call.template().operatorName(),
        null,
        SqlKind.OTHER_FUNCTION,
        binding -> SourceOperator.nullable(binding.getTypeFactory(), SqlTypeName.ANY),
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.SYSTEM,
        false,
        false,
        Optionality.OPTIONAL);
    this.call = call;
    this.filtered = filtered;
  }

  /** The function's name in lower case, be it the user's or one that Calcite added. */
  public static String functionName(SqlOperator operator) {
    return SourceOperator.scalar(operator)
        .map(Scalar::name)
        .orElseGet(() -> operator.getName().toLowerCase(Locale.ROOT));
  }

  /** What stands between the function's parentheses. */
  public static Expr arguments(SqlOperator operator, Exprs operands) {
    if (operator instanceof SourceAggregate own) {
      return user(own.call.template(), operands);
    }
    if (operator.getKind() == SqlKind.COUNT && operands.size() != 1) {
      return operands.isEmpty() ? STAR : when(and(operands.map(Expr::isNotNull)), lit(1));
    }
    return Op.ARGUMENTS.of(operands);
  }

  /** A call of a function by the name that the user or Calcite gave it. */
  public static Expr call(String function, Items... inside) {
    return user(Template.of(function + "(", ")"), Op.CLAUSES.of(inside));
  }

  /** The value of a GROUPING call: a bit for each argument that the set leaves out. */
  public static long grouping(AggregateCall call, ImmutableBitSet set) {
    return call.getArgList().stream()
        .mapToLong(column -> set.get(column) ? 0 : 1)
        .reduce(0, (high, low) -> high << 1 | low);
  }

  public static Optional<Expr> windowFilter(SqlOperator operator, Exprs operands) {
    return operator instanceof SourceAggregate own && own.filtered
        ? Optional.of(operands.get(operands.size() - 1))
        : Optional.empty();
  }

  @Override
  public boolean allowsNullTreatment() {
    return true;
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    call.getOperandList().forEach(operand -> validator.deriveType(scope, operand));
    return SourceOperator.nullable(validator.getTypeFactory(), SqlTypeName.ANY);
  }
}
