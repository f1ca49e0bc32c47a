package dev.sunstone.eval.worlds;

import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.SqlPrinter;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.jena.query.Query;

/** One statement under construction: its common tables, and the worlds that it covers. */
final class QueryBuilder {
  private final Engine engine;
  private final Dialect dialect;
  private final Masks masks;
  private int names;

  QueryBuilder(Engine engine, Masks masks) {
    this.engine = engine;
    this.dialect = engine.dialect();
    this.masks = masks;
  }

  Dialect dialect() {
    return dialect;
  }

  Masks masks() {
    return masks;
  }

  String alias() {
    return "a" + names++;
  }

  /** Names a sub-query. It is computed once if it is read more than once. */
  CommonTable with(Query query) {
    return new CommonTable(Sql.name("$q" + names++), query);
  }

  Masked name(Block block) {
    return union(List.of(block));
  }

  Masked union(List<Block> blocks) {
    int width = blocks.get(0).fields().size();
    Set<Integer> drawn =
        IntStream.range(0, width)
            .filter(i -> blocks.stream().anyMatch(block -> block.fields().get(i).drawn() != null))
            .boxed()
            .collect(Collectors.toCollection(TreeSet::new));
    boolean identified = blocks.stream().allMatch(block -> block.id() != null);
    List<Select> selects = new ArrayList<>();
    for (Block block : blocks) {
      Select select = block.select(block.values());
      for (int i : drawn) {
        select = select.and(Objects.toString(block.fields().get(i).drawn(), "FALSE"), "d" + i);
      }
      selects.add((identified ? select.and(block.identity(), "id") : select).and(mask(block), "m"));
    }
    return new Masked(
        with(new Query.Union(selects)),
        width,
        drawn,
        blocks.stream().anyMatch(block -> block.mask() != null),
        identified);
  }

  Block open(Masked relation) {
    String alias = alias();
    List<Block.Field> fields =
        IntStream.range(0, relation.width())
            .mapToObj(
                i ->
                    new Block.Field(
                        alias + "." + Sql.column(i),
                        relation.drawn().contains(i) ? alias + ".d" + i : null))
            .toList();
    return new Block(
        dialect,
        List.of(relation.rows().as(alias)),
        List.of(),
        fields,
        relation.masked() ? alias + ".m" : null,
        relation.identified() ? alias + ".id" : null);
  }

  String mask(Block block) {
    return Objects.requireNonNullElse(block.mask(), masks.full());
  }

  /**
   * Makes the masks within each group either all full or all of one world, so that an operator can
   * treat the mask as one more key. Only the groups that hold a partial mask are copied by world.
   */
  Masked spread(Masked rows, List<Integer> groupBy) {
    if (!rows.masked()) {
      return rows;
    }
    Spread parts = divide(rows, groupBy);
    return rows.with(
        with(
            new Query.Union(
                List.of(
                    Select.all(parts.untouched().rows().as("r")),
                    Select.all(parts.byWorld().rows().as("r"))))));
  }

  /**
   * The rows of groups that are alike in every world, and a copy of the others' for each of their
   * worlds.
   */
  record Spread(Masked untouched, Masked byWorld) {}

  Spread divide(Masked rows, List<Integer> groupBy) {
    List<String> keys = Sql.map(groupBy, Sql::column);
    From all = rows.rows().as("r");
    Select partial =
        Select.of(keys).and("count(*)", "n").from(all).where("m <> " + masks.full()).groupBy(keys);
    Condition isTouched =
        new Condition.Exists(
            Select.of(List.of("1"))
                .from(with(partial).as("t"))
                .where(keys.isEmpty() ? "n > 0" : dialect.agree("t", "r", keys)));
    Select payload = Select.of(Sql.map(rows.payload(), column -> "r." + column));
    Select once =
        payload.and("r.m", "m").from(all).where(List.of(new Condition.Negated(isTouched)));
    Select byWorld =
        payload
            .and("w.bit", "m")
            .from(
                Select.all(all)
                    .where(List.of(isTouched))
                    .as("r")
                    .join(
                        JoinRelType.INNER,
                        new Rows.Given(masks.worlds(dialect, 0)).as("w"),
                        dialect.bitAnd("r.m", "w.bit") + " <> 0"));
    return new Spread(rows.with(with(once)), rows.with(with(byWorld)));
  }

  /**
   * The whole statement. Where a WITH entry would be computed for each reader, it is stored first.
   */
  String finish(Query query) {
    Map<CommonTable, String> stored = new HashMap<>();
    SqlPrinter printer = new SqlPrinter(dialect, stored);
    String whole = printer.statement(query);
    if (engine.sharesWithItems()) {
      return whole;
    }
    for (CommonTable table : printer.shared()) {
      stored.put(table, engine.store(new SqlPrinter(dialect, stored).statement(table.query())));
    }
    return new SqlPrinter(dialect, stored).statement(query);
  }

  /** The types of values over a relation. Nothing is computed for them. */
  List<ColumnType> types(List<String> values, Masked relation) {
    return Column.types(
        engine.describe(
            new SqlPrinter(dialect, Map.of())
                .statement(Select.of(values).from(relation.rows().as("r")))));
  }
}
