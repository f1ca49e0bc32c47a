package dev.sunstone.app.stage;

import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Staging;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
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
    ColumnType type = table.fetcher().columns().get(stamp).type();
    if (!type.isOrdered()) {
      throw Problem.input(
          by.column().place(),
          "column "
              + by.column()
              + " is "
              + type.sql()
              + ". Name a timestamp, a date or a number.");
    }
    return new TimestampChanges(table, stamp);
  }

  Change since(long sourceRows) {
    String newest =
        "(SELECT c0 FROM %s)"
            .formatted(
                table
                    .engine()
                    .store(
                        "SELECT max(%s) AS c0 FROM %s".formatted(table.kept(stamp), table.kept())));
    return table
        .value(newest, table.fetcher().columns().get(stamp).type())
        .flatMap(
            from ->
                new KeyBitmaps(table, stamp)
                    .going(from, newest)
                    .map(going -> new Change("timestamp", going, pullFrom(from), List.of())))
        .orElseGet(() -> bySweep(sourceRows));
  }

  private String pullFrom(Object from) {
    return table.pullAll(
        "%s WHERE %s >= %s OR %2$s IS NULL"
            .formatted(
                table.fetcher().name(),
                table.fetcher().column(stamp),
                table.fetcher().placeholder(from)),
        List.of(from));
  }

  private Change bySweep(long sourceRows) {
    EmbeddedEngine engine = table.engine();
    List<Integer> swept = Stream.concat(Stream.of(stamp), table.key().stream()).toList();
    List<String> names = Sql.columns(swept.size());
    String unequal =
        engine.store(
            "SELECT %1$s, sum(side) AS surplus, max(side) AS in_source FROM (SELECT *, 1 AS side FROM %2$s UNION ALL SELECT %3$s, -1 FROM %4$s) AS both_sides GROUP BY %1$s HAVING sum(side) <> 0"
                .formatted(
                    Sql.list(names),
                    table.fetcher().sweep(swept, sourceRows),
                    Sql.list(swept, table::kept),
                    table.kept()));
    // A row can change twice within one tick, so the copy's newest are pulled again.
    String earliest =
        engine.store(
            "SELECT min(c0) AS c0 FROM (SELECT c0 FROM %s WHERE in_source = 1 UNION ALL SELECT max(%s) FROM %s) AS candidates"
                .formatted(unequal, table.kept(stamp), table.kept()));
    Optional<Object> from =
        table.value("SELECT c0 FROM " + earliest, table.fetcher().columns().get(stamp).type());
    if (from.isEmpty()) {
      return Change.whole("timestamp", table, List.of());
    }

    return new Change(
        "timestamp",
        "(%s < (SELECT c0 FROM %s)) IS NOT TRUE OR EXISTS (SELECT 1 FROM %s AS gone WHERE %s)"
            .formatted(
                table.kept(stamp),
                earliest,
                unequal,
                Sql.and(
                    Sql.map(
                        Util.range(swept.size()),
                        i ->
                            "gone."
                                + names.get(i)
                                + " IS NOT DISTINCT FROM "
                                + table.kept(swept.get(i))))),
        pullFrom(from.get()),
        List.of());
  }
}
