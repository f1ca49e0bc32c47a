package dev.sunstone.eval.worlds;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.frontend.scalar.OrderDependence;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Template;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.util.Util;

/**
 * Window functions, with the mask added to the partition of rows that {@link QueryBuilder#spread}
 * has readied.
 */
final class WindowLowering {
  private static final Set<String> BY_PEERS =
      Set.of("rank", "dense_rank", "percent_rank", "cume_dist");

  private WindowLowering() {}

  static Block lower(QueryBuilder query, WindowGroup group, Block input) {
    int width = input.fields().size();
    List<RexNode> common = group.commonKeys();
    Masked keyed = query.name(input.plus(Sql.map(common, input::compute)));
    Block rows = query.open(query.spread(keyed, Util.range(width, keyed.width())));
    Function<RexNode, Expr> key =
        own ->
            common.contains(own)
                ? rows.field(width + common.indexOf(own))
                : rows.expressions().of(own);
    List<Block.Field> results =
        Sql.map(
            group.calls(),
            call ->
                new Block.Field(
                    call(
                        call,
                        rows,
                        each(call.getWindow().partitionKeys, key).plus(rows.maskKey()))));
    return query.reopen(rows.keep(Util.range(width)).plus(results));
  }

  private static Expr call(RexOver call, Block rows, Exprs partition) {
    ExpressionSql sql = rows.expressions();
    RexWindow window = call.getWindow();
    String function = SourceAggregate.functionName(call.getOperator());
    Exprs operands = each(call.getOperands(), sql::of);
    Exprs order =
        each(
            window.orderKeys,
            key -> Ordering.key(sql.of(key.left), key.getDirection(), key.getNullDirection()));
    boolean framed =
        !BY_PEERS.contains(function) && !OrderDependence.readsPlace(call.getOperator());
    Exprs argumentOrder = Exprs.NONE;
    if (OrderDependence.readsPlace(call.getOperator())
        || (framed
            && window.isRows()
            && window.getExclude() == RexWindowExclusion.EXCLUDE_NO_OTHER)) {
      order = order.plus(rows.identity());
    } else if (framed && OrderDependence.mattersTo(call.getOperator())) {
      // One more sort key would change which rows are peers, and so the frame.
      if (rows.query().dialect().has(Dialect.Capability.ORDERS_WINDOW_ARGUMENTS)) {
        argumentOrder = call.isDistinct() ? operands.subList(0, 1) : order.plus(rows.identity());
      } else if (ignoresPeers(function, call)) {
        order = order.plus(rows.identity());
      } else {
        throw new Unplannable("the database cannot settle ties for " + function + " over a RANGE");
      }
    }
    Expr arguments = SourceAggregate.arguments(call.getOperator(), operands);
    Expr inside =
        Op.CLAUSES.of(
            call.isDistinct() ? Op.DISTINCT.of(arguments) : arguments, orderBy(argumentOrder));
    return (call.ignoreNulls()
            ? Op.CALL_IGNORING_NULLS.of(user(Template.of(function)), inside)
            : SourceAggregate.call(function, inside))
        .filter(list(SourceAggregate.windowFilter(call.getOperator(), operands).stream().toList()))
        .over(partitionBy(partition), orderBy(order), framed ? frame(window, sql) : Exprs.NONE);
  }

  private static boolean ignoresPeers(String function, RexOver call) {
    RexWindow window = call.getWindow();
    return window.getLowerBound().isUnbounded()
        && window.getExclude() == RexWindowExclusion.EXCLUDE_NO_OTHER
        && (window.getUpperBound().isUnbounded()
            || (function.equals("first_value")
                && window.getUpperBound().isCurrentRow()
                && !call.ignoreNulls()));
  }

  private static Exprs frame(RexWindow window, ExpressionSql sql) {
    return list(
        (window.isRows() ? Op.ROWS : Op.RANGE)
            .of(bound(window.getLowerBound(), sql), bound(window.getUpperBound(), sql)),
        switch (window.getExclude()) {
          case EXCLUDE_NO_OTHER -> Exprs.NONE;
          case EXCLUDE_CURRENT_ROW -> Op.EXCLUDE_CURRENT_ROW.of();
          case EXCLUDE_GROUP -> Op.EXCLUDE_GROUP.of();
          case EXCLUDE_TIES -> Op.EXCLUDE_TIES.of();
        });
  }

  private static Expr bound(RexWindowBound end, ExpressionSql sql) {
    RexNode offset = end.getOffset();
    return end.isCurrentRow()
        ? Op.CURRENT_ROW.of()
        : (end.isPreceding() ? Op.PRECEDING : Op.FOLLOWING)
            .of(offset == null ? Op.UNBOUNDED.of() : sql.of(offset));
  }
}
