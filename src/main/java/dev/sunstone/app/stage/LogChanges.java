package dev.sunstone.app.stage;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.catalog.StageFacts;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Staging;
import dev.sunstone.source.TableFetcher;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;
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

  LogChanges(CopiedTable table, TableFetcher log, Staging.ByLog by) {
    table.requireKey(by.log());
    this.table = table;
    this.engine = table.engine();
    this.log = log;
    this.position = log.position(by.position());
    List<String> own = Sql.map(table.key(), column -> table.fetcher().columns().get(column).name());
    List<Text> names = by.key().isEmpty() ? Sql.map(own, by.log()::withValue) : by.key();
    if (names.size() != table.key().size() || !log.type(position).isOrdered()) {
      throw Problem.input(
          by.log().place(),
          "the log needs a number or a time for its `position`, and one column in `logKey` for each of the %s in the key of %s."
              .formatted(own.size(), table.table()));
    }
    this.key = names.stream().map(log::position).toList();
    String where = by.where() == null ? "1 = 1" : Sql.enclose(by.where().value());
    this.entries = log.name() + " entry WHERE " + where;
  }

  /** The table of the copy that has the positions. */
  static Relation.Table seenBy(String schema, String table) {
    return StageFile.table(StageFacts.SCHEMA, "seen " + Sql.name(schema, table));
  }

  Change whole() {
    Relation positions = log.pull(List.of(position), entries, List.of());
    return Change.whole("full", table, Optional.of(positions));
  }

  /** Nothing if the log has been cut past what was read, so that entries may have gone unread. */
  Optional<Change> since() {
    String own = log.column(position);
    String earliest = "%1$s AND %2$s = (SELECT min(%2$s) FROM %1$s)".formatted(entries, own);
    Select first = select(min(col(0))).from(log.pull(List.of(position), earliest, List.of()));
    Relation seen = seenBy(table.table().schema(), table.table().name());
    Relation stored = engine.store(selectAll(seen).where(col(0).ge(scalar(first))));
    Select remaining = select(col(0)).from(stored);
    long known = engine.count(remaining);
    if (known == 0) {
      return Optional.empty();
    }

    for (long back = 0; back < known; back = Math.max(1, back) * STEP_BACK) {
      Select mark = remaining.orderBy(col(0).desc()).limit(1).offset(back);
      Select upToMark = remaining.where(col(0).le(scalar(mark)));
      List<Object> value = List.of(table.value(mark, log.type(position)).orElseThrow());
      String compared = entries + " AND entry." + own;
      String hole = log.placeholder(value.get(0));
      if (log.count(compared + " <= " + hole, value) == engine.count(upToMark)) {
        return Optional.of(after(compared + " > " + hole, value, upToMark));
      }
    }
    return Optional.of(after(entries, List.of(), remaining.where(FALSE)));
  }

  /**
   * The entries give only keys. The rows come from the table, in the same snapshot. A row with no
   * key is always pulled.
   */
  private Change after(String fresh, List<Object> values, Relation settled) {
    TableFetcher rows = table.fetcher();
    List<Integer> parts = Util.range(key.size());
    List<String> own = Sql.map(table.key(), rows::column);
    List<String> isLogged =
        Sql.map(parts, i -> "entry." + log.column(key.get(i)) + " = changed." + own.get(i));
    String changed =
        "%s changed WHERE EXISTS (SELECT 1 FROM %s AND %s)"
            .formatted(rows.name(), fresh, Sql.and(isLogged));
    String keyless = rows.name() + " WHERE " + Sql.or(Sql.map(own, part -> part + " IS NULL"));
    Relation read = log.pull(Sql.concat(List.of(position), key), fresh, values);
    Relation pulled = unionAll(table.pullAll(changed, values), table.pullAll(keyless, List.of()));

    Exprs kept = each(table.key(), table::kept);
    Exprs isRead = each(parts, i -> col("entry", i + 1).eq(kept.get(i)));
    Expr going =
        or(kept.map(Expr::isNull), exists(select(lit(1)).from(read.as("entry")).where(isRead)));
    return new Change(
        "log", going, pulled, Optional.of(unionAll(settled, select(col(0)).from(read))));
  }
}
