package dev.sunstone.eval;

import com.google.common.collect.Sets;
import dev.sunstone.catalog.PortTable;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.SqlPrinter;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.frontend.text.WithClause;
import dev.sunstone.sql.Rows;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.util.Util;

/**
 * What a batch of worlds changes in a port that has flags of its own. A row of a world is known by
 * its key, and by its place among the rows that share that.
 */
public final class PortEdits {
  private final Dialect dialect;
  private final Masks masks;
  private final Shape shape;
  private final List<Integer> edited;

  /** Two sums of floats may differ in their last digits, so those match no rows. */
  private final List<Integer> key;

  /**
   * For each flagged row in each world that edits it: today's cells, the drawn ones, and whether it
   * is gone.
   */
  private final String edits;

  /** {@code scratch} takes the table that is stored, which is to be dropped after the batch. */
  public PortEdits(LabelledTable port, WorldSource worlds, Batch batch, Consumer<String> scratch) {
    List<Integer> all = Util.range(port.columns().size());
    this.dialect = port.engine().dialect();
    this.masks = batch.masks();
    this.shape = new Shape(port.columns(), List.of(), Map.of());
    this.edited = worlds.among(port, all);
    this.key = port.key().stream().filter(column -> !shape.isApproximate(column)).toList();
    WorldSource.Variation varied = worlds.of(port, all, batch);
    Optional<String> copies = varied.copies(List.of());
    List<String> items =
        Sql.concat(
            Sql.map(all, i -> "t." + Sql.column(i)),
            "t.nth",
            "w.bit",
            (copies.isEmpty() ? "TRUE" : "d.id IS NULL") + " AS is_gone");
    this.edits =
        port.engine()
            .store(
                """
                SELECT %s FROM (
                  SELECT *, %s AS kept FROM (SELECT *, %s AS nth FROM %s) AS numbered WHERE %s) AS t
                JOIN %s AS w ON %s = 0%s\
                """
                    .formatted(
                        Sql.list(
                            Sql.concat(
                                items,
                                Sql.map(
                                    edited,
                                    i ->
                                        (copies.isEmpty() ? "t." : "d.")
                                            + Sql.column(i)
                                            + " AS drawn"
                                            + i))),
                        varied.keptIn(),
                        place("", List.of(), LabelledTable.EXTRA),
                        port.rowsAsDrawn(all),
                        varied.isVarying(),
                        masks.worlds(dialect, 1),
                        dialect.bitAnd("t.kept", "w.bit"),
                        copies
                            .map(
                                rows ->
                                    " LEFT JOIN ("
                                        + rows
                                        + ") AS d ON d.id = t.id AND d.bit = w.bit")
                            .orElse("")));
    scratch.accept(edits);
  }

  /**
   * Gives SQL, and that of a world's bit, with the edits in the WITH entry of each such port.
   *
   * @param tables those that the SQL reads, of which only the ports count
   */
  public static BinaryOperator<String> inEntries(
      List<LabelledTable> tables, WorldSource worlds, Batch batch, Consumer<String> scratch) {
    Map<String, PortEdits> byEntry = new LinkedHashMap<>();
    for (LabelledTable table : tables) {
      if (table.table() instanceof PortTable port && worlds.onAny(table)) {
        byEntry.put(port.entry(), new PortEdits(table, worlds, batch, scratch));
      }
    }
    return (sql, bit) -> {
      String changed = sql;
      for (Map.Entry<String, PortEdits> entry : byEntry.entrySet()) {
        changed =
            WithClause.changing(
                changed, entry.getKey(), query -> entry.getValue().inWorld(query, bit));
      }
      return changed;
    };
  }

  public List<Integer> edited() {
    return edited;
  }

