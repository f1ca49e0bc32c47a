package dev.sunstone.app.stage;

import static dev.sunstone.sql.Dsl.*;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sunstone.catalog.RemoteTable;
import dev.sunstone.catalog.StageFacts;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Staging;
import dev.sunstone.source.TableFetcher;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * A table of the source, and its place in the copy.
 *
 * @param key the columns by which its rows are followed
 */
record CopiedTable(
    Table table,
    TableFetcher fetcher,
    List<Integer> key,
    Staging.Changes changes,
    EmbeddedEngine engine) {
  Relation.Table stored() {
    return StageFile.table(table.schema(), table.name());
  }

  /** The copy's rows, called {@code kept}. */
  Select kept() {
    return selectAll(stored().as("kept"));
  }

  Expr kept(int column) {
    return col("kept", fetcher.columns().get(column).name());
  }

  Relation pullAll(String from, List<Object> values) {
    return fetcher.pull(Util.range(fetcher.columns().size()), from, values);
  }

  void apply(Change change) {
    if (change.going().equals(TRUE)) {
      replace(stored(), selectAll(change.pulled().as("pulled", Column.names(fetcher.columns()))));
    } else {
      String going = engine.dialect().print(change.going());
      engine.run("DELETE FROM " + stored().sql() + " AS kept WHERE " + going);
      engine.run("INSERT INTO " + stored().sql() + " " + engine.sql(selectAll(change.pulled())));
    }
    change.seen().ifPresent(seen -> replace(LogChanges.seenBy(table.schema(), table.name()), seen));
  }

  private void replace(Relation.Table target, Relation rows) {
    engine.run("CREATE OR REPLACE TABLE " + target.sql() + " AS " + engine.sql(rows));
  }

  void requireKey(Text named) {
    if (key.isEmpty()) {
      throw Problem.input(
          named.place(),
          "table %s has no key to follow its changes by. Give it a `key` under `inputs`."
              .formatted(table));
    }
  }

  /**
   * Changes can be applied only to a copy of the same table, with the same columns, that was
   * followed in the same way.
   */
  String signature() {
    List<?> columns = Sql.map(fetcher.columns(), each -> List.of(each.name(), each.type().sql()));
    List<?> parts = List.of(fetcher.address(), fetcher.name(), columns, key, changes);
    return Hashing.sha256().hashString(parts.toString(), UTF_8).toString();
  }

  /** Takes what {@link Contents#originOf} gives. */
  StageFacts.OfTable facts(@Nullable String origin) {
    Map<String, String> rules = new TreeMap<>();
    for (Ord<Column> column : Ord.zip(fetcher.columns())) {
      RemoteTable.of(table)
          .flatMap(own -> own.ownComparison(column.i))
          .ifPresent(rule -> rules.put(column.e.name(), rule));
    }
    return new StageFacts.OfTable(
        table.schema(),
        table.name(),
        table.primaryKey(),
        signature(),
        rules,
        table.generated(),
        origin);
  }

  /** The number or the time in a relation of one cell, in the form in which a source takes it. */
  Optional<Object> value(Relation cell, ColumnType type) {
    Select text = select(col(0).asText()).from(cell).where(col(0).isNotNull());
    return engine.list(text, row -> row.getString(1)).stream()
        .findFirst()
        .map(
            own ->
                type.isNumeric()
                    ? number(new BigDecimal(own))
                    : Parameters.typed(own.replaceFirst("\\+00$", "")));
  }

  /** A whole number lets the source use its index. */
  private static Object number(BigDecimal number) {
    return number.scale() == 0 && number.toBigInteger().bitLength() < Long.SIZE
        ? (Object) number.longValue()
        : number;
  }
}
