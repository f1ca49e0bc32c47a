package dev.sunstone.app.stage;

import dev.sunstone.source.TableFetcher;
import dev.sunstone.sql.ColumnType;
import java.util.List;
import java.util.Optional;

/**
 * A short sweep for a table with a dense integer key, where its database can do that. For each 32
 * keys the source sends a bitmap of the rows that are older than the copy's newest, their number,
 * and the sum of their timestamps. The bitmaps show what has gone. The sums show that nothing else
 * has changed, since a late commit can only raise one.
 */
record KeyBitmaps(CopiedTable table, int stamp) {
  /** The bitmaps are all in the heap at once. */
  private static final long MOST_ROWS = 10_000_000;

  private static final List<ColumnType> SUMMARY =
      List.of(
          ColumnType.BIGINT, ColumnType.BIGINT, ColumnType.BIGINT, new ColumnType("DECIMAL(38,0)"));

  /** SQL for whether a row of the copy goes. Nothing if it takes a whole sweep to tell. */
  Optional<String> going(Object newest, String newestInCopy) {
    TableFetcher fetcher = table.fetcher();
    Optional<String> select =
        table.key().size() == 1
            ? fetcher
                .vendor()
                .keyBlocks(
                    fetcher.name(),
                    fetcher.column(table.key().get(0)),
                    fetcher.column(stamp),
                    fetcher.placeholder(newest))
            : Optional.empty();
    if (select.isEmpty() || !suitsTable()) {
      return Optional.empty();
    }
    String blocks = fetcher.pullSummary(select.get(), List.of(newest), SUMMARY);
    String isOld = table.kept(stamp) + " < " + newestInCopy;
    String isMarked = "%1$s >> 5 = block.c0 AND (block.c1 >> (%1$s & 31)) & 1 = 1".formatted(key());
    boolean hasOtherChanges =
        table
            .engine()
            .exists(
                "SELECT c0, c2, c3 FROM %s EXCEPT SELECT block.c0, count(*), sum(epoch_us(%s)) FROM %s JOIN %1$s AS block ON %s WHERE %s GROUP BY block.c0"
                    .formatted(blocks, table.kept(stamp), table.kept(), isMarked, isOld));
    if (hasOtherChanges) {
      return Optional.empty();
    }
    String gone =
        table
            .engine()
            .store(
                "SELECT %s AS c0 FROM %s LEFT JOIN %s AS block ON %1$s >> 5 = block.c0 WHERE (%s) IS NOT TRUE"
                    .formatted(key(), table.kept(), blocks, isMarked));
    return Optional.of(
        "(%s AND %s NOT IN (SELECT c0 FROM %s WHERE c0 IS NOT NULL) AND %2$s IS NOT NULL) IS NOT TRUE"
            .formatted(isOld, key(), gone));
  }

  private boolean suitsTable() {
    TableFetcher fetcher = table.fetcher();
    return fetcher.columns().get(table.key().get(0)).type().family() == ColumnType.Family.INTEGER
        && fetcher.columns().get(stamp).type().family() == ColumnType.Family.TIMESTAMP
        && table
            .engine()
            .exists(
                "SELECT 1 FROM %2$s HAVING max(%1$s) / 4 - min(%1$s) / 4 < count(*) AND count(*) <= %3$d"
                    .formatted(key(), table.kept(), MOST_ROWS));
  }

  private String key() {
    return table.kept(table.key().get(0));
  }
}
