package dev.sunstone.app.stage;

import dev.sunstone.catalog.StageFacts;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Staging;
import dev.sunstone.source.TableFetcher;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * Finds changes in a table that lists the key of each changed row. The copy keeps the positions
 * that it has read. If the log now has more entries up to the last of them, one was committed late,
 * and reading starts further back.
 */
final class LogChanges {
  private static final long STEP_BACK = 30;

  private final CopiedTable table;
  private final EmbeddedEngine engine;
  private final TableFetcher log;
  private final int position;
  private final List<Integer> key;
  private final String entries;
  private final String seen;

  LogChanges(CopiedTable table, TableFetcher log, Staging.ByLog by) {
    table.requireKey(by.log());
    this.table = table;
    this.engine = table.engine();
    this.log = log;
    this.position = log.position(by.position());
    List<Text> names =
        by.key().isEmpty()
            ? table.key().stream()
                .map(column -> by.log().withValue(table.fetcher().columns().get(column).name()))
                .toList()
            : by.key();
    if (names.size() != table.key().size() || !type().isOrdered()) {
      throw Problem.input(
          by.log().place(),
          "the log needs a number or a time for its `position`, and one column in `logKey` for each"
              + " of the "
              + table.key().size()
              + " in the key of "
              + table.table()
              + ".");
    }
    this.key = names.stream().map(log::position).toList();
    this.entries =
        log.name()
            + " entry WHERE "
            + (by.where() == null ? "1 = 1" : Sql.enclose(by.where().value()));
    this.seen = seenBy(table.table().schema(), table.table().name());
  }

  /** The table of the copy that has the positions. */
  static String seenBy(String schema, String table) {
    return Sql.name(StageFile.ALIAS)
        + "."
        + Sql.name(StageFacts.SCHEMA, "seen " + Sql.name(schema, table));
  }

  Change whole(String how) {
    return Change.whole(
        how,
        table,
        List.of(
            "CREATE OR REPLACE TABLE "
                + seen
                + " AS SELECT c0 FROM "
                + log.pull(List.of(position), entries, List.of())));
  }

  /** Nothing if the log has been cut past what was read, so that entries may have gone unread. */
  Optional<Change> since() {
    String first =
        log.pull(
            List.of(position),
            entries
                + " AND %1$s = (SELECT min(%1$s) FROM %2$s)"
                    .formatted(log.column(position), entries),
            List.of());
    String remaining =
        engine.store(
            "SELECT c0 FROM %s WHERE c0 >= (SELECT min(c0) FROM %s)".formatted(seen, first));
    long known = engine.count(remaining);
    if (known == 0) {
      return Optional.empty();
    }
    for (long back = 0; back < known; back = Math.max(1, back) * STEP_BACK) {
      String mark =
          "(SELECT c0 FROM " + remaining + " ORDER BY c0 DESC LIMIT 1 OFFSET " + back + ")";
      Object value = table.value(mark, type()).orElseThrow();
      String upToMark = remaining + " WHERE c0 <= " + mark;
      if (log.count(
              entries + " AND " + log.column(position) + " <= " + log.placeholder(value),
              List.of(value))
          == engine.count(upToMark)) {
        return Optional.of(
            after(
                entries + " AND entry." + log.column(position) + " > " + log.placeholder(value),
                List.of(value),
                upToMark));
      }
    }
    return Optional.of(after(entries, List.of(), remaining + " WHERE FALSE"));
  }

  /**
   * The entries give only keys. The rows come from the table, in the same snapshot. A row with no
   * key is always pulled.
   */
  private Change after(String fresh, List<Object> values, String settled) {
    TableFetcher rows = table.fetcher();
    List<Integer> parts = Util.range(key.size());
    String read =
        log.pull(Stream.concat(Stream.of(position), key.stream()).toList(), fresh, values);
    String pulled =
        table.pullAll(
            "%s changed WHERE EXISTS (SELECT 1 FROM %s AND %s)"
                .formatted(
                    rows.name(),
                    fresh,
                    Sql.and(
                        Sql.map(
                            parts,
                            i ->
                                "entry."
                                    + log.column(key.get(i))
                                    + " = changed."
                                    + rows.column(table.key().get(i))))),
            values);
    String keyless =
        table.pullAll(
            rows.name()
                + " WHERE "
                + Sql.or(Sql.map(table.key(), column -> rows.column(column) + " IS NULL")),
            List.of());
    String going =
        Sql.or(
            Sql.concat(
                Sql.map(table.key(), column -> table.kept(column) + " IS NULL"),
                "EXISTS (SELECT 1 FROM %s AS entry WHERE %s)"
                    .formatted(
                        read,
                        Sql.and(
                            Sql.map(
                                parts,
                                i ->
                                    "entry."
                                        + Sql.column(i + 1)
                                        + " = "
                                        + table.kept(table.key().get(i)))))));
    return new Change(
        "log",
        going,
        "(SELECT * FROM " + pulled + " UNION ALL SELECT * FROM " + keyless + ")",
        List.of(
            "CREATE OR REPLACE TABLE %s AS SELECT c0 FROM %s UNION ALL SELECT c0 FROM %s"
                .formatted(seen, settled, read)));
  }

  private ColumnType type() {
    return log.columns().get(position).type();
  }
}
