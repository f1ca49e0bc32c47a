package dev.sunstone.app.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sunstone.catalog.RemoteTable;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Staging;
import dev.sunstone.source.TableFetcher;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;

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
  String stored() {
    return Sql.name(StageFile.ALIAS) + "." + table.qualifiedName();
  }

  /** The copy's rows, called {@code kept}. */
  String kept() {
    return stored() + " AS kept";
  }

  String kept(int column) {
    return "kept." + Sql.name(fetcher.columns().get(column).name());
  }

  String pullAll(String from, List<Object> values) {
    return fetcher.pull(Util.range(fetcher.columns().size()), from, values);
  }

  void requireKey(Text named) {
    if (key.isEmpty()) {
      throw Problem.input(
          named.place(),
          "table "
              + table
              + " has no key to follow its changes by. Give it a `key` under `inputs`.");
    }
  }

  /**
   * Changes can be applied only to a copy of the same table, with the same columns, that was
   * followed in the same way.
   */
  String signature() {
    return Hashing.sha256()
        .hashString(
            List.of(
                    fetcher.address(),
                    fetcher.name(),
                    fetcher.columns().stream()
                        .map(column -> List.of(column.name(), column.type().sql()))
                        .toList(),
                    key,
                    changes)
                .toString(),
            UTF_8)
        .toString();
  }

  /** The rules by which the source compares some columns unlike the copy, by their names. */
  Map<String, String> comparisons() {
    Map<String, String> rules = new TreeMap<>();
    Ord.forEach(
        fetcher.columns(),
        (column, i) ->
            RemoteTable.of(table)
                .flatMap(own -> own.ownComparison(i))
                .ifPresent(rule -> rules.put(column.name(), rule)));
    return rules;
  }

  /** A value of the engine's in the form in which a source takes it. */
  Optional<Object> value(String select, ColumnType type) {
    return engine
        .list(
            "SELECT CAST(v AS VARCHAR) FROM (" + select + ") AS found(v) WHERE v IS NOT NULL",
            row -> row.getString(1))
        .stream()
        .findFirst()
        .map(
            text ->
                type.isText()
                    ? text
                    : type.isNumeric()
                        ? number(new BigDecimal(text))
                        : Parameters.typed(text.replaceFirst("\\+00$", "")));
  }

  /** A whole number lets the source use its index. */
  private static Object number(BigDecimal number) {
    return number.scale() == 0 && number.toBigInteger().bitLength() < Long.SIZE
        ? (Object) number.longValue()
        : number;
  }
}
