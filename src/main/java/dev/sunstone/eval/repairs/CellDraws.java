package dev.sunstone.eval.repairs;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.eval.repairs.WeightedSampler.DISTRIBUTION;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TrueValues;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Repairs of many columns. The flagged cells of all columns of one type are drawn as one long list,
 * which is then turned back into rows. Each cell gets the value that {@link ColumnDraws} gives it.
 */
final class CellDraws {
  private static final int BRANCHES = 12;
  private static final Expr OWNER = col("owner");
  private static final Expr PLACE = col("place");
  private static final Expr DRAWN_IN = col("drawn_in");

  private final Map<List<InputColumn>, Group> groups = new HashMap<>();
  private final Draws draws;

  CellDraws(Draws draws) {
    this.draws = draws;
  }

  /**
   * Columns that are drawn together.
   *
   * @param cells each has its seed as {@code id}, its row's as {@code owner}, and its column as
   *     {@code place}
   */
  private record Group(Relation cells, WeightedSampler sampler) {}

  /** As {@link Repairs#repairs}. */
  Relation repairs(RowsToRepair rows, Batch batch) {
    Select inWorlds =
        select().from(rows.where(or(rows.flags())).as("r")).join(Masks.numbers(1, batch.count()));
    for (List<InputColumn> columns : alike(rows.table(), rows.flagged())) {
      String alias = "g" + columns.get(0).position();
      Group group = groups.computeIfAbsent(columns, absent -> group(columns, rows.seed()));
      Exprs on = list(OWNER.of(alias).eq(ID.of("r")), DRAWN_IN.of(alias).eq(WORLD));
      inWorlds = inWorlds.leftJoin(inRows(columns, group, batch).as(alias), on);
    }
    return rows.repaired(inWorlds, Maps.toMap(rows.flagged(), CellDraws::drawn), false);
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

  private Group group(List<InputColumn> columns, long seed) {
    Engine engine = columns.get(0).table().engine();
    List<Relation> cells = new ArrayList<>();
    List<Relation> weights = new ArrayList<>();
    boolean hasFresh = false;
    boolean mayHoldOwn = false;
    for (InputColumn column : columns) {
      TrueValues values = draws.values(column.table(), column.position());
      Expr place = lit(column.position());
      Expr distribution =
          when(DISTRIBUTION.isNotNull(), hash(DISTRIBUTION.asBigint(), place)).as(DISTRIBUTION);
      Expr id = WeightedSampler.seedOf(column.table(), column.position(), seed);
      cells.add(
          select(ID.as(OWNER), id.as(ID), place.as(PLACE), cols("x", "fresh"), distribution)
              .from(values.cells()));
      weights.add(select(distribution, cols("v", "weight")).from(values.weights()));
      hasFresh |= values.hasFresh();
      mayHoldOwn |= values.mayHoldOwn();
    }
    TrueValues all =
        new TrueValues(stored(engine, cells), stored(engine, weights), hasFresh, false, mayHoldOwn);
    return new Group(all.cells(), new WeightedSampler(engine, all, 0));
  }

  /** For each row that has a flag in the group and each world, the values that were drawn. */
  private static Relation inRows(List<InputColumn> columns, Group group, Batch batch) {
    Select cells =
        select(list(OWNER, PLACE).of("r"), group.sampler.terms(ID.of("r")))
            .from(group.cells.as("r"));
    Relation values =
        WeightedSampler.inEachWorld(List.of(group.sampler), cells, batch)
            .withItems(OWNER, WORLD.as(DRAWN_IN), PLACE, group.sampler.value().as("v"));
    ColumnType type = columns.get(0).table().columns().get(columns.get(0).position()).type();
    Exprs byColumn =
        each(
            Sql.map(columns, InputColumn::position),
            c -> Op.VALUE_WHERE.typed(type, col("v"), PLACE.eq(c)).as(drawn(c)));
    return select(OWNER, DRAWN_IN, byColumn).from(values).groupBy(OWNER, DRAWN_IN);
  }

  /** In parts, as DuckDB's planning takes the square of the number of joins in a statement. */
  private static Relation stored(Engine engine, List<Relation> branches) {
    List<Supplier<Relation>> parts =
        Sql.map(
            Lists.partition(branches, BRANCHES),
            some -> engine.storeAhead(unionAll(some), table -> List.of()));
    return unionAll(Sql.map(parts, Supplier::get)).view();
  }

  private static Expr drawn(int column) {
    return col("drawn" + column);
  }
}
