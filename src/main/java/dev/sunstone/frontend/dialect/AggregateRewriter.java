package dev.sunstone.frontend.dialect;

import dev.sunstone.frontend.scalar.ScalarBuilder;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.frontend.scalar.Unplannable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Rewrites calls of aggregate and window functions into {@link SourceAggregate}s. */
record AggregateRewriter(Vocabulary vocabulary, ExpressionRewriter expressions) {
  /** The rewritten call, or nothing if it is a scalar one. */
  Optional<SqlNode> rewrite(SqlCall call) {
    SqlParserPos position = call.getParserPosition();
    SqlOperator operator = call.getOperator();
    return switch (call.getKind()) {
      case OVER -> {
        if (call.operand(1) instanceof SqlWindow window) {
          window(window);
        }
        yield Optional.of(
            operator.createCall(position, windowed(call.operand(0), null), call.operand(1)));
      }
      case FILTER ->
          Optional.of(
              operator.createCall(
                  position,
                  expressions.expression(call.operand(0)),
                  expressions.condition(call.operand(1))));
      case WITHIN_GROUP -> Optional.of(ordered(function(call.operand(0), null), call.operand(1)));
      default -> vocabulary.isAggregate(call) ? Optional.of(aggregate(call)) : Optional.empty();
    };
  }

  void window(SqlWindow window) {
    window.setPartitionList(Trees.each(window.getPartitionList(), expressions::expression));
    window.setOrderList(
        Trees.each(
            window.getOrderList(), item -> Trees.orderItem(item, key -> sortKey(key, window))));
  }

  /** Calcite checks a RANGE's offset against the type of the sort key. */
  private SqlNode sortKey(SqlNode key, SqlWindow window) {
    SqlNode value = expressions.expression(key);
    SqlNode bound =
        window.getLowerBound() instanceof SqlCall ? window.getLowerBound() : window.getUpperBound();
    if (window.isRows() || !(bound instanceof SqlCall offset)) {
      return value;
    }
    boolean isNumber = offset.operand(0) instanceof SqlNumericLiteral;
    return SourceOperator.typed(isNumber ? SqlTypeName.DECIMAL : SqlTypeName.TIMESTAMP)
        .createCall(key.getParserPosition(), value);
  }

  private SqlNode aggregate(SqlCall call) {
    List<SqlNode> operands = call.getOperandList();
    if (!operands.isEmpty() && Util.last(operands) instanceof SqlNodeList order) {
      SqlCall unordered =
          call.getOperator()
              .createCall(
                  call.getFunctionQuantifier(), call.getParserPosition(), Util.skipLast(operands));
      return ordered(function(unordered, null), order);
    }
    return function(call, null);
  }

  private SqlNode ordered(SqlNode function, SqlNodeList order) {
    return SqlStdOperatorTable.WITHIN_GROUP.createCall(
        function.getParserPosition(),
        function,
        Trees.each(order, item -> withNullsPlaced(Trees.orderItem(item, expressions::expression))));
  }

  /** Inside an aggregate, Calcite takes NULL for the largest value, whatever it has been told. */
  private SqlNode withNullsPlaced(SqlNode item) {
    if (item.isA(EnumSet.of(SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))) {
      return item;
    }
    boolean isLast = vocabulary.nullOrder().last(item.getKind() == SqlKind.DESCENDING);
    return (isLast ? SqlStdOperatorTable.NULLS_LAST : SqlStdOperatorTable.NULLS_FIRST)
        .createCall(item.getParserPosition(), item);
  }

  private SqlNode windowed(SqlCall call, @Nullable SqlNode filter) {
    return switch (call.getKind()) {
      case FILTER -> windowed(call.operand(0), call.operand(1));
      case IGNORE_NULLS, RESPECT_NULLS ->
          Trees.withOperands(call, inner -> windowed((SqlCall) inner, filter));
      default -> function(call, filter);
    };
  }

  private SqlNode function(SqlCall call, @Nullable SqlNode windowFilter) {
    String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
    if (!name.matches("\\w+")
        || call.getOperandList().stream().anyMatch(SqlNodeList.class::isInstance)) {
      throw new Unplannable("the plan has no operator for `" + call + "`");
    }
    SqlParserPos position = call.getParserPosition();
    boolean countsRows =
        name.equals("count_star")
            || (name.equals("count")
                && call.getOperandList().stream()
                    .allMatch(
                        o -> o instanceof SqlIdentifier id && id.isStar() && id.names.size() == 1));
    List<SqlNode> operands =
        countsRows ? List.of(Trees.number(1, position)) : call.getOperandList();
    if (name.startsWith("grouping")) {
      return SqlStdOperatorTable.GROUPING.createCall(
          position, operands.stream().map(expressions::expression).toList());
    }
    if (windowFilter == null && (countsRows || name.equals("count"))) {
      SqlNode counted =
          countsRows ? SqlIdentifier.star(position) : expressions.expression(operands.get(0));
      return SqlStdOperatorTable.COUNT.createCall(call.getFunctionQuantifier(), position, counted);
    }
    ScalarBuilder.Built<SqlNode> built =
        new Unparser(expressions::expression).arguments(countsRows ? "count" : name, operands);
    List<SqlNode> all = new ArrayList<>(built.operands());
    if (windowFilter != null) {
      all.add(expressions.expression(windowFilter));
    }
    return new SourceAggregate(built.scalar(), windowFilter != null)
        .createCall(call.getFunctionQuantifier(), position, all);
  }
}
