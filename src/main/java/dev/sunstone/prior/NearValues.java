package dev.sunstone.prior;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TrueValues;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.TextCells;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Gives a flagged cell that keeps a trace of its true value a distribution of its own: mostly the
 * values near it that pass its checks, and for the rest the one that it had.
 *
 * @param donors a relation of unflagged values {@code v}, which may be a sample
 * @param isDetermined whether a cell's stratum comes from a {@code dependency}, and so knows better
 */
record NearValues(LabelledTable table, int column, String donors, boolean isDetermined) {
  /** All the values that are not near weigh as much as a certain one three edits away. */
  private static final double FAR = Math.pow(NearTexts.PER_EDIT, 3);

  private static final double SUREST = 0.98;

  /** Below this chance, a trace is not worth the thinning of the far values. */
  private static final double FAINT = 0.3;

  private static final int FAR_VALUES = 16;
  private static final long SCALE = 1L << 40;

  /** Whether a check flags cells of the column that hold something. */
  static boolean arePossible(LabelledTable table, int column) {
    return (Rewrite.appliesTo(table, column) || table.columns().get(column).type().isNumeric())
        && table.tableChecks().stream()
            .anyMatch(
                check ->
                    check.columns().contains(column)
                        && !check.type().equals("fullness")
                        && check.flagged() > 0);
  }

  TrueValues addTo(TrueValues far) {
    Engine engine = table.engine();
    CandidateTests tests = CandidateTests.of(table, column);
    List<String> context = Sql.map(tests.context(), Sql::column);
    Optional<String> stray = table.strayText(column);
    List<String> alike =
        Sql.concat(
            Sql.concat(Sql.map(context, name -> "r." + name), "c.x", "c.distribution"),
            stray.stream().toList());
    String cells =
        engine.store(
            "SELECT c.id, c.x, c.distribution AS far, -1 - %s AS distribution, %s AS stray%s FROM %s AS c JOIN %s AS r ON r.id = c.id WHERE (c.x IS NOT NULL OR %2$s IS NOT NULL) AND %s"
                .formatted(
                    engine.dialect().hash(alike),
                    stray.orElse(engine.dialect().text("NULL")),
                    Sql.clause(",", Sql.map(context, name -> "r." + name)),
                    far.cells(),
                    table.flaggedRows(tests.context()),
                    isDetermined ? "coalesce(c.distribution, 0) < 2" : "TRUE"));
    Optional<String> near =
        candidates(cells, context).map(all -> engine.store(weighed(tests.passing(all))));
    if (near.isEmpty() || !engine.exists("SELECT 1 FROM " + near.get())) {
      return far;
    }
    String all =
        engine.store(
            """
            SELECT c.id, c.x, coalesce(n.distribution, c.distribution) AS distribution,
              CASE WHEN n.id IS NULL THEN c.fresh END AS fresh
            FROM %s AS c LEFT JOIN (
              SELECT id, distribution FROM %s WHERE distribution IN (SELECT distribution FROM %s)) AS n ON n.id = c.id\
            """
                .formatted(far.cells(), cells, near.get()));
    return new TrueValues(
        all,
        engine.store(
            "SELECT distribution, v, weight FROM %s UNION ALL %s"
                .formatted(far.weights(), mixed(near.get(), far))),
        far.hasFresh() && engine.exists("SELECT 1 FROM " + all + " WHERE distribution IS NULL"),
        false,
        far.mayHoldOwn());
  }

