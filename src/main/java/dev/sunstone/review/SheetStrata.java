package dev.sunstone.review;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Longs;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * How the rows of a sheet were chosen, and so how many of the table's each reviewed one stands for.
 */
final class SheetStrata {
  /** A line that the reviewer has added stands for itself. */
  private static final Stratum ADDED = new Stratum("", 0);

  private final Sheet sheet;
  private final OptionalInt why;
  private final OptionalInt from;

  private record Stratum(String why, long rows) {}

  SheetStrata(Sheet sheet) {
    this.sheet = sheet;
    this.why = sheet.find(Sheet.WHY);
    this.from = sheet.find(Sheet.FROM);
    if (why.isPresent() != from.isPresent()) {
      throw Problem.input(
          sheet.place(),
          "the sheet has no column `%s`, which tells how its rows were chosen. Put it back, from a copy that `sunstone review` writes with the same seed."
              .formatted(why.isPresent() ? Sheet.FROM : Sheet.WHY));
    }
  }

  boolean isAimed() {
    return why.isPresent();
  }

  /** Of the reviewed lines. Their mean is 1, so that several sheets count by their length. */
  List<Double> weights(List<Sheet.Line> reviewed) {
    List<Stratum> strata = Sql.map(reviewed, this::of);
    Multiset<Stratum> lines = HashMultiset.create(strata);
    List<Double> rows = Sql.map(strata, own -> Math.max(1, (double) own.rows / lines.count(own)));
    double mean = rows.stream().mapToDouble(Double::doubleValue).average().orElse(1);
    return Sql.map(rows, own -> own / mean);
  }

  void warnOfSkippedLines(List<Sheet.Line> reviewed, Warnings warnings) {
    if (!reviewed.isEmpty() && 2 * rows(reviewed) < rows(sheet.lines())) {
      warnings.add(
          "review-not-uniform",
          "%s: the reviewed lines were chosen from only %d of %d rows, and say little of the errors in the others. Review every row of a sheet, from the top down."
              .formatted(sheet.place(), rows(reviewed), rows(sheet.lines())));
    }
    // The certain rows all lie in a sheet's first half.
    long skipped = certain(sheet.lines()) - certain(reviewed);
    if (skipped > 0 && 3 * reviewed.size() > 2 * sheet.lines().size()) {
      warnings.add(
          "review-not-uniform",
          "%s: of the lines that could move a figure most, %d have no verdict, and are taken to be like the others. Give them one, with ? for a value that you doubt."
              .formatted(sheet.place(), skipped));
    }
  }

  private long certain(List<Sheet.Line> lines) {
    return lines.stream().filter(line -> of(line).why.equals(AimedSample.CERTAIN_ROWS)).count();
  }

  private long rows(List<Sheet.Line> lines) {
    return lines.stream().map(this::of).distinct().mapToLong(Stratum::rows).sum();
  }

  private Stratum of(Sheet.Line line) {
    if (!isAimed()) {
      return ADDED;
    }
    String reason = line.cell(why.orElseThrow()).strip().toLowerCase(Locale.ROOT);
    String text = line.cell(from.orElseThrow());
    if (reason.isEmpty() && text.isBlank()) {
      return ADDED;
    }
    // Of the two readings of 4,000, only the greater has a reason for its zeros.
    return SheetColumn.readings(text, Notation.of(ColumnType.BIGINT)).stream()
        .flatMap(number -> Stream.ofNullable(Longs.tryParse(number)))
        .max(Comparator.naturalOrder())
        .filter(rows -> rows > 0)
        .map(rows -> new Stratum(reason, rows))
        .orElseThrow(
            () ->
                Problem.input(
                    line.place(),
                    "`%s` in %s is no number of rows. Put back what `sunstone review` wrote there."
                        .formatted(text, Sheet.FROM)));
  }
}
