package dev.sunstone.frontend.dialect;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.util.EnumSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlStarExclude;
import org.apache.calcite.sql.SqlStarReplace;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Reads, builds and copies the nodes of a parse tree. */
final class Trees {
  private Trees() {}

  /** A call's operands, or a list's items. */
  static List<SqlNode> parts(SqlNode node) {
    List<? extends @Nullable SqlNode> parts =
        node instanceof SqlCall call
            ? call.getOperandList()
            : node instanceof SqlNodeList list ? list.getList() : List.of();
    return parts.stream().<SqlNode>flatMap(Stream::ofNullable).toList();
  }

  /** The node and all below it. */
  static Stream<SqlNode> all(SqlNode root) {
    return Streams.stream(Traverser.forTree(Trees::parts).breadthFirst(root));
  }

  /** The node and all below it, leaving aside what is inside sub-queries. */
  static Stream<SqlNode> within(SqlNode root) {
    return Streams.stream(
        Traverser.<SqlNode>forTree(node -> node.isA(SqlKind.QUERY) ? List.of() : parts(node))
            .depthFirstPreOrder(root));
  }

  static boolean isName(SqlNode node, String name) {
    return node instanceof SqlIdentifier own
        && own.isSimple()
        && own.getSimple().equalsIgnoreCase(name);
  }

  static boolean isStar(SqlNode item) {
    return item instanceof SqlIdentifier name
        ? name.isStar()
        : item instanceof SqlStarExclude || item instanceof SqlStarReplace;
  }

  static boolean mergesColumns(SqlJoin join) {
    return join.isNatural() || join.getConditionType() == JoinConditionType.USING;
  }

  /** The joins of a FROM clause, without those of its sub-queries. */
  static Stream<SqlJoin> joins(@Nullable SqlNode from) {
    return from instanceof SqlJoin join
        ? Streams.concat(Stream.of(join), joins(join.getLeft()), joins(join.getRight()))
        : Stream.of();
  }

  static SqlNode number(int value, SqlParserPos at) {
    return SqlLiteral.createExactNumeric(Integer.toString(value), at);
  }

  static SqlSelect select(List<SqlNode> items, SqlNode from, @Nullable SqlNode where) {
    SqlParserPos at = from.getParserPosition();
    SqlNodeList list = new SqlNodeList(items, at);
    return new SqlSelect(
        at, null, list, from, where, null, null, null, null, null, null, null, null);
  }

  static SqlNodeList each(SqlNodeList list, UnaryOperator<SqlNode> rewrite) {
    return new SqlNodeList(parts(list).stream().map(rewrite).toList(), list.getParserPosition());
  }

  static SqlCall withOperands(SqlCall call, UnaryOperator<SqlNode> rewrite) {
    return call.getOperator()
        .createCall(
            call.getFunctionQuantifier(),
            call.getParserPosition(),
            call.getOperandList().stream().map(rewrite).toList());
  }

  /** An item of an ORDER BY list, with {@code key} applied under its direction. */
  static SqlNode orderItem(SqlNode item, UnaryOperator<SqlNode> key) {
    return item.isA(EnumSet.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))
        ? withOperands((SqlCall) item, operand -> orderItem(operand, key))
        : key.apply(item);
  }
}