  /**
   * The port's rows in all worlds, once they are edited.
   *
   * @param rows with the columns by position, and a mask
   * @param marked the columns that have a mark {@code d} for a drawn value. The result has one for
   *     each edited column too.
   */
  public Select apply(Rows rows, Set<Integer> marked, boolean identified) {
    List<String> carried =
        Sql.concat(
            Sql.concat(Sql.columns(shape.columns().size()), Sql.map(marked, i -> "d" + i)),
            identified ? List.of("id") : List.of());
    Rows touched =
        new Rows.Given(
            "(SELECT DISTINCT %s FROM %s AS e CROSS JOIN %s AS w)"
                .formatted(
                    Sql.list(
                        Sql.concat(
                            Sql.map(key, i -> cell("e.", i) + " AS " + Sql.column(i)), "w.bit")),
                    edits,
                    masks.worlds(dialect, 0)));
    Select byWorld =
        Select.of(Sql.map(carried, name -> "r." + name))
            .and("coalesce(k.bit, r.m)", "m")
            .and(place("r.", List.of("k.bit"), "r.m"), "nth")
            .from(
                rows.as("r")
                    .join(
                        JoinRelType.LEFT,
                        touched.as("k"),
                        sameKey("r.", i -> "k." + Sql.column(i))))
            .where("(k.bit IS NULL OR " + dialect.bitAnd("r.m", "k.bit") + " <> 0)");
    Select result =
        Select.columns(
            Sql.map(
                Util.range(shape.columns().size()),
                i ->
                    edited.contains(i)
                        ? "CASE WHEN %s THEN e.drawn%d ELSE s.c%2$d END".formatted(isDrawn(i), i)
                        : "s." + Sql.column(i)));
    for (int i : new TreeSet<>(Sets.union(marked, Set.copyOf(edited)))) {
      result =
          result.and(
              Sql.or(
                  Sql.concat(
                      marked.contains(i) ? List.of("s.d" + i) : List.of(),
                      edited.contains(i) ? isDrawn(i) : "FALSE")),
              "d" + i);
    }
    return (identified ? result.and("s.id", "id") : result)
        .and("s.m", "m")
        .from(
            byWorld
                .as("s")
                .join(
                    JoinRelType.LEFT,
                    new Rows.Given(edits).as("e"),
                    "e.bit = s.m AND e.nth = s.nth AND " + sameKey("s.", i -> cell("e.", i))))
        .where("e.is_gone IS NOT TRUE");
  }

  private String inWorld(String query, String bit) {
    List<Integer> all = Util.range(shape.columns().size());
    Rows rows =
        new Rows.Given(
            "(SELECT *, %s AS m FROM %s AS port(%s))"
                .formatted(bit, Sql.enclose(query), Sql.list(all, Sql::column)));
    return "SELECT %s FROM %s"
        .formatted(
            Sql.list(all, i -> Sql.column(i) + " AS " + Sql.name(shape.columns().get(i).name())),
            Sql.derived(new SqlPrinter(dialect, Map.of()).statement(apply(rows, Set.of(), false))));
  }

  /** The cell is still as it is today, and the edit has another. */
  private String isDrawn(int column) {
    return "(e.bit IS NOT NULL AND %s AND %s IS DISTINCT FROM %s)"
        .formatted(
            shape.same(dialect, column, cell("s.", column), cell("e.", column)),
            cell("e.", column),
            dialect.comparable("e.drawn" + column, shape.columns().get(column).type()));
  }

  private String place(String alias, List<String> within, String lastly) {
    return "row_number() OVER (%s ORDER BY %s, %s)"
        .formatted(
            Sql.clause("PARTITION BY", Sql.concat(Sql.map(key, i -> cell(alias, i)), within)),
            Sql.list(Util.range(shape.columns().size()), i -> cell(alias, i)),
            lastly);
  }

  private String sameKey(String alias, Function<Integer, String> other) {
    return Sql.and(Sql.map(key, i -> dialect.agree(cell(alias, i), other.apply(i))));
  }

  private String cell(String alias, int column) {
    return dialect.comparable(alias + Sql.column(column), shape.columns().get(column).type());
  }
}
