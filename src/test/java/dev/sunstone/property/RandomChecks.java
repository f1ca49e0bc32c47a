package dev.sunstone.property;

import com.google.common.collect.ImmutableMap;
import dev.sunstone.sql.Sql;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * A table of orders whose true rows meet every rule, with some of those rules as its checks, and
 * errors in the cells that they read. The tables t, l and p of a case end in its seed.
 */
final class RandomChecks {
  static final Map<String, String> COLUMNS =
      ImmutableMap.<String, String>builder()
          .put("id", "INTEGER")
          .put("qty", "INTEGER")
          .put("price", "DECIMAL(10,2)")
          .put("total", "DECIMAL(12,2)")
          .put("tax", "DECIMAL(12,2)")
          .put("gross", "DECIMAL(12,2)")
          .put("placed", "DATE")
          .put("paid", "DATE")
          .put("zip", "INTEGER")
          .put("city", "VARCHAR")
          .put("parent", "INTEGER")
          .put("status", "VARCHAR")
          .buildOrThrow();
  static final String DEFINITION =
      Sql.list(COLUMNS.entrySet(), own -> own.getKey() + " " + own.getValue());

  private static final int ZIPS = 8;
  private static final int PARENTS = 5;

  private final int seed;
  private final Dice dice;
  private final List<Map<String, String>> rows = new ArrayList<>();
  private final List<String> ledger = new ArrayList<>();
  private final List<Rule> rules = new ArrayList<>();
  private final Set<String> read = new LinkedHashSet<>();

  /**
   * A check, and the same in plain SQL.
   *
   * @param fails a condition on a row {@code r} of the table {@code worlds}, beside which {@code
   *     parents} has each world's parents, and the case's own tables have today's rows
   */
  record Rule(String yaml, String fails) {}

  RandomChecks(int seed) {
    this.seed = seed;
    this.dice = new Dice(seed);
    IntStream.rangeClosed(1, dice.pick(16, 24, 48)).forEach(this::addRow);
    List<Runnable> kinds =
        List.of(
            this::formula,
            this::sum,
            this::ledger,
            this::bound,
            this::domain,
            this::dependency,
            this::reference,
            this::unique);
    // The seeds go round the kinds, so that a few cases have them all.
    Util.range(kinds.size()).stream()
        .filter(kind -> kind == seed % kinds.size() || dice.oneIn(4))
        .forEach(kind -> kinds.get(kind).run());
    for (String column : read) {
      fullness(column);
      IntStream.rangeClosed(0, dice.below(3)).forEach(any -> spoil(column));
    }
  }

  String table() {
    return "t" + seed;
  }

  String parents() {
    return "p" + seed;
  }

  List<Rule> rules() {
    return rules;
  }

  String input() {
    return "  %s:\n    key: [id]\n    checks:\n%s"
        .formatted(
            table(), String.join("", Sql.map(rules, rule -> "      - {" + rule.yaml + "}\n")));
  }

  /** What makes its tables, in DuckDB or PostgreSQL. */
  String script() {
    return """
    CREATE TABLE t%1$d (%2$s); INSERT INTO t%1$d VALUES %3$s;
    CREATE TABLE l%1$d (id INTEGER, booked DECIMAL(12,2)); INSERT INTO l%1$d VALUES %4$s;
    CREATE TABLE p%1$d (id INTEGER); INSERT INTO p%1$d SELECT * FROM generate_series(1, %5$d);
    """
        .formatted(
            seed,
            DEFINITION,
            Sql.list(rows, row -> tuple(Sql.map(COLUMNS.keySet(), row::get))),
            Sql.list(ledger),
            PARENTS);
  }

  static String tuple(List<@Nullable String> cells) {
    return "(" + Sql.list(cells, cell -> cell == null ? "NULL" : Sql.string(cell)) + ")";
  }

  private void addRow(int id) {
    int qty = 1 + dice.below(6);
    double price = (4 + dice.below(12)) / 4.0;
    double tax = dice.below(8) / 2.0;
    double gross = qty * price + tax;
    LocalDate placed = LocalDate.of(2026, 1, 1 + dice.below(20));
    int zip = id % ZIPS;
    Iterator<Object> cells =
        List.<Object>of(
                id,
                qty,
                price,
                qty * price,
                tax,
                gross,
                placed,
                placed.plusDays(1 + dice.below(9)),
                zip,
                "city" + zip / 2,
                1 + dice.below(PARENTS),
                dice.pick("a", "a", "b"))
            .iterator();
    Map<String, String> row = new HashMap<>();
    COLUMNS.keySet().forEach(column -> row.put(column, cells.next().toString()));
    rows.add(row);
    if (id == 1 || !dice.oneIn(8)) {
      ledger.add("(" + id + ", " + gross + ")");
    }
  }

  private void formula() {
    consistency(
        dice.pick(
            "total = qty * price", "NOT (price * qty <> total)", "total = qty * price AND qty > 0"),
        "qty * price",
        "total",
        "qty",
        "price");
  }

  private void sum() {
    consistency(
        dice.pick("total + tax = gross", "abs(gross - total - tax) <= 0.01"),
        "gross - total",
        "tax",
        "total",
        "gross");
  }

