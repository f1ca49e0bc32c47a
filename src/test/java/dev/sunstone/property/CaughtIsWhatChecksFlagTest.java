package dev.sunstone.property;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.math.StatsAccumulator;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each row of a random table is really damaged in turn, and plain SQL looks for new flags. */
class CaughtIsWhatChecksFlagTest {
  private static final int CASES = Integer.getInteger("cases", 36);
  private static final String SUMS = "SELECT g, sum(a) AS total FROM t GROUP BY g";
  private static final String JOINED = "SELECT t.rid, t.k, t.a FROM t JOIN u ON u.k = t.k";

  @TempDir Path path;

  /**
   * A check, and SQL with a row for each flag that it raises.
   *
   * @param on the input or the port that has it
   */
  private record Case(String on, String check, String flags) {}

  private static List<Case> checks(Dice dice) {
    String scope = dice.pick("g >= 0", "g < 2", "s = 'x'");
    String where = ", where: \"" + scope + "\"";
    String rows = "SELECT DISTINCT rid FROM t WHERE " + scope + " AND ";
    String each = "SELECT g, unnest(range(CAST(%s AS BIGINT))) FROM (%s)";
    String counts = "SELECT g, count(*) AS n FROM t WHERE " + scope + " GROUP BY g";
    int least = 1 + dice.below(4);
    return List.of(
        new Case("t", "type: fullness, column: a" + where, rows + "a IS NULL"),
        new Case("t", "type: domain, column: a, max: 6" + where, rows + "a > 6"),
        new Case(
            "t", "type: consistency, column: a, condition: a < k + 4" + where, rows + "a >= k + 4"),
        new Case(
            "t",
            "type: consistency, column: a, condition: a <= (SELECT 2 * min(a) + 3 FROM t)" + where,
            rows + "a > (SELECT 2 * min(a) + 3 FROM t)"),
        new Case("t", "type: spurious, where: a > 8", "SELECT DISTINCT rid FROM t WHERE a > 8"),
        new Case(
            "t",
            "type: reference, column: k, to: u.k" + where,
            rows + "k IS NOT NULL AND NOT EXISTS (FROM u WHERE u.k = t.k)"),
        new Case(
            "u",
            "type: reference, column: k, to: t.k, fault: parent, where: w = 1",
            "SELECT rid FROM u WHERE w = 1 AND NOT EXISTS (FROM t WHERE u.k = t.k)"),
        new Case(
            "t",
            "type: unique, by: [k]" + where,
            each.formatted(
                "n - 1",
                "SELECT k AS g, count(*) AS n FROM t WHERE k IS NOT NULL AND "
                    + scope
                    + " GROUP BY k")),
        new Case(
            "t",
            "type: dependency, column: s, determinedBy: [g]",
            each.formatted(
                "n",
                "SELECT g, sum(n) - max(n) AS n FROM (SELECT g, count(s) AS n FROM t WHERE g IS NOT"
                    + " NULL GROUP BY g, s) GROUP BY g")),
        new Case(
            "t",
            "type: missing, by: [g], expected: " + least + where,
            each.formatted(least + " - n", counts)),
        new Case(
            "t",
            "type: missing, by: [g], expected: \"SELECT w AS g, count(*) FROM u GROUP BY w\"",
            each.formatted(
                "n",
                "SELECT w AS g, count(*) - (SELECT count(*) FROM t WHERE g = w) AS n FROM u GROUP"
                    + " BY w")),
        new Case(
            "sums",
            "type: domain, column: total, min: 6, max: 16",
            "SELECT g FROM (" + SUMS + ") WHERE total NOT BETWEEN 6 AND 16"),
        new Case(
            "joined",
            "type: fullness, column: a",
            "SELECT DISTINCT rid FROM (" + JOINED + ") WHERE a IS NULL"),
        new Case(
            "joined",
            "type: unique, by: [rid]",
            each.formatted(
                "n - 1", "SELECT rid AS g, count(*) AS n FROM (" + JOINED + ") GROUP BY rid")));
  }

