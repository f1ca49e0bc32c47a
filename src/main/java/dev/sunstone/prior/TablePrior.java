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
import dev.sunstone.sql.Expr;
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
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Settles, for each flagged column of a table, which rows are its donors. */
public final class TablePrior implements Prior {
  private static final Pattern FORM = Pattern.compile("(?is)(null|range)\\s*\\((.+)\\)");

  private final LabelledTable table;
  private final boolean learns;
  private final Supplier<Optional<TableSample>> quickSample;
  private @Nullable TableSample sampled;
  private final Map<Integer, List<Predictor>> declared = new HashMap<>();
  private final Map<Integer, Strata> settled = new TreeMap<>();

  private final Map<Integer, TrueValues> trueValues = new HashMap<>();
  private final Map<Integer, Optional<TrueValues>> widerValues = new HashMap<>();
  private final Map<Integer, Optional<StatedValues>> stated = new HashMap<>();
  private final Map<Integer, Shares> shares = new HashMap<>();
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
    expectContexts();
    return trueValues.computeIfAbsent(column, absent -> weigh(column, Optional.empty()));
  }

  @Override
  public Optional<TrueValues> widerValues(int column) {
    if (!isLearned(column) || statedCells(column) == table.flaggedCells(column)) {
      return Optional.empty();
    }
    return widerValues.computeIfAbsent(
        column,
        absent -> shares(column).sparseStrata().map(sparse -> weigh(column, Optional.of(sparse))));
  }

  @Override
  public boolean passesChecks() {
    return learns;
  }

  @Override
  public long statedCells(int column) {
    expectContexts();
    return stated(column).map(StatedValues::count).orElse(0L);
  }

  @Override
  public Optional<Relation> statedValues(int column) {
    return stated(column).map(StatedValues::rows);
  }

  /** Settling all at once lets one pass keep the predictors of every flagged row. */
  private void expectContexts() {
    if (stated.isEmpty()) {
      for (int column : List.copyOf(table.expectedColumns())) {
        if (table.flaggedCells(column) > 0) {
          table.expectToRead(Sql.concat(strata(column).columns(), table.repaired(column).others()));
        }
      }
    }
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

  private TrueValues weigh(int column, Optional<Relation> leftOut) {
    Supplier<TrueValues> drawn = () -> drawn(column, leftOut);
    return stated(column).map(own -> own.over(drawn)).orElseGet(drawn);
  }

  private TrueValues drawn(int column, Optional<Relation> leftOut) {
    TrueValues far = Distributions.of(table, column, shares(column), leftOut);
    if (!isLearned(column) || !NearValues.arePossible(table, column)) {
      return far;
    }
    UnaryOperator<Expr> isOpen =
        strata(column).origin() == Strata.Origin.DEPENDENCY
            ? shares(column)::isUngrouped
            : any -> TRUE;
    return new NearValues(table, column, donors(column), isOpen).addTo(far);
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

  private Optional<StatedValues> stated(int column) {
    return stated.computeIfAbsent(
        column,
        absent ->
            table.flaggedCells(column) == 0 ? Optional.empty() : StatedValues.of(table, column));
  }

  private Shares shares(int column) {
    return shares.computeIfAbsent(
        column,
        absent ->
            new Shares(
                table,
                column,
                strata(column),
                learns && !table.isWholeKey(column)
                    ? PassingShares.of(table, column)
                    : Optional.empty(),
                stated(column).map(StatedValues::rows)));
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
      Set<Integer> named =
          table.tableChecks().stream()
              .filter(
                  check ->
                      check.columns().contains(column)
                          && check.type().matches("fullness|domain|consistency"))
              .flatMap(check -> check.columnsTested().stream())
              .collect(Collectors.toSet());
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