  private void ledger() {
    String booked = "(SELECT booked FROM l%d l WHERE l.id = %s.id)".formatted(seed, table());
    consistency("gross " + dice.pick("=", "=", ">=") + " " + booked, booked, "gross");
  }

  private void bound() {
    consistency(dice.pick("paid >= placed", "placed < paid"), "placed + 1", "paid", "placed");
  }

  /** The value that it should be is the first column's. */
  private void consistency(String condition, String shouldBe, String... columns) {
    String naming =
        dice.pick(
            "",
            "",
            ", column: " + columns[0],
            ", column: " + dice.pick(columns),
            ", column: %s, shouldBe: \"%s\"".formatted(columns[0], shouldBe));
    add(
        "type: consistency, condition: \"" + condition + "\"" + naming,
        "NOT (" + condition.replace(table() + ".", "r.") + ")",
        columns);
  }

  private void domain() {
    if (dice.oneIn(2)) {
      add(
          "type: domain, column: qty, min: 1, max: 9" + dice.pick("", ", shouldBe: abs(qty)"),
          "qty NOT BETWEEN 1 AND 9",
          "qty");
    } else {
      add("type: domain, column: zip, max: " + ZIPS, "zip > " + ZIPS, "zip");
    }
  }

  /** In a group with no voter today, each lost cell is drawn alone, and so may be outvoted. */
  private void dependency() {
    String where = dice.pick("TRUE", "TRUE", "status = 'a'");
    String votes =
        "SELECT count(*) FROM worlds v WHERE v.world = r.world AND v.zip = r.zip AND city IS NOT"
            + " NULL AND "
            + where;
    String hasVoters =
        "zip IN (SELECT zip FROM %s WHERE city IS NOT NULL AND %s)".formatted(table(), where);
    rules.add(
        new Rule(
            "type: dependency, column: city, determinedBy: [zip], where: \"%s\"%s"
                .formatted(
                    where,
                    dice.pick("", "", ", shouldBe: \"'city' || CAST(floor(zip / 2) AS INTEGER)\"")),
            "%s AND city IS NOT NULL AND %s AND (%3$s AND v.city = r.city) < ANY (%3$s GROUP BY city)"
                .formatted(where, hasVoters, votes)));
    read.addAll(List.of("city", "zip", "status"));
  }

  private void reference() {
    String fault = dice.pick("", "", ", fault: child", ", fault: parent");
    String yaml = "type: reference, column: parent, to: " + parents() + ".id" + fault;
    String fails = "parent NOT IN (SELECT id FROM parents p WHERE p.world = r.world)";
    if (fault.endsWith("parent")) {
      // This is a check on rows, which no repair of a cell is held to.
      rules.add(new Rule(yaml, fails));
      spoil("parent");
    } else {
      add(yaml, fails, "parent");
    }
  }

  private void unique() {
    rules.add(
        new Rule(
            "type: unique" + dice.pick("", "", ", keep: paid DESC"),
            "(SELECT count(*) FROM worlds v WHERE v.world = r.world AND v.id = r.id) > 1"));
    for (int i = 0; i < 3; i++) {
      Map<String, String> twin = new HashMap<>(dice.of(rows));
      String column = dice.pick("tax", "paid", "city", "parent");
      twin.put(column, wrong(column, twin.get(column)));
      rows.add(twin);
    }
  }

  private void fullness(String column) {
    if (dice.oneIn(2)) {
      String shouldBe =
          dice.oneIn(5)
              ? ", shouldBe: \"(SELECT min(%s) FROM %s)\"".formatted(column, table())
              : "";
      rules.add(new Rule("type: fullness, column: " + column + shouldBe, column + " IS NULL"));
      IntStream.range(0, 2).forEach(any -> victim().put(column, null));
    }
  }

  private void add(String yaml, String fails, String... columns) {
    read.addAll(List.of(columns));
    if (dice.oneIn(4)) {
      rules.add(new Rule(yaml + ", where: \"status = 'a'\"", "status = 'a' AND " + fails));
      read.add("status");
    } else {
      rules.add(new Rule(yaml, fails));
    }
  }

  private void spoil(String column) {
    Map<String, String> row = victim();
    row.put(column, wrong(column, row.get(column)));
  }

  /** Errors crowd into a few rows, where their repairs meet. */
  private Map<String, String> victim() {
    return rows.get(dice.below(dice.pick(3, rows.size())));
  }

  private @Nullable String wrong(String column, @Nullable String right) {
    if (right == null) {
      return null;
    }
    return switch (column) {
      case "qty" -> dice.pick("-2", "0", "7", "40");
      case "placed" -> dice.pick("2026-01-25", "2026-06-01");
      case "paid" -> dice.pick("2026-01-02", "2025-01-01");
      case "zip" -> dice.pick("1", "99");
      case "city" -> dice.pick("city0", "city3", "elsewhere");
      case "parent" -> dice.pick("77", "78", "79");
      case "status" -> dice.pick("a", "b");
      default -> String.valueOf(dice.pick(1.5, 6.0, 900.0) + Double.parseDouble(right));
    };
  }
}
