package dev.sunstone.frontend.dialect;

import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.text.ParsedSql;
import dev.sunstone.frontend.text.Span;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.Tokens;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlPrefixOperator;
import org.apache.calcite.sql.SqlUserDefinedTypeNameSpec;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Carries an operator that Calcite's grammar lacks, or misreads, on one of the same rank, so that
 * the parser finds its operands. A quoted name, the mark, says which operator was meant.
 *
 * <p>{@code a ->> b} is parsed as {@code a || mark || b}, {@code a AT TIME ZONE b} as {@code a *
 * mark * b}, and {@code a::int} as {@code a[mark]}. Between parentheses of its own, an operator of
 * any rank can go as {@code ||}.
 */
final class Operators {
  private static final String CAST = "::";
  private static final String NAMED_ARGUMENT = " :=";

  /** PostgreSQL ranks its operators on JSON, arrays and ranges with {@code ||}. */
  private static final String LIKE_CONCAT = "->>?|#>>?|@>|<@|&&|\\?[|&]?|@[@?]|!?~~\\*";

  private static final String OF_ANY_RANK = LIKE_CONCAT + "|\\^@?|\\*\\*|[&|]|<<|>>|~~~|<[-=]>";

  private Operators() {}

  static String marked(String sql, Dialect dialect, boolean isParenthesised) {
    Span all = Span.of(sql);
    Edits edits = new Edits(all);
    boolean mayCarry = isParenthesised || dialect.has(Dialect.Capability.RANKS_OPERATORS_ALIKE);
    Pattern carried = Pattern.compile(isParenthesised ? OF_ANY_RANK : LIKE_CONCAT);
    for (int at = 0, last; at < all.size(); at = last + 1) {
      last = Tokens.operatorEnd(all.tokens(), at) - 1;
      String operator = all.range(at, last + 1).text();
      if (operator.equals(CAST)) {
        last = typeEnd(all, at + 1);
        String type = SqlText.onOneLine(all.range(at + 1, last + 1).text());
        edits.replace(at, last, "[" + ParsedSql.mark(CAST + type) + "]");
      } else if (all.word(at).equals("exists")
          && all.word(at + 1).equals("(")
          && all.word(all.closer(at + 1) + 1).equals(CAST)) {
        // The subscript would bind to the query.
        edits.replace(at, "(EXISTS");
        edits.replace(all.closer(at + 1), "))");
      } else if (all.word(at).equals("at")
          && all.word(at + 1).equals("time")
          && all.word(at + 2).equals("zone")) {
        edits.replace(at, at + 2, " * " + ParsedSql.mark("AT TIME ZONE") + " * ");
      } else if (isParenthesised
          && all.tokens().get(at).isName()
          && sql.startsWith(NAMED_ARGUMENT + " ", all.tokens().get(at).end())) {
        edits.replace(at, at + 2, "0 || " + ParsedSql.mark(operator + NAMED_ARGUMENT) + " || ");
      } else if (mayCarry && carried.matcher(operator).matches()) {
        edits.replace(at, last, " || " + ParsedSql.mark(operator) + " || ");
      }
    }
    return edits.apply();
  }

  /** The call with the operator that was meant. */
  static SqlCall restored(SqlCall call) {
    SqlParserPos at = call.getParserPosition();
    if (call.getKind() == SqlKind.ITEM && ParsedSql.marked(call.operand(1)).isPresent()) {
      String type = ParsedSql.marked(call.operand(1)).get().substring(CAST.length());
      return SqlStdOperatorTable.CAST.createCall(
          at, call.operand(0), new SqlDataTypeSpec(new SqlUserDefinedTypeNameSpec(type, at), at));
    }
    if (!(call.getOperator() instanceof SqlBinaryOperator
        && call.operand(0) instanceof SqlCall left
        && left.getOperator().equals(call.getOperator())
        && ParsedSql.marked(left.operand(1)).isPresent())) {
      return call;
    }
    String name = ParsedSql.marked(left.operand(1)).get();
    SqlKind kind = call.getKind() == SqlKind.DIVIDE ? SqlKind.DIVIDE : SqlKind.OTHER;
    SqlNode right = call.operand(1);
    return name.endsWith(NAMED_ARGUMENT)
        ? new SqlPrefixOperator(name, SqlKind.ARGUMENT_ASSIGNMENT, 0, null, null, null)
            .createCall(at, right)
        : new SqlBinaryOperator(name, kind, 0, true, null, null, null)
            .createCall(at, left.operand(0), right);
  }

  private static int typeEnd(Span all, int first) {
    String suffix =
        switch (all.word(first)) {
          case "interval" -> "|year|month|day|hour|minute|second|to";
          case "double", "char", "character" -> "|precision|varying";
          case "time", "timestamp" -> "|with|without|time|zone";
          default -> "";
        };
    int last = all.word(first + 1).equals(".") ? first + 2 : first;
    while (all.word(last + 1).matches("[(\\[]" + suffix)) {
      last = all.closer(last + 1);
    }
    return last;
  }
}
