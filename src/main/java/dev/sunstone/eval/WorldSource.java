package dev.sunstone.eval;

import dev.sunstone.catalog.Table;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.plan.Flags;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.calcite.util.Util;

/**
 * Where worlds come from. It answers one question, and the evaluators know nothing else of it: in
 * which worlds does a table differ from today's, and how?
 */
public interface WorldSource extends Flags {
  /** How these columns of a table vary in a batch. It is asked only if they, or the rows, do. */
  Variation of(LabelledTable table, List<Integer> columns, Batch batch);

  /** What a port's own checks change, if these worlds heed them. */
  default Optional<PortEdits> editsOf(LabelledTable port, Batch batch) {
    return Optional.empty();
  }

  /**
   * Whether a world often leaves a result as it is today. It then pays to look for that, and of a
   * port only the rows that differ are wanted.
   */
  default boolean areOftenHarmless() {
    return false;
  }

  /** For each of the tables that varies, a query of its rows in the world with a given bit. */
  default Map<Table, Function<Expr, Relation>> inWorlds(
      List<LabelledTable> tables, Batch batch, Consumer<Relation> scratch) {
    Map<Table, Function<Expr, Relation>> varied = new HashMap<>();
    tables.stream()
        .filter(table -> onAny(table) && !table.isPort())
        .forEach(
            table ->
                varied.put(
                    table.table(),
                    of(table, Util.range(table.columns().size()), batch).inWorld(scratch)));
    return varied;
  }

  /** Its expressions are over the table's labelled rows, whose columns are named by position. */
  interface Variation {
    /**
     * Today's rows with their {@code id}, where the conditions below read more than the labelled
     * ones have.
     */
    default Optional<Relation> ownRows() {
      return Optional.empty();
    }

    /** A condition that is TRUE for the rows which some world lacks or changes. */
    Expr isVarying();

    /**
     * Whether it reads only the checks of the columns asked for, so that a scan may skip the rest.
     */
    default boolean keepsToItsColumns() {
      return false;
    }

    /** The mask of the worlds in which such a row is as it is today. */
    Expr keptIn();

    /**
     * A query of the rows that other worlds have instead, or besides: the columns, an {@code id},
     * and their worlds as {@code bit}.
     *
     * @param wanted conditions on today's row {@code r}, without which its copies would be dropped
     */
    Optional<Relation> copies(Exprs wanted);

    /** A condition that is TRUE for a row, or a copy, whose cell in this column may vary. */
    Expr mayChange(int column);

    /**
     * A relation that has the varying rows, if the table's key finds each of them and its copies.
     */
    Optional<Relation> foundByKey();

    /**
     * Given a world's bit, a query of the columns in that world.
     *
     * @param scratch takes each table that is stored for it, and is to be dropped after the batch
     */
    Function<Expr, Relation> inWorld(Consumer<Relation> scratch);
  }
}
