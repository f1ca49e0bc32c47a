package dev.sunstone.prior;

import static dev.sunstone.prior.Terms.V;
import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.sunstone.check.ColumnHabits;
import dev.sunstone.check.ColumnPrior;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.MissedRows;
import dev.sunstone.check.MissedValues;
import dev.sunstone.check.Prior;
import dev.sunstone.check.TrueValues;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Input;
import dev.sunstone.product.Product;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Settles, for each flagged column of a table, which rows are its donors. */
public final class TablePrior implements Prior {
  private static final Pattern FORM = Pattern.compile("(?is)(null|range)\\s*\\((.+)\\)");

  private static final int FEWEST_UNFIT = 5;

  private final LabelledTable table;
  private final boolean learns;
  private final Supplier<Optional<TableSample>> quickSample;
  private @Nullable TableSample sampled;
  private final Map<Integer, List<Predictor>> declared = new HashMap<>();
  private final Map<Integer, Strata> settled = new TreeMap<>();

  private final Map<Integer, TrueValues> trueValues = new HashMap<>();
  private final List<DonorRows> donorRows = new ArrayList<>();

  /** Takes the table's entry in the product file, if it has one. */
  public TablePrior(LabelledTable table, Optional<Input> input) {
    this.table = table;
    this.quickSample = Suppliers.memoize(() -> TableSample.quick(table));
    this.learns = input.filter(own -> own.owner().prior() == Product.Prior.LEARNED).isPresent();
    input.ifPresent(own -> own.given().forEach(this::declare));
  }

  @Override
  public TrueValues trueValues(int column) {
    if (trueValues.isEmpty()) {
      // Settling all at once lets one pass keep the predictors of every flagged row.
      table.expectedColumns().stream()
          .filter(each -> table.flaggedCells(each) > 0)
          .toList()
          .forEach(each -> table.expectToRead(strata(each).columns()));
    }
    return trueValues.computeIfAbsent(column, this::weigh);
  }

  @Override
  public ColumnHabits habits(int column) {
    return table.rowCount() == 0
        ? new ColumnHabits(donors(column), 0, 1, 1, List.of())
        : new Habits(sample(), column).with(donors(column), table.tests().determinants(column));
  }

  private Relation donors(int column) {
    return select(col(column).as(V))
        .from(sampled == null ? table.rows(List.of(column)) : sampled.rows())
        .where(not(table.flag(column)))
        .view();
  }

  private TrueValues weigh(int column) {
    TrueValues far =
        Distributions.of(
            table, column, new Shares(table, column, strata(column), ownChecks(column)));
    if (!isLearned(column) || !NearValues.arePossible(table, column)) {
      return far;
    }
    return new NearValues(
            table, column, donors(column), strata(column).origin() == Strata.Origin.DEPENDENCY)
        .addTo(far);
  }

  @Override
  public List<MissedValues> missedValues(Collection<Integer> columns) {
    List<MissedRows.Part> parts = table.missedRows().parts();
    while (donorRows.size() < parts.size()) {
      donorRows.add(
          new DonorRows(table, parts.get(donorRows.size()), parts.subList(0, donorRows.size())));
    }
    return donorRows.stream().map(rows -> rows.with(columns)).toList();
  }

  private void declare(Text column, List<Text> entries) {
    List<Predictor> predictors = entries.stream().map(this::predictor).distinct().toList();
    int position = table.table().column(column);
    if (predictors.stream().anyMatch(predictor -> predictor.column() == position)) {
      throw Problem.input(
          column.place(), "`" + column + "` cannot be given itself. List other columns.");
    }
    declared.put(position, predictors);
  }

  @Override
  public List<Integer> declaredColumns(int column) {
    return declared.getOrDefault(column, List.of()).stream().map(Predictor::column).toList();
  }

  @Override
  public void warn(Warnings warnings) {
    if (sampled != null) {
      settled.keySet().stream()
          .filter(this::isLearned)
          .forEach(
              column -> new BlindSpots(table, requireNonNull(sampled), column, warnings).warn());
    }
    trueValues.forEach((column, values) -> warnIfNothingFits(column, values, warnings));
  }

