package dev.sunstone.eval.damage;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.sql.Dsl.TRUE;
import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.cols;
import static dev.sunstone.sql.Dsl.count;
import static dev.sunstone.sql.Dsl.each;
import static dev.sunstone.sql.Dsl.hash;
import static dev.sunstone.sql.Dsl.lit;
import static dev.sunstone.sql.Dsl.not;
import static dev.sunstone.sql.Dsl.orderBy;
import static dev.sunstone.sql.Dsl.partitionBy;
import static dev.sunstone.sql.Dsl.real;
import static dev.sunstone.sql.Dsl.rowNumber;
import static dev.sunstone.sql.Dsl.select;
import static dev.sunstone.sql.Dsl.selectAll;
import static dev.sunstone.sql.Dsl.uniform;

import com.google.common.base.Suppliers;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.util.Util;

/** A table that errors are to strike. */
public final class Target {
  private static final int SAMPLE_ROWS = 10_000;

  private final LabelledTable table;
  private final long seed;
  private final boolean isCompared;
  private final Supplier<Relation> byCells = Suppliers.memoize(this::numberByCells);
  private final Supplier<Relation> sample =
      Suppliers.memoize(() -> selectAll(rows(allColumns())).where(isSampled()).kept());

  private final Supplier<double[]> filled = Suppliers.memoize(this::countFilled);

  /**
   * @param isCompared whether another version of the product must get the same strikes. A row's
   *     identity then rests on its cells alone, and a swap heeds no flag.
   */
  public Target(LabelledTable table, long seed, boolean isCompared) {
    this.table = table;
    this.seed = seed;
    this.isCompared = isCompared;
  }

  public LabelledTable table() {
    return table;
  }

  long seed() {
    return seed;
  }

  public List<Integer> allColumns() {
    return Util.range(table.columns().size());
  }

  /** Today's rows, with at least these columns and an {@code id}. */
  public Relation rows(List<Integer> columns) {
    return isCompared ? byCells.get() : table.identifiedRows(columns);
  }

  /** All the {@link #rows} of a small table, and a uniform sample of a large one. */
  public Relation sample() {
    return sample.get();
  }

  /** Whether a trial is sure to change nothing, as in a small table's column of NULLs. */
  public boolean isProofAgainst(Trial trial) {
    return trial.column().isPresent()
        && table.rowCount() <= SAMPLE_ROWS
        && filled.get()[trial.column().getAsInt()] == 0;
  }

  Expr isSampled() {
    return lot("sample").lt(real((double) SAMPLE_ROWS / Math.max(1, table.rowCount())));
  }

  /** A row's random number for one purpose. */
  public Expr lot(String purpose) {
    return uniform(hash(ID, lit(seed + " " + purpose)), lit(0).asBigint());
  }

  /** Whether a swap may bring a row's cell into other rows. */
  Expr mayDonate(int column) {
    return isCompared ? TRUE : not(table.flag(column));
  }

  private Relation numberByCells() {
    Expr content = hash(cols(allColumns()));
    Expr id = hash(content, rowNumber(partitionBy(content), orderBy(content)));
    return select(cols(allColumns()), table.outcomes(), id.as(ID)).from(table.rows()).kept();
  }

  private double[] countFilled() {
    return table
        .engine()
        .summarise(select(each(allColumns(), column -> count(col(column)))).from(sample()));
  }
}
