package dev.sunstone.review;

import com.google.common.base.Suppliers;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Review;
import dev.sunstone.check.ReviewSummary;
import dev.sunstone.check.TableCheck;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Input;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.Ord;

/** One table's sheets, and the model that is fitted to them. Nothing is read until it is needed. */
public final class TableReview implements Review {
  private final LabelledTable table;
  private final List<Text> sheets;
  private final Warnings warnings;
  private final Supplier<ReviewedSample> sample = Suppliers.memoize(this::read);
  private final Map<Integer, ColumnReview> columns = new HashMap<>();
  private final Supplier<ErrorRates> rates = Suppliers.memoize(this::fit);
  private final Supplier<ReviewSummary> summary;

  public TableReview(LabelledTable table, Input input, Warnings warnings) {
    requireKey(table, input.reviewed().get(0).place());
    this.table = table;
    this.sheets = input.reviewed();
    this.warnings = warnings;
    this.summary =
        Suppliers.memoize(() -> new Findings(table, sample.get(), this::column).summary());
  }

  /** The table's review, if it has one. */
  public static Optional<TableReview> of(LabelledTable table) {
    return table.review().map(TableReview.class::cast);
  }

  static void requireKey(LabelledTable table, Place place) {
    if (!table.key().stream().allMatch(column -> Review.isPossible(table, column))) {
      throw Problem.input(
          place,
          "a review finds its rows by their key, and a sheet cannot hold that of table "
              + table
              + ". Give the input another `key`.");
    }
  }

  /**
   * The checks that a review puts to the test: those of a column, or with none those of whole rows.
   */
  static List<TableCheck> checksOf(LabelledTable table, List<Integer> column) {
    return table.tableChecks().stream()
        .filter(
            check ->
                !check.isUnfound()
                    && (column.isEmpty()
                        ? check.type().equals("spurious")
                        : check.columns().containsAll(column)))
        .toList();
  }

  @Override
  public boolean isEmpty() {
    return sample.get().rows().isEmpty();
  }

  @Override
  public boolean covers(int column) {
    return sample.get().columns().contains(column);
  }

  @Override
  public ReviewSummary summary() {
    return summary.get();
  }

  @Override
  public List<Correction> unflagged(List<Integer> wanted) {
    List<TableCheck> checks = checksOf(table, wanted);
    List<Correction> found = new ArrayList<>();
    for (Ord<ReviewedRow> each : Ord.zip(sample.get().rows())) {
      ReviewedRow row = each.e;
      if (sample.get().failed(each.i, checks).filter(List::isEmpty).isEmpty()) {
        continue;
      }
      if (wanted.isEmpty() && row.isSpurious()) {
        found.add(new Correction(row.observed(), "spurious"));
      }
      wanted.stream()
          .filter(column -> row.speaksOf(column) && row.corrects(column))
          .forEach(
              column ->
                  found.add(
                      new Correction(row.observed(), row.knows(column) ? row.truth(column) : "?")));
    }
    return found;
  }

  public ColumnReview column(int column) {
    return columns.computeIfAbsent(column, absent -> new ColumnReview(table, column, sample.get()));
  }

  public RowReview rows() {
    return new RowReview(table, sample.get());
  }

  public Arcs arcsOfCells(int column, long seed, int worlds) {
    return new Arcs(column(column).tallies(), priors(seed, worlds), seed, table.drawName(column));
  }

  public Arcs arcsOfRows(long seed, int worlds) {
    return new Arcs(rows().tallies(), priors(seed, worlds), seed, table.drawSpace().name());
  }

  private List<ErrorRates.InWorld> priors(long seed, int worlds) {
    return IntStream.rangeClosed(1, worlds)
        .mapToObj(world -> rates.get().in(seed, table.drawSpace().name(), world))
        .toList();
  }

  /**
   * Every column of the sheets counts, so that the worlds do not depend on which ports are asked
   * for.
   */
  private ErrorRates fit() {
    List<Tally> tallies = new ArrayList<>(rows().tallies().values());
    sample.get().columns().forEach(column -> tallies.addAll(column(column).tallies().values()));
    return new ErrorRates(tallies);
  }

  private ReviewedSample read() {
    ReviewedSample read =
        new ReviewedSample(
            table,
            sheets.stream().map(sheet -> new SheetReader(table, Sheet.read(sheet))).toList(),
            warnings);
    new Slips(table, read, warnings).warn();
    return read;
  }
}
