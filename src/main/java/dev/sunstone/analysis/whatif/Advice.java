package dev.sunstone.analysis.whatif;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.compare.Keys;
import dev.sunstone.eval.damage.Mishap;
import dev.sunstone.eval.damage.Trial;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.product.YamlText;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * What would catch an error.
 *
 * @param line for the table's entry in the product file
 * @param dbtTest for its entry in dbt's {@code schema.yml}, if dbt has such a test
 * @param remark what to know before adding it
 */
public record Advice(String line, @Nullable String dbtTest, @Nullable String remark) {
  private static final int MOST_DETERMINANTS = 40;
  private static final int FEWEST_VOTES = 3;

  static Advice against(Trial trial, Relation sample) {
    LabelledTable table = trial.table();
    if (trial.column().isEmpty()) {
      return trial.mishap().equals(Mishap.DUPLICATE)
          ? againstDuplicates(table, sample)
          : againstLostRows(table);
    }
    int column = trial.column().getAsInt();
    return switch (trial.mishap().kind()) {
      case NULL -> againstNulls(table, column);
      case SCALE -> againstScale(table, column, trial.mishap().factor().doubleValue());
      default -> againstSwaps(table, column, sample);
    };
  }

  private static Advice againstNulls(LabelledTable table, int column) {
    long empty =
        table.engine().count(selectAll(table.rows(List.of(column))).where(col(column).isNull()));
    return new Advice(
        "- {type: fullness, column: " + name(table, column) + "}",
        test("not_null", table, column, ""),
        empty == 0
            ? null
            : "It would flag "
                + Numbers.count((double) empty, "cell")
                + " today. If those are right, give it a `where`.");
  }

  /** The bounds leave today's values room to double or halve. */
  private static Advice againstScale(LabelledTable table, int column, double factor) {
    Expr cell = col(column).asDouble();
    Select range =
        select(min(cell), max(cell))
            .from(table.rows(List.of(column)))
            .where(Op.IS_FINITE.of(cell), not(table.flag(column)));
    double[] ends = table.engine().summarise(range);
    String min =
        bound(
            ends[0] < 0 ? 2 * ends[0] : Math.abs(factor) < 1 ? ends[0] / 2 : 0, RoundingMode.FLOOR);
    String max = bound(Math.max(0, 2 * ends[1]), RoundingMode.CEILING);
    return new Advice(
        "- {type: domain, column: %s, min: %s, max: %s}".formatted(name(table, column), min, max),
        test(
            "dbt_utils.accepted_range",
            table,
            column,
            ", min_value: " + min + ", max_value: " + max),
        "Today's values lie from %s to %s. Tighter bounds catch more."
            .formatted(
                Numbers.inFull(BigDecimal.valueOf(ends[0]).stripTrailingZeros()),
                Numbers.inFull(BigDecimal.valueOf(ends[1]).stripTrailingZeros())));
  }

  private static Advice againstSwaps(LabelledTable table, int column, Relation sample) {
    if (table.isWholeKey(column)
        || (Trials.isNamedLikeAnId(new InputColumn(table, column))
            && isUnique(table, List.of(column), sample))) {
      return unique(table, List.of(column), null);
    }
    List<Integer> others =
        Util.range(table.columns().size()).stream()
            .filter(other -> other != column)
            .limit(MOST_DETERMINANTS)
            .toList();
    Select kinds = select().from(sample);
    for (Expr other : cols(others)) {
      kinds = kinds.plus(countDistinct(hash(other)), countDistinct(hash(other, col(column))));
    }
    double[] counts = table.engine().summarise(kinds.plus(count()));
    return IntStream.range(0, others.size())
        .filter(
            i ->
                counts[2 * i] == counts[2 * i + 1]
                    && counts[2 * others.size()] >= FEWEST_VOTES * counts[2 * i])
        .mapToObj(
            i ->
                new Advice(
                    "- {type: dependency, column: %s, determinedBy: [%s]}"
                        .formatted(name(table, column), name(table, others.get(i))),
                    null,
                    null))
        .findFirst()
        .orElseGet(
            () ->
                new Advice(
                    "reviewed: " + YamlText.scalar(table + "-review.csv"),
                    null,
                    "A value from another row looks right, and no other column settles this one."
                        + " Have a sample checked: `sunstone review --input "
                        + table.table().fullName()
                        + "`."));
  }

  private static Advice againstDuplicates(LabelledTable table, Relation sample) {
    List<Integer> key =
        !table.key().isEmpty()
            ? table.key()
            : isUnique(table, List.of(0), sample) ? List.of(0) : Util.range(table.columns().size());
    return unique(
        table,
        key,
        table.key().isEmpty() ? "The table has no key, so this is a guess at one." : null);
  }

  private static Advice againstLostRows(LabelledTable table) {
    return new Advice(
        "- {type: missing, expected: " + table.rowCount() + "}",
        "- dbt_expectations.expect_table_row_count_to_equal: {arguments: {value: "
            + table.rowCount()
            + "}}",
        "That is today's count. For a table that grows, let `expected` select a control total.");
  }

  private static Advice unique(LabelledTable table, List<Integer> key, @Nullable String remark) {
    String names = "[" + Sql.list(key, column -> name(table, column)) + "]";
    return new Advice(
        "- {type: unique, by: " + names + "}",
        key.size() == 1
            ? test("unique", table, key.get(0), "")
            : "- dbt_utils.unique_combination_of_columns: {arguments: {combination_of_columns: "
                + names
                + "}}",
        remark);
  }

  private static boolean isUnique(LabelledTable table, List<Integer> columns, Relation sample) {
    return columns.stream().allMatch(column -> table.columns().get(column).type().isComparable())
        && Keys.hold(table.engine(), sample, columns);
  }

  private static String test(String kind, LabelledTable table, int column, String more) {
    String plain = new InputColumn(table, column).name();
    return "- %s: {arguments: {column_name: %s%s}}"
        .formatted(
            kind,
            YamlText.scalar(plain.matches("[a-z_][a-z\\d_]*") ? plain : Sql.name(plain)),
            more);
  }

  private static String name(LabelledTable table, int column) {
    return YamlText.scalar(new InputColumn(table, column).name());
  }

  private static String bound(double value, RoundingMode outwards) {
    return BigDecimal.valueOf(value)
        .round(new MathContext(1, outwards))
        .stripTrailingZeros()
        .toPlainString();
  }
}
