package dev.sunstone.frontend.dialect;

import static java.util.Objects.requireNonNull;

import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.frontend.text.ParsedSql;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/**
 * SEMI, ANTI and ASOF joins in the parse tree. Calcite's grammar would take those words for an
 * alias, so {@code a SEMI JOIN b} is parsed as {@code a CROSS JOIN mark JOIN b}.
 */
final class SpecialJoins {
  private SpecialJoins() {}

  /** What to write for the word. */
  static String mark(String word) {
    return " CROSS JOIN " + ParsedSql.mark(word) + " ";
  }

  /** Whether the join had this word. If so, its mark is taken out. */
  static boolean take(SqlJoin join, String word) {
    if (join.getLeft() instanceof SqlJoin marked
        && ParsedSql.marked(marked.getRight()).equals(Optional.of(word))
        && !join.isNatural()) {
      join.setLeft(marked.getLeft());
      return true;
    }
    return false;
  }

  /**
   * Moves each semi- and anti-join to the WHERE clause, as an EXISTS, unless a join above pads its
   * rows.
   */
  static void toExists(SqlSelect select) {
    Optional.ofNullable(select.getFrom()).ifPresent(from -> select.setFrom(toExists(from, select)));
  }

  private static SqlNode toExists(SqlNode from, SqlSelect select) {
    if (!(from instanceof SqlJoin join) || join.getJoinType().generatesNullsOnLeft()) {
      return from;
    }
    boolean isAnti = take(join, "anti");
    if (isAnti || take(join, "semi")) {
      SqlParserPos at = join.getParserPosition();
      SqlNode matches =
          Trees.select(List.of(Trees.number(1, at)), join.getRight(), condition(join));
      SqlNode exists = SqlStdOperatorTable.EXISTS.createCall(at, matches);
      select.setWhere(
          SqlUtil.andExpressions(
              select.getWhere(), isAnti ? SqlStdOperatorTable.NOT.createCall(at, exists) : exists));
      return toExists(join.getLeft(), select);
    }
    join.setLeft(toExists(join.getLeft(), select));
    if (!join.getJoinType().generatesNullsOnRight()) {
      join.setRight(toExists(join.getRight(), select));
    }
    return join;
  }

  private static SqlNode condition(SqlJoin join) {
    if (!(join.getCondition() instanceof SqlNodeList using)) {
      return requireNonNull(join.getCondition());
    }
    SqlParserPos at = join.getParserPosition();
    return using.stream()
        .<SqlNode>map(
            name ->
                SqlStdOperatorTable.EQUALS.createCall(
                    at, column(join.getLeft(), name), column(join.getRight(), name)))
        .reduce(SqlUtil::andExpressions)
        .orElseThrow();
  }

  private static SqlNode column(SqlNode table, SqlNode name) {
    String alias = SqlValidatorUtil.alias(table);
    if (alias == null) {
      throw new Unplannable("a side of this USING has no name");
    }
    return new SqlIdentifier(List.of(alias, name.toString()), name.getParserPosition());
  }
}