  @Override
  public boolean isLearned(int column) {
    return learns
        && table.isChecked(column)
        && !declared.containsKey(column)
        && !table.isWholeKey(column);
  }

  Strata strata(int column) {
    return settled.computeIfAbsent(column, this::settle);
  }

  @Override
  public List<Integer> earlyPredictors(Collection<Integer> read) {
    return read.stream()
        .filter(
            column ->
                isLearned(column)
                    && quickSample.get().isPresent()
                    && !sample().flagged(column).isEmpty())
        .flatMap(column -> strata(column).columns().stream())
        .toList();
  }

  private Optional<OwnChecks> ownChecks(int column) {
    return isLearned(column) ? OwnChecks.of(table, column) : Optional.empty();
  }

  /** Under checks on its row, a cell takes the whole column only if no value passes them. */
  private void warnIfNothingFits(int column, TrueValues values, Warnings warnings) {
    long cells =
        ownChecks(column).isEmpty() ? 0 : table.engine().count(Distributions.inWholeColumn(values));
    if (cells >= FEWEST_UNFIT && 4 * cells >= table.flaggedCells(column)) {
      warnings.add(
          "no-fitting-value",
          "For %d flagged cells of %s.%s, no other row has a value that would pass their checks, so they are drawn from the whole column. If the row itself settles the value, the estimate is off."
              .formatted(cells, table, CaseTwins.plain(table.columns().get(column).name())));
    }
  }

  @Override
  public List<ColumnPrior> report() {
    return settled.entrySet().stream()
        .map(
            entry ->
                new ColumnPrior(
                    (table.upstream() == null ? "" : table.upstream() + "/") + table,
                    CaseTwins.plain(table.columns().get(entry.getKey()).name()),
                    Sql.map(entry.getValue().predictors(), predictor -> predictor.name(table)),
                    declared.containsKey(entry.getKey())))
        .toList();
  }

  private TableSample sample() {
    if (sampled == null) {
      sampled = quickSample.get().orElseGet(() -> new TableSample(table, SampledPart.whole(table)));
    }
    return sampled;
  }

  private Strata settle(int column) {
    if (isLearned(column)) {
      List<Integer> determinants = table.tests().determinants(column);
      Set<Integer> named = Set.copyOf(table.tests().columnsIn(table.tests().of(column)));
      boolean isTooSmall =
          quickSample.get().isEmpty()
              && table.rowCount() - table.flaggedCells(column) < PredictorSearch.FEWEST_DONORS;
      return isTooSmall
          ? Strata.determinedBy(determinants)
          : PredictorSearch.learn(sample(), column, determinants, named);
    }
    List<Predictor> predictors =
        declared.getOrDefault(column, List.of()).stream()
            .map(
                each ->
                    each.kind() == Predictor.Kind.RANGE
                        ? sample().predictor(each.column(), each.kind())
                        : each)
            .toList();
    return predictors.isEmpty()
        ? Strata.NONE
        : new Strata(List.of(new Strata.Level(predictors, 1)), Strata.Origin.GIVEN);
  }

  private Predictor predictor(Text entry) {
    Matcher form = FORM.matcher(entry.value());
    if (!form.matches() || !Names.matches(entry.value(), Column.names(table.columns())).isEmpty()) {
      return Predictor.value(table.table().column(entry));
    }
    int column = table.table().column(entry.withValue(form.group(2).strip()));
    Predictor.Kind kind = Predictor.Kind.valueOf(form.group(1).toUpperCase(Locale.ROOT));
    if (kind == Predictor.Kind.RANGE && !table.columns().get(column).type().isOrdered()) {
      throw Problem.input(
          entry.place(),
          "only a number, a date or a time has ranges, and `%s` is %s. Give the column itself."
              .formatted(form.group(2), table.columns().get(column).type().sql()));
    }
    return new Predictor(column, kind, Exprs.NONE);
  }
}
