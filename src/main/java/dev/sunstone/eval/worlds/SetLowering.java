package dev.sunstone.eval.worlds;

import dev.sunstone.connector.Dialect;
import dev.sunstone.plan.SetOperation;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.util.Util;

/** UNION ALL, DISTINCT, INTERSECT and EXCEPT. A row of a set is identified by its values. */
final class SetLowering {
  private SetLowering() {}

  static Block unionAll(QueryBuilder query, List<Block> branches) {
    List<Block> tagged = new ArrayList<>();
    for (Block branch : branches) {
      tagged.add(
          branch.id() == null
              ? branch
              : branch.withId(
                  query.dialect().hash(branch.identity(), Integer.toString(tagged.size()))));
    }
    return query.open(query.union(tagged));
  }

  /** Each distinct row, in every world that one of its copies is in. */
  static Masked distinct(QueryBuilder query, Masked rows) {
    List<String> columns = Sql.columns(rows.width());
    Select select =
        Select.of(columns)
            .and(query.dialect().bitOr("m", List.of()), "m")
            .from(rows.rows().as("r"))
            .groupBy(columns);
    return new Masked(query.with(select), rows.width(), rows.masked() || columns.isEmpty());
  }

  static Block lower(QueryBuilder query, SetOperation operation, Block left, Block right) {
    Masked both =
        query.union(
            List.of(
                left.plus(List.of(new Block.Field("TRUE"))).withId(null),
                right.plus(List.of(new Block.Field("FALSE")))));
    int width = operation.width();
    Block rows = operation.all() ? bags(query, operation, both) : sets(query, operation, both);
    return rows.keep(Util.range(width)).withId(query.dialect().hash(rows.values()));
  }

  private static Block sets(QueryBuilder query, SetOperation operation, Masked both) {
    Dialect dialect = query.dialect();
    List<String> columns = Sql.columns(operation.width());
    String isLeft = Sql.column(operation.width());
    String left = dialect.bitOr("m", List.of(isLeft));
    String right = dialect.bitOr("m", List.of("NOT " + isLeft));
    Select merged =
        Select.of(columns)
            .and(
                operation.isIntersect()
                    ? dialect.bitAnd(left, right)
                    : dialect.bitAndNot(left, right),
                "m")
            .from(both.rows().as("r"))
            .groupBy(columns);
    return query.open(
        new Masked(
            query.with(Select.all(merged.as("merged")).where("m <> 0")),
            operation.width(),
            both.masked()));
  }

  /**
   * Counts each side's copies in each world. The copies that remain are numbered, which identifies
   * them.
   */
  private static Block bags(QueryBuilder query, SetOperation operation, Masked both) {
    int width = operation.width();
    List<String> columns = Sql.columns(width);
    List<String> keys = Sql.concat(columns, "m");
    String isLeft = "r." + Sql.column(width);
    List<String> sides =
        Sql.map(
            List.of(isLeft, "NOT " + isLeft),
            side -> "count(*)" + query.dialect().filter(List.of(side)));
    Select counted =
        Select.columns(Sql.concat(columns, sides))
            .and("m", "m")
            .from(both.rows().as("r"))
            .groupBy(keys);
    Masked byWorld =
        query.spread(new Masked(query.with(counted), width + 2, both.masked()), Util.range(width));
    String copies =
        (operation.isIntersect() ? "least(sum(c%d), sum(c%d))" : "sum(c%d) - sum(c%d)")
            .formatted(width, width + 1);
    Select left =
        Select.of(keys)
            .and(ColumnType.BIGINT.cast(copies), "copies")
            .from(byWorld.rows().as("r"))
            .groupBy(keys);
    Select numbered =
        Select.of(columns)
            .and(query.dialect().eachOf("1", "copies"), Sql.column(width))
            .and("m", "m")
            .from(left.as("counted"))
            .where("copies > 0");
    return query.open(distinct(query, new Masked(query.with(numbered), width + 1, both.masked())));
  }
}
