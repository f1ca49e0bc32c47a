package dev.sunstone.frontend.dialect;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Gives {@code count(o.*)} a column to count.
 *
 * <p>Before: {@code SELECT count(o.*) FROM c LEFT JOIN o}. After: {@code SELECT count(o.mark) FROM
 * c LEFT JOIN (SELECT *, 1 AS mark FROM o) o}. It counts the rows of {@code o}, and not those that
 * an outer join pads with NULLs. It stops at a select list with a *, which would show the mark.
 */
final class RowCounts extends SqlShuttle {
  private static final String MARK = "$present";

  private final Set<String> counted = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  private RowCounts() {}

  /** Changes the SELECT, and the ORDER BY list that follows it. */
  static void mark(SqlSelect select, List<SqlNode> order) {
    if (select.getFrom() == null || select.getSelectList().stream().anyMatch(Trees::isStar)) {
      return;
    }
    RowCounts counts = new RowCounts();
    UnaryOperator<SqlNode> rewrite = node -> requireNonNull(node.accept(counts));
    select.setSelectList(Trees.each(select.getSelectList(), rewrite));
    Optional.ofNullable(select.getHaving()).map(rewrite).ifPresent(select::setHaving);
    Optional.ofNullable(select.getQualify()).map(rewrite).ifPresent(select::setQualify);
    order.replaceAll(rewrite);
    select.setFrom(counts.marked(select.getFrom()));
  }

  @Override
  public @Nullable SqlNode visit(SqlCall call) {
    if (call.getOperator().getName().equalsIgnoreCase("count")
        && call.getFunctionQuantifier() == null
        && call.operandCount() == 1
        && call.operand(0) instanceof SqlIdentifier row
        && row.isStar()
        && row.names.size() == 2) {
      counted.add(row.names.get(0));
      return call.getOperator().createCall(call.getParserPosition(), row.setName(1, MARK));
    }
    return call.isA(SqlKind.QUERY) ? call : super.visit(call);
  }

  private SqlNode marked(SqlNode from) {
    if (from instanceof SqlJoin join) {
      join.setLeft(marked(join.getLeft()));
      join.setRight(marked(join.getRight()));
      return join;
    }
    String alias = SqlValidatorUtil.alias(from);
    if (alias == null || !counted.contains(alias)) {
      return from;
    }
    SqlParserPos at = from.getParserPosition();
    SqlNode mark = SqlValidatorUtil.addAlias(Trees.number(1, at), MARK);
    return SqlValidatorUtil.addAlias(
        Trees.select(List.of(SqlIdentifier.star(at), mark), from, null), alias);
  }
}
