package dev.sunstone.eval.repairs;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TrueValues;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.util.Util;

/**
 * Repairs of many columns. The flagged cells of all columns of one type are drawn as one long list,
 * which is then turned back into rows. Each cell gets the value that {@link ColumnDraws} gives it.
 */
final class CellDraws {
  private static final int BRANCHES = 12;

  private final Engine engine;
  private final Dialect dialect;
  private final long seed;
  private final Map<List<InputColumn>, Group> groups = new HashMap<>();

  /**
   * Columns that are drawn together.
   *
   * @param cells each has its seed as {@code id}, its row's as {@code owner}, and its column as
   *     {@code place}
   */
  private record Group(List<Integer> columns, String cells, WeightedSampler sampler) {}

  CellDraws(Engine engine, long seed) {
    this.engine = engine;
    this.dialect = engine.dialect();
    this.seed = seed;
  }

  /** As {@link Repairs#repairs}, given those of the columns that have flags. */
  String repairs(
      LabelledTable table,
      List<Integer> columns,
      List<Integer> flagged,
      Batch batch,
      List<String> wanted) {
    List<Group> all =
        alike(table, flagged).stream()
            .map(each -> groups.computeIfAbsent(each, this::group))
            .toList();
    List<String> cells =
        Sql.map(
            columns,
            column ->
                flagged.contains(column)
                    ? "CASE WHEN %s THEN %s ELSE %s END AS %3$s"
                        .formatted(
                            table.flag(column),
                            dialect.restored(drawn(column), table.columns().get(column).type()),
                            Sql.column(column))
                    : Sql.column(column));
    List<String> flags = Sql.map(flagged, table::flag);
    List<String> carried = Sql.concat(flags, "id");
    String joins =
        Util.range(all.size()).stream()
            .map(
                i ->
                    " LEFT JOIN (%s) AS g%d ON g%2$d.owner = r.id AND g%2$d.world = listed.world"
                        .formatted(inRows(table, all.get(i), batch), i))
            .collect(joining());
    return "SELECT %s, %s << listed.world AS bit FROM (SELECT %s FROM %s AS r%s) AS r CROSS JOIN %s%s"
        .formatted(
            Sql.list(Sql.concat(cells, carried)),
            Masks.only(0),
            Sql.list(Sql.concat(Sql.map(columns, Sql::column), carried)),
            table.flaggedRows(columns),
            Sql.where(Sql.concat(wanted, Sql.or(flags))),
            dialect.worlds(1, batch.count()),
            joins);
  }

  /** A collation orders a column's values, and so decides which one a draw finds. */
  private static Collection<List<InputColumn>> alike(LabelledTable table, List<Integer> flagged) {
    Map<Object, List<InputColumn>> byType = new LinkedHashMap<>();
    for (int column : flagged) {
      ColumnType type = table.columns().get(column).type();
      boolean isAlone =
          (type.isText() || type.family() == ColumnType.Family.OTHER)
              && table.table().isCollated(column);
      byType
          .computeIfAbsent(isAlone ? column : type, absent -> new ArrayList<>())
          .add(new InputColumn(table, column));
    }
    return byType.values();
  }

  private Group group(List<InputColumn> columns) {
    List<String> cells = new ArrayList<>();
    List<String> weights = new ArrayList<>();
    boolean hasFresh = false;
    boolean mayHoldOwn = false;
    for (InputColumn column : columns) {
      TrueValues values = column.table().prior().trueValues(column.position());
      String distribution =
          "CASE WHEN distribution IS NOT NULL THEN %s END AS distribution"
              .formatted(
                  dialect.hash(
                      ColumnType.BIGINT.cast("distribution"), Integer.toString(column.position())));
      cells.add(
          "SELECT %s AS id, id AS owner, %d AS place, x, fresh, %s FROM %s"
              .formatted(
                  WeightedSampler.seedOf(column, "id", seed),
                  column.position(),
                  distribution,
                  values.cells()));
      weights.add("SELECT %s, v, weight FROM %s".formatted(distribution, values.weights()));
      hasFresh |= values.hasFresh();
      mayHoldOwn |= values.mayHoldOwn();
    }
    TrueValues all = new TrueValues(stored(cells), stored(weights), hasFresh, false, mayHoldOwn);
    return new Group(
        columns.stream().map(InputColumn::position).toList(),
        all.cells(),
        new WeightedSampler(engine, all, 0));
  }

  /** For each row that has a flag in the group and each world, the values that were drawn. */
  private String inRows(LabelledTable table, Group group, Batch batch) {
    List<String> terms = Sql.concat(List.of("r.owner", "r.place"), group.sampler.terms("r.id"));
    return "SELECT owner, world, %s FROM (SELECT owner, world, place, %s AS v FROM %s) AS drawn GROUP BY owner, world"
        .formatted(
            Sql.list(
                group.columns,
                column ->
                    dialect.valueWhere("v", table.columns().get(column).type(), "place = " + column)
                        + " AS "
                        + drawn(column)),
            group.sampler.value(),
            WeightedSampler.inEachWorld(
                List.of(group.sampler), terms, group.cells, List.of(), batch));
  }

  /** DuckDB's planning takes the square of the number of joins in a statement. */
  private String stored(List<String> selects) {
    List<Supplier<String>> parts =
        Lists.partition(selects, BRANCHES).stream()
            .map(some -> engine.storeAhead(Sql.unionAll(some)))
            .toList();
    return engine.view(Sql.unionAll(Sql.map(parts, part -> "SELECT * FROM " + part.get())));
  }

  private static String drawn(int column) {
    return "drawn" + column;
  }
}
