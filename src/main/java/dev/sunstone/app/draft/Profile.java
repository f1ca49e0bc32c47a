package dev.sunstone.app.draft;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.ImmutableMap;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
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
  private final Relation rows;
  private final double[] counts;
  private final List<List<@Nullable String>> sample;

  Profile(Source source, Table table) {
    this.engine = source.engine();
    this.columns = table.columns();
    Exprs cells = each(columns, column -> col(column.name()).comparable(column.type()));
    this.rows = select(cells.byPosition()).from(source.rows(table)).view();
    this.counts = engine.summarise(select(cols(width()).map(Dsl::count), count()).from(rows));
    this.sample =
        engine.list(
            select(cols(width()).map(Expr::asText)).from(rows).limit(SAMPLE_ROWS),
            row -> Engine.cells(row, 1, width()));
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
    return number(count(col(column)).minus(countDistinct(col(column))), rows);
  }

  /** The rows that meet a condition on columns that are named by position. */
  long countWhere(Expr condition) {
    return engine.count(selectAll(rows).where(condition));
  }

  /** The sample's cells that are not NULL. */
  List<String> cells(int column) {
    return sample.stream().flatMap(row -> Stream.ofNullable(row.get(column))).toList();
  }

  /** The most frequent values, in falling order. */
  Map<String, Long> commonest(int column, int most) {
    Expr text = col(column).asText();
    Select values = select(text, count()).from(rows).where(col(column).isNotNull()).groupBy(text);
    return ImmutableMap.copyOf(
        engine.list(
            values.orderBy(count().desc(), text).limit(most),
            row -> Map.entry(row.getString(1), row.getLong(2))));
  }

  /** The rows whose value is not the most frequent among those that agree on another column. */
  long dissenters(int column, int determinant) {
    Expr group = col(determinant);
    Select pairs =
        select(group, count().as("n"))
            .from(rows)
            .where(group.isNotNull(), col(column).isNotNull())
            .groupBy(group, col(column));
    Expr outvoted = sum(col("n")).minus(max(col("n")));
    return number(sum(col("n")), select(outvoted.as("n")).from(pairs).groupBy(group));
  }

  /**
   * Lets each unit of several rows, such as an invoice, vote once in its group, for its commonest
   * value. Gives the votes that are outvoted, and all the votes after each group's first.
   */
  double[] votesOfUnits(int column, int determinant, int unit) {
    Expr group = col(determinant);
    Expr n = col("n");
    Exprs cells = list(group, col(unit), col(column));
    Select values =
        select(group, col(column), count().as("n"))
            .plus(
                rowNumber(partitionBy(group, col(unit)), orderBy(count().desc(), col(column)))
                    .as("place"))
            .from(rows)
            .where(cells.map(Expr::isNotNull))
            .groupBy(cells);
    Select votes =
        select(group, count().as("n"))
            .from(values)
            .where(col("place").eq(1), n.gt(1))
            .groupBy(group, col(column));
    Select groups =
        select(sum(n).minus(max(n)).as("outvoted"), sum(n).minus(1).as("later"))
            .from(votes)
            .groupBy(group);
    return engine.summarise(select(sum(col("outvoted")), sum(col("later"))).from(groups));
  }

  long orphans(int column, Profile target, int key) {
    Expr own = col("own", column);
    Select match = select(lit(1)).from(target.rows.as("other")).where(col("other", key).eq(own));
    return engine.count(
        select(own).from(rows.as("own")).where(own.isNotNull(), not(exists(match))));
  }

  private long number(Expr aggregate, Relation from) {
    return (long) engine.summarise(select(aggregate).from(from))[0];
  }
}
