package dev.sunstone.frontend.scalar;

import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Template;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * A scalar expression that Calcite carries but does not understand. It cannot cast, fold or retype
 * one, so the database computes exactly what the user wrote.
 */
public final class SourceOperator extends SqlSpecialOperator {
  /** Passes a value through as a condition. */
  public static final SourceOperator CONDITION = typed(SqlTypeName.BOOLEAN);

  private final Template template;
  private final SqlTypeName type;
  private final boolean divides;

  public SourceOperator(Template template, SqlTypeName type, boolean divides) {
    super(
        template.operatorName() + type,
        SqlKind.OTHER_FUNCTION,
        MDX_PRECEDENCE,
        true,
        binding -> nullable(binding.getTypeFactory(), type),
        null,
        OperandTypes.VARIADIC);
    this.template = template;
    this.type = type;
    this.divides = divides;
  }

  /** Passes a value through, where Calcite insists on a type. */
  public static SourceOperator typed(SqlTypeName type) {
    return new SourceOperator(Template.of("", ""), type, false);
  }

  public static RelDataType nullable(RelDataTypeFactory types, SqlTypeName type) {
    return types.createTypeWithNullability(types.createSqlType(type), true);
  }

  /** The SQL of an expression that reads no column. */
  public static Optional<String> constant(RexNode expression) {
    return expression instanceof RexCall call
            && call.getOperator() instanceof SourceOperator operator
            && call.getOperands().isEmpty()
        ? Optional.of(operator.template.fill(List.of()))
        : Optional.empty();
  }

  public Template template() {
    return template;
  }

  /** Whether the last operand is a divisor. */
  public boolean divides() {
    return divides;
  }

  public boolean isCondition() {
    return type == SqlTypeName.BOOLEAN;
  }

  @Override
  public boolean isDeterministic() {
    return Volatility.volatileFunction(String.join(" ", template.pieces())).isEmpty();
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    call.getOperandList().forEach(operand -> validator.deriveType(scope, operand));
    return nullable(validator.getTypeFactory(), type);
  }

  @Override
  public void unparse(SqlWriter writer, SqlCall call, int leftPrecedence, int rightPrecedence) {
    writer.literal(template.fill(Sql.map(call.getOperandList(), SqlNode::toString)));
  }
}
