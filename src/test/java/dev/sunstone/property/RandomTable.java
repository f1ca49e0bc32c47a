package dev.sunstone.property;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A small table with NULLs and duplicates, whose flags are known without running a check. Each row
 * names in {@code bad} the columns that a consistency check is to flag, or with {@code row} that it
 * is spurious.
 *
 * @param lost the {@code s} of the one row that is missing, or null if none is
 */
record RandomTable(
    String name, List<Object[]> rows, boolean checksUnique, boolean aGivenS, String lost) {
  static final List<String> COLUMNS = List.of("id", "k", "a", "b", "s", "bad");
  static final List<String> TYPES =
      List.of("bigint", "bigint", "bigint", "double", "varchar", "varchar");
  static final int ID = 0;
  static final int A = 2;
  static final int B = 3;
  static final int S = 4;
  static final int BAD = 5;

  static RandomTable of(String name, Dice dice, int mostRows, int flags) {
    List<Object[]> rows = new ArrayList<>();
    int count = dice.oneIn(25) ? 0 : 3 + dice.below(mostRows - 2);
    for (long id = 1; id <= count; id++) {
      rows.add(
          new Object[] {
            id,
            dice.pick(1L, 1L, 2L, 3L, 4L, null),
            dice.pick(1L, 2L, 2L, 3L, 5L, null),
            dice.pick(0.5, 1.0, 1.0, 2.5, -1.5, null),
            dice.pick("x", "x", "y", "z", null),
            "-"
          });
    }
    String lost = flags > 0 && dice.oneIn(3) ? dice.pick("x", "y", "w") : null;
    for (int i = lost == null ? 0 : 1; i < flags && count > 0; i++) {
      Object[] row = dice.of(rows);
      row[BAD] =
          row[BAD]
              + (dice.oneIn(5) ? dice.pick("id", "row", "row") : dice.pick("k", "a", "a", "b", "s"))
              + "-";
    }
    boolean duplicates = count > 0 && dice.oneIn(4);
    if (duplicates) {
      Object[] copy = dice.of(rows).clone();
      copy[A] = dice.oneIn(2) ? copy[A] : (Object) 7L;
      rows.add(copy);
    }
    return new RandomTable(
        name, rows, duplicates && flags > 0 && !dice.oneIn(3), dice.oneIn(3), lost);
  }

  /**
   * Of rows that share a key, the first in the order of all columns stays. Only {@code a} can
   * differ.
   */
  List<Object[]> genuineRows() {
    Set<Object> keys = new HashSet<>();
    return rows.stream()
        .sorted(
            Comparator.comparing(
                row -> (Long) row[A], Comparator.nullsLast(Comparator.naturalOrder())))
        .filter(
            row -> (!checksUnique || keys.add(row[ID])) && !((String) row[BAD]).contains("-row-"))
        .toList();
  }

  static boolean isFlagged(Object[] row, int column) {
    return ((String) row[BAD]).contains("-" + COLUMNS.get(column) + "-");
  }

  String csv() {
    return Stream.concat(Stream.<Object[]>of(COLUMNS.toArray()), rows.stream())
        .map(row -> Stream.of(row).map(cell -> Objects.toString(cell, "")).collect(joining(",")))
        .collect(joining("\n", "", "\n"));
  }

  /** The table's entry under {@code inputs}. */
  Map<String, Object> input() {
    List<Map<String, String>> checks = new ArrayList<>();
    Map<String, String> types = new HashMap<>();
    for (int i = 0; i < BAD; i++) {
      types.put(COLUMNS.get(i), TYPES.get(i));
      checks.add(
          Map.of(
              "type",
              "consistency",
              "column",
              COLUMNS.get(i),
              "condition",
              "bad NOT LIKE '%-" + COLUMNS.get(i) + "-%'"));
    }
    checks.add(Map.of("type", "spurious", "where", "bad LIKE '%-row-%'"));
    if (lost != null) {
      long present = genuineRows().stream().filter(row -> lost.equals(row[S])).count();
      checks.add(
          Map.of(
              "type",
              "missing",
              "by",
              "s",
              "expected",
              "SELECT '%s' AS s, %d AS n".formatted(lost, present + 1)));
    }
    if (checksUnique) {
      checks.add(Map.of("type", "unique"));
    }
    return Map.of(
        "key",
        List.of("id"),
        "types",
        types,
        "checks",
        checks,
        "given",
        aGivenS ? Map.of("a", List.of("s")) : Map.of());
  }
}
