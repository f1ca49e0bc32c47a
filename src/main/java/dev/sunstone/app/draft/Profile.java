package dev.sunstone.app.draft;

import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.Summary;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a table's data looks like. Its first rows only nominate: every count is of the whole table.
 */
final class Profile {
  private static final int SAMPLE_ROWS = 5000;
  private static final double RARE = 0.05;

  private final Engine engine;
  private final List<Column> columns;
  private final String rows;
  private final double[] counts;
  private final List<List<@Nullable String>> sample;

  Profile(Source source, Table table) {
    this.engine = source.engine();
    this.columns = table.columns();
    List<String> cells = Sql.columns(columns.size());
    this.rows =
        engine.view(
            "SELECT "
                + Sql.list(
                    Sql.asColumns(
                        Sql.map(
                            columns,
                            column ->
                                engine
                                    .dialect()
                                    .comparable(Sql.name(column.name()), column.type()))))
                + " FROM "
                + source.rows(table));
    this.counts =
        engine.summarise(
            new Summary(
                Sql.concat(Sql.map(cells, cell -> "count(" + cell + ")"), "count(*)"), rows));
    this.sample =
        engine.list(
            "SELECT "
                + Sql.list(cells, engine.dialect()::text)
                + " FROM "
                + rows
                + " LIMIT "
                + SAMPLE_ROWS,
            row -> Engine.cells(row, 1, cells.size()));
  }

  int width() {
    return columns.size();
  }

  String name(int column) {
    return CaseTwins.plain(columns.get(column).name());
  }

  boolean isNamedLikeId(int column) {
    return name(column).matches("(?i)(.*[_ ])?(id|key|code)|(?-i).*[a-z]I[dD]");
  }

  ColumnType type(int column) {
    return columns.get(column).type();
  }

  long rowCount() {
    return (long) counts[width()];
  }

  long nulls(int column) {
    return rowCount() - (long) counts[column];
  }

  /** Whether so many rows are few enough to be errors. */
  boolean isRare(long count) {
    return rowCount() > 0 && count <= RARE * rowCount();
  }

  String share(long count, String predicate) {
    return (count == 0 ? "none" : Numbers.percent((double) count / rowCount()))
        + " "
        + predicate
        + " today";
  }

  List<List<@Nullable String>> sample() {
    return sample;
  }

  long distinctInSample(int column) {
    return sample.stream().map(row -> row.get(column)).filter(Objects::nonNull).distinct().count();
  }

  long repeats(int column) {
    return number("count(%1$s) - count(DISTINCT %1$s)".formatted(Sql.column(column)), rows);
  }

  /** The rows that meet a condition, in which {@code %s} stands for the column. */
  long count(int column, String condition) {
    return number("count(*)", rows + " WHERE " + condition.replace("%s", Sql.column(column)));
  }

  /** The cells that are not NULL and do not match a pattern. */
  long mismatches(int column, String pattern) {
    return number(
        "count(*)",
        rows
            + " WHERE NOT "
            + engine.dialect().matchesWhole(engine.dialect().text(Sql.column(column)), pattern));
  }

  /** The sample's cells that are not NULL. */
  List<String> cells(int column) {
    return sample.stream().flatMap(row -> Stream.ofNullable(row.get(column))).toList();
  }

  /** The most frequent values, in falling order. */
  Map<String, Long> commonest(int column, int most) {
    Map<String, Long> found = new LinkedHashMap<>();
    engine
        .list(
            "SELECT %s AS v, count(*) FROM %s WHERE %s IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT %s"
                .formatted(
                    engine.dialect().text(Sql.column(column)), rows, Sql.column(column), most),
            row -> Map.entry(row.getString(1), row.getLong(2)))
        .forEach(value -> found.put(value.getKey(), value.getValue()));
    return found;
  }

  /** The rows whose value is not the most frequent among those that agree on another column. */
  long dissenters(int column, int determinant) {
    return number(
        "sum(cells - most)",
        "(SELECT sum(n) AS cells, max(n) AS most FROM (SELECT %1$s, count(*) AS n FROM %3$s WHERE %1$s IS NOT NULL AND %2$s IS NOT NULL GROUP BY %1$s, %2$s) AS pairs GROUP BY %1$s) AS votes"
            .formatted(Sql.column(determinant), Sql.column(column), rows));
  }

  long orphans(int column, Profile target, int key) {
    return number(
        "count(*)",
        "%s AS own WHERE own.%s IS NOT NULL AND NOT EXISTS (SELECT 1 FROM %s AS other WHERE other.%s = own.%2$s)"
            .formatted(rows, Sql.column(column), target.rows, Sql.column(key)));
  }

  private long number(String aggregate, String from) {
    return (long) engine.summarise(new Summary(List.of(aggregate), from))[0];
  }
}
