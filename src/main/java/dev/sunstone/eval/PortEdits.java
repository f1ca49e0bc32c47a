package dev.sunstone.eval;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.eval.compare.Masks.MASK;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.sunstone.catalog.PortTable;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.Util;

/**
 * What a batch of worlds changes in a port that has flags of its own. A row of a world is known by
 * its key, and by its place among the rows that share that.
 */
public final class PortEdits {
  private static final Expr NTH = col("nth");
  private static final Expr IS_GONE = col("is_gone");

  private final Masks masks;
  private final Shape shape;
  private final List<Integer> all;
  private final List<Integer> edited;

  /** Two sums of floats may differ in their last digits, so those match no rows. */
  private final List<Integer> key;

  /**
   * For each flagged row in each world that edits it: today's cells, the drawn ones, and whether it
   * is gone.
   */
  private final Relation edits;

  /** {@code scratch} takes the table that is stored, which is to be dropped after the batch. */
  public PortEdits(
      LabelledTable port, WorldSource worlds, Batch batch, Consumer<Relation> scratch) {
    this.all = Util.range(port.columns().size());
    this.masks = batch.masks();
    this.shape = new Shape(port.columns(), List.of(), Map.of());
    this.edited = worlds.among(port, all);
    this.key = port.key().stream().filter(column -> !shape.isApproximate(column)).toList();
    WorldSource.Variation varied = worlds.of(port, all, batch);
    Optional<Relation> copies = varied.copies(Exprs.NONE);
    Select numbered =
        selectAll(port.rowsAsDrawn(all)).plus(place("", Exprs.NONE, LabelledTable.EXTRA).as(NTH));
    Select flagged = selectAll(numbered).plus(varied.keptIn().as("kept")).where(varied.isVarying());
    Select byWorld =
        select(
                cols(all).plus(NTH).of("t"),
                BIT.of("w"),
                (copies.isEmpty() ? TRUE : ID.of("d").isNull()).as(IS_GONE),
                each(edited, i -> col(copies.isEmpty() ? "t" : "d", i).as(drawn(i))))
            .from(flagged.as("t"))
            .join(masks.worlds(1).as("w"), col("t", "kept").bitAnd(BIT.of("w")).eq(0));
    this.edits =
        port.engine()
            .store(
                copies
                    .map(
                        rows ->
                            byWorld.leftJoin(
                                rows.as("d"), equal("d", "t", ID), equal("d", "w", BIT)))
                    .orElse(byWorld));
    scratch.accept(edits);
  }

  /**
   * Given a world's bit, for the WITH entry of each edited port, the change from the rows of that
   * port's own SQL to its edited rows, under the port's column names.
   *
   * @param tables those that some SQL reads, of which only the ports count
   */
  public static Function<Expr, Map<String, UnaryOperator<Relation>>> byEntry(
      List<LabelledTable> tables, WorldSource worlds, Batch batch, Consumer<Relation> scratch) {
    Map<String, PortEdits> ports = new LinkedHashMap<>();
    for (LabelledTable table : tables) {
      if (table.table() instanceof PortTable port && worlds.onAny(table)) {
        ports.put(port.entry(), new PortEdits(table, worlds, batch, scratch));
      }
    }
    return bit -> Maps.transformValues(ports, port -> rows -> port.inWorld(rows, bit));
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
  public Select apply(Relation rows, Set<Integer> marked, boolean identified) {
    Select touched =
        select(each(key, i -> cell("e", i).as(col(i))), BIT.of("w"))
            .distinct()
            .from(edits.as("e"))
            .join(masks.worlds(0).as("w"));
    Expr bit = BIT.of("k");
    Exprs id = onlyIf(identified, ID);
    // Only a row whose key has an edit is copied for each of its worlds.
    Select byWorld =
        select(
                cols(all).plus(each(marked, PortEdits::mark), id).of("r"),
                coalesce(bit, MASK.of("r")).as(MASK),
                place("r", list(bit), MASK.of("r")).as(NTH))
            .from(rows.as("r"))
            .leftJoin(touched.as("k"), each(key, i -> cell("r", i).agreesWith(col("k", i))))
            .where(or(bit.isNull(), MASK.of("r").bitAnd(bit).ne(0)));
    Exprs cells =
        each(
            all,
            i ->
                edited.contains(i) ? when(isDrawn(i), drawn(i).of("e"), col("s", i)) : col("s", i));
    Exprs marks =
        each(
            new TreeSet<>(Sets.union(marked, Set.copyOf(edited))),
            i ->
                or(
                        onlyIf(marked.contains(i), mark(i).of("s")),
                        edited.contains(i) ? isDrawn(i) : FALSE)
                    .as(mark(i)));
    return select(cells.byPosition(), marks, id.plus(MASK).of("s"))
        .from(byWorld.as("s"))
        .leftJoin(
            edits.as("e"),
            BIT.of("e").eq(MASK.of("s")),
            equal("e", "s", NTH),
            each(key, i -> cell("s", i).agreesWith(cell("e", i))))
        .where(IS_GONE.of("e").isNotTrue());
  }

  private Relation inWorld(Relation own, Expr bit) {
    Select rows = selectAll(own.as("port", Sql.columns(all.size()))).plus(bit.as(MASK));
    return select(each(all, i -> col(i).as(shape.columns().get(i).name())))
        .from(apply(rows, Set.of(), false));
  }

  /** The cell is still as it is today, and the edit has another. */
  private Expr isDrawn(int column) {
    Expr today = cell("e", column);
    return and(
        BIT.of("e").isNotNull(),
        shape.same(column, cell("s", column), today),
        today.isDistinctFrom(drawn(column).of("e").comparable(type(column))));
  }

  private Expr place(String alias, Exprs within, Expr lastly) {
    return rowNumber(
        partitionBy(each(key, i -> cell(alias, i)), within),
        orderBy(each(all, i -> cell(alias, i)), lastly));
  }

  private Expr cell(String alias, int column) {
    return col(alias, column).comparable(type(column));
  }

  private ColumnType type(int column) {
    return shape.columns().get(column).type();
  }

  private static Expr drawn(int column) {
    return col("drawn" + column);
  }

  private static Expr mark(int column) {
    return col("d" + column);
  }
}
