package dev.sunstone.property;

import java.util.List;
import java.util.function.Function;

/**
 * What generated queries are written for.
 *
 * @param leavesCalcite whether to use SQL that Calcite lacks, some of which has no tracked operator
 * @param leaf gives a SELECT with the columns k, a, b, s and v, the last of the given type
 */
record Setting(Flavour flavour, boolean leavesCalcite, Function<Extra, String> leaf) {
  /** The type of the column v, which is the same at every level of one query. */
  enum Extra {
    DATE("d", "DATE '2026-01-31'", "(%s + 1)", "CAST(date_trunc('month', %s) AS DATE)"),
    MOMENT(
        "z",
        "CAST('2026-01-31 23:30:00-02' AS TIMESTAMPTZ)",
        "(%s + INTERVAL '2' HOUR)",
        "date_trunc('day', %s)"),
    DECIMAL("m", "1.25", "(%s * 2)", "round(%s, 1)");

    final String column;
    final String literal;
    final List<String> functions;

    Extra(String column, String literal, String... functions) {
      this.column = column;
      this.literal = literal;
      this.functions = List.of(functions);
    }
  }

  boolean isPostgres() {
    return flavour == Flavour.POSTGRES;
  }

  /** Over {@link RandomTable}s, which have no column of v's type and so compute it. */
  static Setting ofRandomTables(Dice dice, boolean isPostgres) {
    return new Setting(
        isPostgres ? Flavour.POSTGRES : Flavour.DUCKDB,
        false,
        extra ->
            "SELECT k, a, b, s, CASE WHEN a > 1 THEN %s WHEN k > 1 THEN %s END AS v FROM %s"
                .formatted(
                    extra.literal,
                    extra.functions.get(0).formatted(extra.literal),
                    dice.pick("r", "t", "u")));
  }
}
