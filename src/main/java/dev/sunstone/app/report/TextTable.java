package dev.sunstone.app.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** Lines up cells in columns. */
final class TextTable {
  private final String alignments;
  private final List<List<String>> rows = new ArrayList<>();

  /** Takes a letter for each column: {@code l} to align it left, {@code r} right. */
  TextTable(String alignments) {
    this.alignments = alignments;
  }

  /** Users' text must not move the cursor or break a line. */
  static String printable(String text) {
    return text.replaceAll("\\p{Cc}", " ");
  }

  void add(List<String> cells) {
    rows.add(cells.stream().map(TextTable::printable).toList());
  }

  List<String> lines() {
    int[] widths =
        IntStream.range(0, alignments.length())
            .map(i -> rows.stream().mapToInt(row -> row.get(i).length()).max().orElse(0))
            .toArray();
    return rows.stream()
        .map(
            row ->
                IntStream.range(0, widths.length)
                    .filter(i -> widths[i] > 0)
                    .mapToObj(
                        i ->
                            alignments.charAt(i) == 'r'
                                ? StringUtils.leftPad(row.get(i), widths[i])
                                : StringUtils.rightPad(row.get(i), widths[i]))
                    .collect(joining("  "))
                    .stripTrailing())
        .toList();
  }
}