  @Test
  void caughtIsTheShareOfTheStrikesThatRaiseAFlag() throws SQLException {
    Multiset<Integer> partlyCaught = HashMultiset.create();
    int compared = 0;
    for (int seed = 0; seed < CASES; seed++) {
      Dice dice = new Dice(seed);
      List<Case> all = checks(dice);
      Case own = all.get(seed % all.size());
      Path product = write(dice, own);
      try (Connection plain = DriverManager.getConnection("jdbc:duckdb:");
          Statement sql = plain.createStatement()) {
        for (String table : List.of("t", "u")) {
          sql.execute(
              "CREATE TABLE %s AS FROM %s"
                  .formatted(table, Sql.string(path.resolve("data/" + table + ".csv").toString())));
        }
        // At this rate, no two strikes meet.
        Object[] errors = {
          "--error",
          "null",
          "--error",
          "swap",
          "--error",
          "scale:2",
          "--error",
          "duplicate",
          "--error",
          "drop"
        };
        Cli run =
            Cli.json("whatif", product, "--input", "t", "--rate", "0.0001%", "--worlds", 1, errors);
        for (JsonNode trial : run.tree().get("trials")) {
          Optional<Double> truth =
              reallyCaught(sql, own, trial.get("column").asText(""), trial.get("error").asText());
          if (truth.isPresent()) {
            assertThat(trial.get("caught").asDouble())
                .as("seed %d, %s, %s", seed, own, trial)
                .isCloseTo(truth.get(), within(1e-9));
            compared++;
            partlyCaught.add(seed % all.size(), truth.get() > 0 ? 1 : 0);
          }
        }
      }
    }

    assertThat(compared).isGreaterThan(9 * CASES);
    assertThat(partlyCaught.elementSet()).hasSameSizeAs(checks(new Dice(0)));
  }

  private Path write(Dice dice, Case own) {
    List<String> rows = new ArrayList<>(List.of("rid,k,g,a,s"));
    List<String> others = new ArrayList<>(List.of("rid,k,w"));
    for (int id = 0; id < 10; id++) {
      rows.add(
          Joiner.on(',')
              .join(
                  id,
                  dice.below(9),
                  id % 3,
                  id > 0 && dice.oneIn(9) ? "" : 1 + dice.below(6),
                  id % 3 == 0 || dice.oneIn(9) ? "x" : "y"));
      others.add(Joiner.on(',').join(id, dice.oneIn(6) ? dice.below(9) : id, dice.below(3)));
    }
    UnaryOperator<String> checks =
        on -> on.equals(own.on) ? "checks: [{" + own.check + "}]" : "checks: []";
    return new Folder(path)
        .table("t", rows.toArray(String[]::new))
        .table("u", others.toArray(String[]::new))
        .product(
            """
            inputs: {t: {key: [rid], %s}, u: {key: [rid], %s}}
            outputs:
              all: {sql: SELECT * FROM t}
              sums: {sql: "%s", %s}
              joined: {sql: "%s", key: [rid], %s}
            """
                .formatted(
                    checks.apply("t"),
                    checks.apply("u"),
                    SUMS,
                    checks.apply("sums"),
                    JOINED,
                    checks.apply("joined")));
  }

  /** Nothing where the strike is a draw, or changes the name by which the flags know a row. */
  private static Optional<Double> reallyCaught(Statement sql, Case own, String column, String error)
      throws SQLException {
    Multiset<String> today = flags(sql, own);
    if (column.equals("rid")
        || (error.equals("swap") && !(column.equals("s") && today.isEmpty()))) {
      return Optional.empty();
    }
    String strike =
        switch (error) {
          case "drop" -> "DELETE FROM t WHERE TRUE";
          case "duplicate" -> "INSERT INTO t FROM t WHERE TRUE";
          case "swap" -> "UPDATE t SET s = if(s = 'x', 'y', 'x') WHERE TRUE";
          case "null" -> "UPDATE t SET %s = NULL WHERE %1$s IS NOT NULL".formatted(column);
          default -> "UPDATE t SET %s = 2 * %1$s WHERE %1$s <> 0".formatted(column);
        };
    StatsAccumulator caught = new StatsAccumulator();
    for (int id = 0; id < 10; id++) {
      sql.execute("BEGIN");
      if (sql.executeUpdate(strike + " AND rid = " + id) > 0) {
        caught.add(Multisets.difference(flags(sql, own), today).isEmpty() ? 0 : 1);
      }
      sql.execute("ROLLBACK");
    }
    return Optional.of(caught.mean());
  }

  private static Multiset<String> flags(Statement sql, Case own) throws SQLException {
    return HashMultiset.create(
        Engine.all(sql.executeQuery(own.flags), row -> String.valueOf(row.getString(1))));
  }
}
