package dev.sunstone.app.stage;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.problem.Problem;
import dev.sunstone.product.Staging;
import dev.sunstone.source.TableFetcher;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.util.Util;

/**
 * Finds changes by a timestamp. A sweep pulls each row's key and timestamp. A pair that only the
 * copy has was deleted or updated. The earliest that only the source has says from when to pull, so
 * a late commit is found however late it is.
 */
record TimestampChanges(CopiedTable table, int stamp) {
  static TimestampChanges of(CopiedTable table, Staging.ByTimestamp by) {
    table.requireKey(by.column());
    int stamp = table.fetcher().position(by.column());
    ColumnType type = table.fetcher().type(stamp);
    if (!type.isOrdered()) {
      throw Problem.input(
          by.column().place(),
          "column %s is %s. Name a timestamp, a date or a number."
              .formatted(by.column(), type.sql()));
    }
    return new TimestampChanges(table, stamp);
  }

  Change since(long sourceRows) {
    Relation newest =
        table.engine().store(table.kept().withItems(max(table.kept(stamp)).as(col(0))));
    Optional<Object> from = table.value(newest, table.fetcher().type(stamp));
    return from.flatMap(moment -> new KeyBitmaps(table, stamp).going(moment, scalar(newest)))
        .map(going -> change(going, from.orElseThrow()))
        .orElseGet(() -> bySweep(sourceRows, newest));
  }

  private Change bySweep(long sourceRows, Relation newest) {
    List<Integer> swept = Sql.concat(List.of(stamp), table.key());
    Exprs pair = cols(swept.size());
    Expr side = col("side");
    Relation bothSides =
        unionAll(
            select(pair, lit(1).as(side)).from(table.fetcher().sweep(swept, sourceRows)),
            table.kept().withItems(each(swept, table::kept), lit(-1)));
    Select counted = select(pair, max(side).as("in_source")).from(bothSides).groupBy(pair);
    Relation unequal = table.engine().store(counted.having(sum(side).ne(0)));

    // A row can change twice within one tick, so the copy's newest are pulled again.
    Relation candidates =
        unionAll(select(col(0)).from(unequal).where(col("in_source").eq(1)), newest);
    Relation earliest = table.engine().store(select(min(col(0)).as(col(0))).from(candidates));
    Exprs isSame =
        each(Util.range(swept.size()), i -> col("gone", i).agreesWith(table.kept(swept.get(i))));
    Expr going =
        or(
            table.kept(stamp).lt(scalar(earliest)).isNotTrue(),
            exists(select(lit(1)).from(unequal.as("gone")).where(isSame)));
    return table
        .value(earliest, table.fetcher().type(stamp))
        .map(from -> change(going, from))
        .orElseGet(() -> Change.whole("timestamp", table, Optional.empty()));
  }

  private Change change(Expr going, Object from) {
    TableFetcher rows = table.fetcher();
    String fresh =
        "%s WHERE %s >= %s OR %2$s IS NULL"
            .formatted(rows.name(), rows.column(stamp), rows.placeholder(from));
    return new Change("timestamp", going, table.pullAll(fresh, List.of(from)), Optional.empty());
  }
}
