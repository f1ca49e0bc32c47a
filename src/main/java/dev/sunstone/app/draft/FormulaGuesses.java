package dev.sunstone.app.draft;

import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.util.Util;

/** The numeric columns that are nearly always the sum or the product of two others. */
final class FormulaGuesses {
  private static final int MOST_COLUMNS = 40;
  private static final int ROWS_TRIED = 500;
  private static final int FEWEST_TELLING_ROWS = 10;

  /** Each costs a scan of the table. */
  private static final int MOST_COUNTED = 20;

  /** The share of the tried rows that may fail a formula which is still worth counting. */
  private static final double MOST_FAILING = 0.1;

  private static final double FLOAT_NOISE = 1e-7;

  private final Profile profile;
  private final DraftInput input;

  /** Each column's cells in rows from all over the sample, with NaN for NULL. */
  private final Map<Integer, double[]> numbers = new LinkedHashMap<>();

  /** With a {@code slack} of zero it is an equality. */
  private record Formula(int result, int left, Op op, int right, BigDecimal slack) {
    /** In doubles, since whole numbers could overflow. */
    Expr fails() {
      Expr own = col(result).asDouble();
      Expr error = abs(own.minus(op.of(col(left).asDouble(), col(right).asDouble())));
      return error.gt(greatest(real(allowed()), abs(own).times(real(1e-15))));
    }

    double allowed() {
      return Math.max(slack.doubleValue(), FLOAT_NOISE);
    }
  }

  FormulaGuesses(Profile profile, DraftInput input) {
    this.profile = profile;
    this.input = input;
    Util.range(profile.width()).stream()
        .filter(column -> profile.type(column).isNumeric() && !profile.isNamedLikeId(column))
        .filter(column -> !input.key.contains(profile.name(column)))
        .filter(column -> profile.distinctInSample(column) > 1)
        .limit(MOST_COLUMNS)
        .forEach(column -> numbers.put(column, tried(column)));
  }

  private double[] tried(int column) {
    int size = profile.sample().size();
    int rows = Math.min(size, ROWS_TRIED);
    return IntStream.range(0, rows)
        .mapToObj(row -> profile.sample().get(row * size / rows).get(column))
        .map(cell -> Doubles.tryParse(Strings.nullToEmpty(cell)))
        .mapToDouble(number -> number == null ? Double.NaN : number)
        .toArray();
  }

  /** A difference or a quotient is one of these, read from its other side. */
  void add() {
    List<Formula> found = new ArrayList<>();
    for (int result : numbers.keySet()) {
      BigDecimal rounding = rounding(result);
      List<Integer> others = numbers.keySet().stream().filter(other -> other != result).toList();
      Lists.cartesianProduct(others, others).stream()
          .filter(pair -> pair.get(0) < pair.get(1))
          .flatMap(
              pair ->
                  Stream.of(Op.PLUS, Op.TIMES)
                      .map(op -> new Formula(result, pair.get(0), op, pair.get(1), rounding)))
          .filter(this::nearlyHolds)
          .min(Comparator.comparingLong(this::failures))
          .map(this::tightened)
          .ifPresent(found::add);
    }
    found.stream().limit(MOST_COUNTED).forEach(this::suggest);
  }

  /** A little over half of the last digit that nearly all cells stop at, or of a millionth. */
  private BigDecimal rounding(int column) {
    int[] scales =
        Arrays.stream(cells(column))
            .filter(Double::isFinite)
            .mapToInt(number -> BigDecimal.valueOf(number).stripTrailingZeros().scale())
            .sorted()
            .toArray();
    int scale = scales.length == 0 ? 0 : scales[scales.length * 9 / 10];
    return BigDecimal.valueOf(51, Ints.constrainToRange(scale, 0, 6) + 2);
  }

  /**
   * Only rows in which both operands make a difference speak for a formula. Otherwise any copy of a
   * column would be that column plus one that is mostly 0, or times one that is mostly 1.
   */
  private boolean nearlyHolds(Formula formula) {
    double[] results = cells(formula.result());
    double[] left = cells(formula.left());
    double[] right = cells(formula.right());
    double slack = formula.allowed();
    int failing = 0;
    int telling = 0;
    Set<Double> shown = new HashSet<>();
    for (int row = 0; row < results.length && failing <= MOST_FAILING * results.length; row++) {
      double error = error(formula, row);
      if (error > slack) {
        failing++;
      } else if (error <= slack
          && Math.abs(results[row] - left[row]) > 2 * slack
          && Math.abs(results[row] - right[row]) > 2 * slack) {
        telling++;
        shown.add(results[row]);
      }
    }
    return failing <= MOST_FAILING * results.length
        && telling >= Math.max(FEWEST_TELLING_ROWS, 2 * failing)
        && shown.size() > 2;
  }

  /** Exact types need no slack, unless the result was rounded. */
  private Formula tightened(Formula formula) {
    boolean isExact =
        Stream.of(formula.result(), formula.left(), formula.right())
            .noneMatch(column -> profile.type(column).isFloat());
    Formula equality =
        new Formula(
            formula.result(), formula.left(), formula.op(), formula.right(), BigDecimal.ZERO);
    return isExact && failures(equality) == failures(formula) ? equality : formula;
  }

  private long failures(Formula formula) {
    return IntStream.range(0, cells(formula.result()).length)
        .filter(row -> error(formula, row) > formula.allowed())
        .count();
  }

  /** NaN where a cell is NULL. */
  private double error(Formula formula, int row) {
    double left = cells(formula.left())[row];
    double right = cells(formula.right())[row];
    return Math.abs(
        cells(formula.result())[row] - (formula.op() == Op.PLUS ? left + right : left * right));
  }

  private double[] cells(int column) {
    return requireNonNull(numbers.get(column));
  }

  /** The check names all three cells, since the data does not say which of them is wrong. */
  private void suggest(Formula formula) {
    long failing = profile.countWhere(formula.fails());
    if (failing > 0 && profile.isRare(failing / 2)) {
      List<String> columns =
          Sql.map(List.of(formula.result(), formula.left(), formula.right()), profile::name);
      List<String> names = Sql.map(columns, FormulaGuesses::spelled);
      String value = names.get(1) + (formula.op() == Op.PLUS ? " + " : " * ") + names.get(2);
      String condition =
          formula.slack().signum() == 0
              ? names.get(0) + " = " + value
              : "abs(%s - (%s)) <= %s"
                  .formatted(names.get(0), value, formula.slack().toPlainString());
      input.suggest(
          DraftCheck.of(
              profile.share(failing, "break it"),
              "consistency",
              "column",
              columns,
              "condition",
              condition),
          profile.isRare(failing));
    }
  }

  private static String spelled(String name) {
    return name.matches("[a-z][a-z0-9_]*")
            && !SqlParser.create("").getMetadata().isKeyword(name.toUpperCase(Locale.ROOT))
        ? name
        : Sql.name(name);
  }
}