  /**
   * For each distinct cell, its forms {@code v} with their {@code weight}, {@code chance} and
   * {@code is_seen}.
   */
  private Optional<String> candidates(String cells, List<String> context) {
    Engine engine = table.engine();
    Dialect dialect = engine.dialect();
    ColumnType type = table.columns().get(column).type();
    String own =
        Sql.list(Sql.map(Sql.concat(context, "distribution", "far", "x"), name -> "c." + name));
    String distinct = "(SELECT DISTINCT %s, stray FROM %s AS c) AS c".formatted(own, cells);
    String noChance = dialect.real("NULL");
    if (type.isText()) {
      return Optional.of(
          "SELECT %s, n.v, n.weight, %s AS chance, n.is_seen FROM %s JOIN (%s) AS n ON n.x = c.x"
              .formatted(
                  own, noChance, distinct, new NearTexts(engine, cells, donors).candidates()));
    }
    List<String> selects = new ArrayList<>();
    new NearNumbers(engine, type, cells, donors)
        .candidates()
        .ifPresent(
            forms ->
                selects.add(
                    "SELECT %s, n.v, n.weight, n.chance, n.v IN (SELECT v FROM %s) AS is_seen FROM %s JOIN (%s) AS n ON n.x = c.x"
                        .formatted(own, donors, distinct, forms)));
    if (table.strayText(column).isPresent()) {
      String number =
          new TextCells(false, null).parse(Rewrite.SHORT_NUMBER.of(dialect, "stray"), type);
      selects.add(
          "SELECT %s, %s AS v, %s AS weight, %s AS chance, FALSE AS is_seen FROM %s WHERE %2$s IS NOT NULL"
              .formatted(own, number, dialect.number(1), noChance, distinct));
    }
    return selects.isEmpty() ? Optional.empty() : Optional.of(Sql.unionAll(selects));
  }

  /**
   * Each near value's {@code share} among its cell's, and the {@code chance} that one of them is
   * true.
   */
  private String weighed(String passing) {
    Dialect dialect = table.engine().dialect();
    return """
    SELECT * FROM (
      SELECT distribution, far, x, v, weight / sum(weight) OVER cell AS share,
        least(%s, coalesce(max(chance) OVER cell, sum(weight) OVER cell / (sum(weight) OVER cell + %s))) AS chance
      FROM (SELECT distribution, far, x, v, max(weight) AS weight, max(chance) AS chance FROM (%s) AS passing WHERE weight > 0 GROUP BY distribution, far, x, v) AS forms
      WINDOW cell AS (PARTITION BY distribution)) AS weighed
    WHERE chance >= %s\
    """
        .formatted(dialect.number(SUREST), dialect.number(FAR), passing, dialect.number(FAINT));
  }

  /**
   * The far values are thinned to their quantiles, since each distinct cell gets a copy of them.
   */
  private String mixed(String near, TrueValues far) {
    Dialect dialect = table.engine().dialect();
    String thinned =
        """
        SELECT distribution, v, (floor(%1$s * so_far / total) - floor(%1$s * (so_far - weight) / total)) / %1$s AS share
        FROM (
          SELECT distribution, v, weight, %3$s AS total, %4$s AS so_far
          FROM %2$s WHERE distribution IN (SELECT far FROM %5$s)) AS summed\
        """
            .formatted(
                dialect.number(FAR_VALUES),
                far.weights(),
                dialect.real("sum(weight) OVER (PARTITION BY distribution)"),
                dialect.real(
                    "sum(weight) OVER (PARTITION BY distribution ORDER BY v ROWS UNBOUNDED"
                        + " PRECEDING)"),
                near);
    return """
    SELECT distribution, v, CAST(sum(weight) AS BIGINT) FROM (
      SELECT distribution, v, CAST(ceil(share * chance * %1$s) AS BIGINT) AS weight FROM %2$s
      UNION ALL
      SELECT c.distribution, t.v, CAST(ceil(t.share * (1 - c.chance) * %1$s) AS BIGINT)
      FROM (SELECT DISTINCT distribution, far, x, chance FROM %2$s) AS c
        JOIN (%3$s) AS t ON t.distribution = c.far AND t.share > 0 AND NOT %4$s) AS parts
    GROUP BY distribution, v\
    """
        .formatted(SCALE, near, thinned, dialect.agree("t.v", "c.x"));
  }
}
