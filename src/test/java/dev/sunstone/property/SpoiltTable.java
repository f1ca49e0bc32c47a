package dev.sunstone.property;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A clean table, some of whose cells are spoilt in such a way that every repair is the clean table.
 *
 * <p>Each column has a hidden twin with the true values, and each spoilt cell has hidden donor rows
 * with its true value. The twin is the column's {@code given}, or for the learned prior the
 * determinant of a {@code dependency} check. Cells are SQL literals.
 */
final class SpoiltTable {
  /** A column's type, its usual values, and one that is in no clean row. */
  private record Kind(String name, String type, List<String> values, String alien) {
    String literal(String value) {
      return "CAST(" + (value.equals(NULL) ? NULL : "'" + value + "'") + " AS " + type + ")";
    }
  }

  /** How a column's cells are spoilt, and so which check finds them. */
  enum Flaw {
    FULLNESS,
    VALUES,
    BOUND,
    PATTERN,
    CONSISTENCY,
    REFERENCE,
    DEPENDENCY
  }

  /**
   * How a whole row is at fault. A lost one is known by its twins, so its donors have its true
   * values.
   */
  enum RowFlaw {
    SPURIOUS,
    COUNTED,
    ORPHANED,
    COUNTED_AND_ORPHANED
  }

  private record Row(int id, String role, List<String> truth, List<String> seen) {}

  private static final String NULL = "NULL";
  private static final String SHOWN = "shown";
  private static final List<Kind> KINDS =
      List.of(
          new Kind("k", "INTEGER", List.of("1", "1", "2", "3", "4"), "9"),
          new Kind("a", "BIGINT", List.of("1", "2", "2", "3", "5"), "40"),
          new Kind("b", "FLOAT8", List.of("0.5", "1", "1", "2.5", "-1.5"), "NaN"),
          new Kind("s", "VARCHAR", List.of("x", "x", "y", "z"), "X?"),
          new Kind("d", "DATE", List.of("2026-01-30", "2026-01-31", "2026-02-01"), "2062-01-31"),
          new Kind(
              "z",
              "TIMESTAMPTZ",
              List.of("2026-01-31 23:30:00-02", "2026-02-01 01:30:00+00", "2026-02-01 00:30:00+03"),
              "2062-01-31 00:00:00+00"),
          new Kind("m", "DECIMAL(6, 2)", List.of("1.25", "1.25", "2.50", "-0.10"), "125"));

  final String name;
  private final List<Row> rows = new ArrayList<>();
  private final Map<Kind, Flaw> flaws = new LinkedHashMap<>();
  private final Map<Row, RowFlaw> rowFlaws = new LinkedHashMap<>();

  SpoiltTable(String name, Dice dice) {
    this.name = name;
    for (int id = 0, count = dice.oneIn(30) ? 0 : 4 + dice.below(7); id < count; id++) {
      List<String> truth =
          KINDS.stream().map(kind -> dice.oneIn(7) ? NULL : dice.of(kind.values)).toList();
      rows.add(new Row(id, SHOWN, truth, new ArrayList<>(truth)));
    }
    List<Row> shown = List.copyOf(rows);
    for (Kind kind : KINDS) {
      if (!shown.isEmpty() && !dice.oneIn(3)) {
        // Only a text can fail a pattern, so it does so more often.
        Flaw flaw =
            kind.name.equals("s") && dice.oneIn(3) ? Flaw.PATTERN : dice.pick(Flaw.values());
        flaws.put(kind, flaw == Flaw.PATTERN && !kind.name.equals("s") ? Flaw.CONSISTENCY : flaw);
        IntStream.range(0, 1 + dice.below(2)).forEach(i -> spoil(dice.of(shown), kind, dice));
      }
    }
    if (!shown.isEmpty() && dice.oneIn(3)) {
      Row twice = dice.of(shown);
      rows.add(new Row(twice.id, "twice", twice.truth, twice.truth));
    }
    for (RowFlaw flaw : RowFlaw.values()) {
      if (dice.oneIn(2)) {
        addRow(flaw, dice);
      }
    }
  }

  /** An orphan has no NULL. */
  private void addRow(RowFlaw flaw, Dice dice) {
    List<String> truth =
        KINDS.stream()
            .map(kind -> flaw == RowFlaw.COUNTED && dice.oneIn(7) ? NULL : dice.of(kind.values))
            .toList();
    Row row =
        new Row(50 + rowFlaws.size(), flaw == RowFlaw.SPURIOUS ? "spurious" : SHOWN, truth, truth);
    rowFlaws.put(row, flaw);
    rows.add(flaw == RowFlaw.SPURIOUS ? row : new Row(rows.size() + 100, "donor", truth, truth));
  }

  Collection<RowFlaw> rowFlaws() {
    return rowFlaws.values();
  }

  private Stream<Row> lost(RowFlaw... how) {
    return rowFlaws.keySet().stream().filter(row -> List.of(how).contains(rowFlaws.get(row)));
  }

  private void spoil(Row row, Kind kind, Dice dice) {
    int at = KINDS.indexOf(kind);
    Flaw flaw = flaws.get(kind);
    String truth = row.truth.get(at);
    String wrong =
        switch (flaw) {
          case FULLNESS -> NULL;
          case CONSISTENCY -> dice.pick(NULL, kind.alien, dice.of(kind.values));
          case DEPENDENCY -> dice.pick(kind.alien, dice.of(kind.values));
          default -> kind.alien;
        };
    // The first two moments are one, in two zones.
    boolean isSame =
        wrong.equals(truth)
            || (kind.name.equals("z")
                && kind.values.subList(0, 2).containsAll(List.of(wrong, truth)));
    if (!isSame && !(flaw == Flaw.DEPENDENCY && truth.equals(NULL))) {
      row.seen.set(at, wrong);
      // Two donors outvote the spoilt cell.
      rows.add(new Row(rows.size() + 100, "donor", row.truth, row.truth));
      rows.add(new Row(rows.size() + 100, "donor", row.truth, row.truth));
    }
  }

