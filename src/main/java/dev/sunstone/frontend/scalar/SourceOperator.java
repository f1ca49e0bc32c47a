package dev.sunstone.frontend.scalar;

import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Template;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.rel2sql.SqlImplementor;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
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
  private static final Scalar IDENTITY = Scalar.unary("", "");

  /** Passes a value through as a condition. */
  public static final SourceOperator CONDITION = typed(SqlTypeName.BOOLEAN);

  private final Scalar scalar;
  private final SqlTypeName type;

  public SourceOperator(Scalar scalar, SqlTypeName type) {
    super(
        scalar.template().operatorName() + type,
        SqlKind.OTHER_FUNCTION,
        MDX_PRECEDENCE,
        true,
        binding -> nullable(binding.getTypeFactory(), type),
        null,
        OperandTypes.VARIADIC);
    this.scalar = scalar;
    this.type = type;
  }

  /** Passes a value through, where Calcite insists on a type. */
  public static SourceOperator typed(SqlTypeName type) {
    return new SourceOperator(IDENTITY, type);
  }

  public static RelDataType nullable(RelDataTypeFactory types, SqlTypeName type) {
    return types.createTypeWithNullability(types.createSqlType(type), true);
  }

  /** What the parser knew of a scalar or an aggregate, unless Calcite made it. */
  public static Optional<Scalar> scalar(SqlOperator operator) {
    if (operator instanceof SourceAggregate own) {
      return Optional.of(own.call);
    }
    return operator instanceof SourceOperator own ? Optional.of(own.scalar) : Optional.empty();
  }

  /** The user's expression, if it reads no column. */
  public static Optional<Scalar> constant(RexNode expression) {
    return expression instanceof RexCall call
            && call.getOperator() instanceof SourceOperator own
            && call.getOperands().isEmpty()
        ? Optional.of(own.scalar)
        : Optional.empty();
  }

  /** An expression without what only bridges Calcite's types. */
  public static RexNode bare(RexNode expression) {
    return expression instanceof RexCall call
            && (call.isA(SqlKind.CAST) || scalar(call.getOperator()).equals(Optional.of(IDENTITY)))
        ? bare(call.getOperands().get(0))
        : expression;
  }

  /** The literal that an expression is, be it the user's or one that Calcite added. */
  public static Optional<SqlLiteral> literal(RexNode expression) {
    return bare(expression) instanceof RexLiteral own
            && SqlImplementor.toSql(own) instanceof SqlLiteral literal
        ? Optional.of(literal)
        : constant(bare(expression)).flatMap(Scalar::literal);
  }

  /** A call's operands as they were written, with the constants that its template holds. */
  public static Optional<List<RexNode>> operands(RexCall call) {
    if (!(call.getOperator() instanceof SourceOperator own)) {
      return Optional.of(call.getOperands());
    }
    // A dialect may print an operand of a caller's call twice, or not at all.
    if (Collections.frequency(own.scalar.operands(), Optional.empty()) != call.operandCount()) {
      return Optional.empty();
    }
    Iterator<RexNode> holes = call.getOperands().iterator();
    return Optional.of(
        own.scalar.operands().stream()
            .map(operand -> operand.map(SourceOperator::asCall).orElseGet(holes::next))
            .toList());
  }

  private static RexNode asCall(Scalar constant) {
    return RexBuilder.DEFAULT.makeCall(new SourceOperator(constant, SqlTypeName.ANY));
  }

  public Template template() {
    return scalar.template();
  }

  /** Whether the last hole is a divisor. */
  public boolean divides() {
    return (scalar.kind() == SqlKind.DIVIDE
            || scalar.kind() == SqlKind.MOD
            || scalar.name().equals("mod"))
        && scalar.operands().size() == 2
        && scalar.operands().get(1).isEmpty();
  }

  public boolean isCondition() {
    return type == SqlTypeName.BOOLEAN;
  }

  @Override
  public boolean isDeterministic() {
    return scalar.functions().noneMatch(Volatility::isVolatile);
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    call.getOperandList().forEach(operand -> validator.deriveType(scope, operand));
    return nullable(validator.getTypeFactory(), type);
  }

  @Override
  public void unparse(SqlWriter writer, SqlCall call, int leftPrecedence, int rightPrecedence) {
    writer.literal(template().fill(Sql.map(call.getOperandList(), SqlNode::toString)));
  }
}
