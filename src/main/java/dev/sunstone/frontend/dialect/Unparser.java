package dev.sunstone.frontend.dialect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.frontend.text.Token;
import dev.sunstone.frontend.text.Tokens;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Template;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Prints one call of a parse tree as a template, with holes for the operands that read columns. */
final class Unparser {
  private static final String HOLE = "$$hole";
  private static final SqlDialect DIALECT =
      new SqlDialect(SqlDialect.EMPTY_CONTEXT.withIdentifierQuoteString("\"")) {
        @Override
        public boolean supportsCharSet() {
          return false;
        }
      };

  private final UnaryOperator<SqlNode> rewrite;
  private final List<SqlNode> parts = new ArrayList<>();

  /** A template and what fills its holes, in order. */
  record Parts(Template template, List<SqlNode> operands) {}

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
  static String name(SqlFunction function) {
    return function.getNameAsId().names.stream()
        .map(part -> part.matches("\\w+") ? part.toLowerCase(Locale.ROOT) : Sql.name(part))
        .collect(joining("."));
  }

  Parts call(SqlCall call) {
    List<@Nullable SqlNode> holes = new ArrayList<>();
    call.getOperandList().forEach(operand -> holes.add(hole(operand)));
    return split(
        "("
            + text(
                call.getOperator()
                    .createCall(call.getFunctionQuantifier(), SqlParserPos.ZERO, holes))
            + ")");
  }

  /** The operands between {@code open} and {@code close}, joined by {@code separator}. */
  Parts joined(String open, List<SqlNode> operands, String separator, String close) {
    return split(
        operands.stream()
            .map(operand -> text(requireNonNull(hole(operand))))
            .collect(joining(separator, open, close)));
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
    parts.add(rewrite.apply(operand));
    return new SqlIdentifier(HOLE + (parts.size() - 1), SqlParserPos.ZERO);
  }

  /** Constants go into the text, where the database still sees them as untyped literals. */
  private Parts split(String sql) {
    List<String> pieces = new ArrayList<>();
    List<SqlNode> operands = new ArrayList<>();
    StringBuilder piece = new StringBuilder();
    int copied = 0;
    for (Token token : Tokens.of(sql)) {
      if (token.kind() == Token.Kind.QUOTED_NAME && token.name().startsWith(Spellings.TYPE)) {
        piece
            .append(sql, copied, token.start())
            .append(token.name().substring(Spellings.TYPE.length()));
        copied = token.end();
      } else if (token.kind() == Token.Kind.QUOTED_NAME && token.name().startsWith(HOLE)) {
        SqlNode part = parts.get(Integer.parseInt(token.name().substring(HOLE.length())));
        piece.append(sql, copied, token.start());
        copied = token.end();
        if (part instanceof SqlCall call
            && call.getOperator() instanceof SourceOperator constant
            && call.operandCount() == 0) {
          piece.append(constant.template().fill(List.of()));
        } else {
          pieces.add(piece.toString());
          piece.setLength(0);
          operands.add(part);
        }
      }
    }
    pieces.add(piece.append(sql, copied, sql.length()).toString());
    return new Parts(new Template(pieces), operands);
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