  Collection<Flaw> flaws() {
    return flaws.values();
  }

  /** The plain table, clean or as it is observed. */
  String plain(boolean isClean) {
    return create(
        name,
        Stream.concat(
            Stream.of("id INTEGER"), KINDS.stream().map(kind -> kind.name + " " + kind.type)),
        Stream.concat(
                rows.stream()
                    .filter(
                        row -> row.role.equals(SHOWN) || (!isClean && !row.role.equals("donor"))),
                lost(RowFlaw.COUNTED, RowFlaw.ORPHANED, RowFlaw.COUNTED_AND_ORPHANED)
                    .filter(row -> isClean))
            .map(row -> row.id + ", " + literals(isClean ? row.truth : row.seen)));
  }

  /**
   * The table with its twins and donors, the lists of allowed values, and the view that hides all.
   */
  String hidden() {
    return withTwins("_all", rows.stream())
        + withTwins("_counted", lost(RowFlaw.COUNTED, RowFlaw.COUNTED_AND_ORPHANED))
        + withTwins("_children", lost(RowFlaw.ORPHANED, RowFlaw.COUNTED_AND_ORPHANED))
        + "CREATE TABLE %1$s_allowed AS SELECT * FROM %1$s_all;".formatted(name)
        + "CREATE VIEW %1$s AS SELECT id, k, a, b, s, d, z, m FROM %1$s_all WHERE role <> 'donor';"
            .formatted(name);
  }

  private String withTwins(String suffix, Stream<Row> some) {
    Stream<String> columns =
        Stream.of("", "_true")
            .flatMap(twin -> KINDS.stream().map(kind -> kind.name + twin + " " + kind.type));
    return create(
        name + suffix,
        Stream.concat(Stream.of("id INTEGER, role VARCHAR"), columns),
        some.map(
            row ->
                "%d, '%s', %s, %s"
                    .formatted(row.id, row.role, literals(row.seen), literals(row.truth))));
  }

  /** The entries under {@code inputs} of the hidden table and of its children. */
  Map<String, Object> inputs() {
    List<String> known = Sql.concat(Sql.map(KINDS, kind -> kind.name + "_true"), "role", "id");
    List<String> all = Sql.concat(known, Sql.map(KINDS, Kind::name));
    Map<String, Object> orphans =
        Map.of(
            "type",
            "reference",
            "column",
            all,
            "to",
            Sql.map(all, column -> name + "_all." + column),
            "fault",
            "parent");
    return lost(RowFlaw.ORPHANED, RowFlaw.COUNTED_AND_ORPHANED).findAny().isEmpty()
        ? Map.of(name + "_all", input(known))
        : ImmutableMap.of(
            name + "_all", input(known), name + "_children", Map.of("checks", List.of(orphans)));
  }

  private Map<String, Object> input(List<String> known) {
    List<Map<String, Object>> checks =
        new ArrayList<>(List.of(Map.of("type", "unique", "keep", "role")));
    checks.add(Map.of("type", "spurious", "where", "role = 'spurious'"));
    if (lost(RowFlaw.COUNTED, RowFlaw.COUNTED_AND_ORPHANED).findAny().isPresent()) {
      checks.add(
          Map.of(
              "type",
              "missing",
              "by",
              known,
              "expected",
              "SELECT " + Sql.list(known) + ", 1 AS n FROM " + name + "_counted"));
    }
    Map<String, Object> given = new LinkedHashMap<>();
    flaws.forEach(
        (kind, flaw) -> {
          Map<String, Object> check = new LinkedHashMap<>(check(kind, flaw));
          check.put("column", kind.name);
          checks.add(check);
          if (flaw != Flaw.DEPENDENCY) {
            given.put(kind.name, List.of(kind.name + "_true"));
          }
        });
    return Map.of("key", List.of("id"), "checks", checks, "given", given);
  }

  private Map<String, Object> check(Kind kind, Flaw flaw) {
    String twin = kind.name + "_true";
    return switch (flaw) {
      case FULLNESS -> Map.of("type", "fullness", "where", twin + " IS NOT NULL");
      case VALUES -> Map.of("type", "domain", "values", kind.values);
      case BOUND ->
          kind.name.equals("s")
              ? Map.of("type", "domain", "min", "x")
              : Map.of("type", "domain", "max", kind.alien.startsWith("2062") ? "2030-01-01" : "8");
      case PATTERN -> Map.of("type", "domain", "pattern", "(?i)\\w{1,300}");
      case CONSISTENCY ->
          Map.of("type", "consistency", "condition", kind.name + " IS NOT DISTINCT FROM " + twin);
      case REFERENCE ->
          Map.of("type", "reference", "to", name + "_allowed." + twin, "fault", "child");
      case DEPENDENCY -> Map.of("type", "dependency", "determinedBy", List.of(twin));
    };
  }

  private static String literals(List<String> cells) {
    return IntStream.range(0, KINDS.size())
        .mapToObj(i -> KINDS.get(i).literal(cells.get(i)))
        .collect(joining(", "));
  }

  private static String create(String table, Stream<String> columns, Stream<String> rows) {
    String values = rows.map(row -> "(" + row + ")").collect(joining(", "));
    return columns.collect(joining(", ", "CREATE TABLE " + table + " (", ");"))
        + (values.isEmpty() ? "" : "INSERT INTO " + table + " VALUES " + values + ";");
  }
}
