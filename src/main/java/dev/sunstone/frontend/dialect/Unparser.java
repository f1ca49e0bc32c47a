package dev.sunstone.frontend.dialect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sunstone.frontend.scalar.Scalar;
import dev.sunstone.frontend.scalar.ScalarBuilder;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlCastFunction;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Prints one call of a parse tree, for its {@link Scalar}. */
final class Unparser {
  private static final SqlDialect DIALECT =
      new SqlDialect(SqlDialect.EMPTY_CONTEXT.withIdentifierQuoteString("\"")) {
        @Override
        public boolean supportsCharSet() {
          return false;
        }
      };

  private final UnaryOperator<SqlNode> rewrite;
  private final ScalarBuilder<SqlNode> builder = new ScalarBuilder<>();

  /** Unparses with each operand put through {@code rewrite}. An instance serves one call. */
  Unparser(UnaryOperator<SqlNode> rewrite) {
    this.rewrite = rewrite;
  }

  static String literal(SqlLiteral literal) {
    if (literal instanceof SqlNumericLiteral number) {
      String digits =
          number.getValueAs(BigDecimal.class).toPlainString() + (number.isExact() ? "" : "E0");
      return digits.startsWith("-") ? "(" + digits + ")" : digits;
    }
    return literal instanceof SqlCharStringLiteral
        ? Sql.string(literal.getValueAs(String.class))
        : text(literal);
  }

  /** A function's name, with its schema if it was given one. */
  private static String name(SqlFunction function) {
    return function.getNameAsId().names.stream()
        .map(part -> part.matches("\\w+") ? part.toLowerCase(Locale.ROOT) : Sql.name(part))
        .collect(joining("."));
  }

  ScalarBuilder.Built<SqlNode> call(SqlCall call) {
    SqlOperator operator = call.getOperator();
    List<SqlNode> operands = call.getOperandList();
    String name = operator.getName();
    String sql;
    if (operator instanceof SqlCastFunction && operands.get(1) instanceof SqlDataTypeSpec spec) {
      // Spellings has quoted the type as it was written, since Calcite would respell it.
      String type = spec.getTypeName().getSimple();
      sql = "(%s(%s AS %s))".formatted(name, operand(operands.get(0)), type);
      name = SqlText.names(type).contains(Scalar.COLLATE) ? Scalar.COLLATE : name;
    } else if (call.getKind() == SqlKind.ARGUMENT_ASSIGNMENT && operands.size() == 1) {
      sql = name + " " + operand(operands.get(0));
    } else if (call.getKind() == SqlKind.ITEM) {
      // PostgreSQL subscripts only a name, or what is in parentheses.
      sql = "((%s)[%s])".formatted(operand(operands.get(0)), operand(operands.get(1)));
    } else if (call.getKind() == SqlKind.INTERVAL) {
      sql = "(INTERVAL (%s) %s)".formatted(operand(operands.get(0)), operands.get(1));
    } else if (operator instanceof SqlUnresolvedFunction function) {
      sql = name(function) + "(" + Sql.list(operands, this::operand) + ")";
    } else {
      List<@Nullable SqlNode> holes = new ArrayList<>();
      operands.forEach(operand -> holes.add(hole(operand)));
      sql =
          "("
              + text(operator.createCall(call.getFunctionQuantifier(), SqlParserPos.ZERO, holes))
              + ")";
    }
    return builder.build(call.getKind(), name, sql);
  }

  /** What stands between the parentheses of an aggregate. */
  ScalarBuilder.Built<SqlNode> arguments(String function, List<SqlNode> operands) {
    return builder.build(SqlKind.OTHER_FUNCTION, function, Sql.list(operands, this::operand));
  }

  private String operand(SqlNode operand) {
    return text(requireNonNull(hole(operand)));
  }

  private @Nullable SqlNode hole(@Nullable SqlNode operand) {
    if (operand instanceof SqlNodeList list) {
      SqlNodeList holes = new SqlNodeList(SqlParserPos.ZERO);
      list.forEach(item -> holes.add(hole(item)));
      return holes;
    }
    boolean isSyntax =
        operand instanceof SqlDataTypeSpec
            || operand instanceof SqlIntervalQualifier
            || (operand instanceof SqlLiteral literal
                && literal.getTypeName() == SqlTypeName.SYMBOL);
    if (operand == null || isSyntax) {
      return operand;
    }
    SqlNode part = rewrite.apply(operand);
    return builder.add(
        part,
        part instanceof SqlCall call
                && call.getOperator() instanceof SourceOperator own
                && call.operandCount() == 0
            ? SourceOperator.scalar(own)
            : Optional.empty());
  }

  private static String text(SqlNode node) {
    return node.toSqlString(
            config ->
                config.withDialect(DIALECT).withAlwaysUseParentheses(false).withIndentation(0))
        .getSql()
        .replace('\n', ' ')
        .replace(" ASYMMETRIC ", " ");
  }
}
