package dev.sunstone.property;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Searches random databases for a counterexample to each property that {@code verify} proves. It
 * verifies on empty tables, where the data refutes nothing, and searches with plain JDBC.
 */
class ProofsAreSoundTest {
  private static final int PORTS = 100;
  private static final int DATABASES = 25;

  @TempDir Path path;

  /** An even seed gives one table a collation, so the first two cover both kinds. */
  static LongStream seeds() {
    return RandomProduct.seeds(200, PORTS);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void nothingProvedHasACounterexample(long seed) throws Exception {
    Dice dice = new Dice(seed);
    String url = "jdbc:duckdb:" + path.resolve("data.duckdb");
    String columns = "(id INTEGER, k BIGINT, a INTEGER, b DOUBLE, d DECIMAL(4, 1), s VARCHAR";
    Folder.execute(
        url,
        "CREATE TABLE r " + columns + ")",
        "CREATE TABLE t " + columns + (seed % 2 == 0 ? " COLLATE NOCASE)" : ")"));
    Map<String, Object> ports = new LinkedHashMap<>();
    List<String> searches = new ArrayList<>();
    for (int i = 0; i < PORTS; i++) {
      String port = new TwinQueries(seed * PORTS + i, 1).query();
      String shown = dice.pick("k, a, b, s", "k, s", "a", "s", "k");
      String query =
          "SELECT " + shown + " FROM (" + new TwinQueries(seed * PORTS + i, 2).query() + ") q";
      String key = dice.pick("k", "k", "k, a", "k, b", "s", "k, a, b, s");
      ports.put(
          "p" + i,
          Map.of(
              "sql",
              port,
              "properties",
              List.of(Map.of("contains", query), Map.of("unique", key.split(", ")))));
      searches.add(query + " EXCEPT SELECT " + shown + " FROM (" + port + ")");
      searches.add("SELECT 1 FROM (" + port + ") GROUP BY " + key + " HAVING count(*) > 1");
    }
    Map<String, Object> keyed = Map.of("key", List.of("id"));
    Path product =
        new Folder(path)
            .write(
                "product.json",
                new ObjectMapper()
                    .writeValueAsString(
                        Map.of(
                            "source",
                            url,
                            "inputs",
                            Map.of("r", keyed, "t", keyed),
                            "outputs",
                            ports)));

    List<String> verdicts =
        Cli.json("verify", product).tree().get("properties").findValuesAsText("verdict");

    List<String> proved =
        IntStream.range(0, searches.size())
            .filter(i -> verdicts.get(i).equals("proved"))
            .mapToObj(searches::get)
            .toList();
    List<String> unproved =
        IntStream.range(0, searches.size())
            .filter(i -> verdicts.get(i).equals("holds"))
            .mapToObj(searches::get)
            .limit(20)
            .toList();
    assertThat(proved).hasSizeGreaterThan(PORTS / 4);
    assertThat(refuted(url, proved, dice)).isEmpty();
    assertThat(refuted(url, unproved, dice))
        .as("the search can find counterexamples")
        .hasSizeGreaterThan(4);
  }

  private static Set<String> refuted(String url, List<String> searches, Dice dice)
      throws SQLException {
    Set<String> refuted = new LinkedHashSet<>();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("SET threads = 1; BEGIN");
      for (int database = 0; database < DATABASES; database++) {
        for (String table : List.of("r", "t")) {
          statement.execute("DELETE FROM " + table);
          int rows = dice.pick(1, 2, 4, 8, 8);
          for (int id = 0; id < rows; id++) {
            statement.execute(
                "INSERT INTO %s VALUES (%d, %s, %s, CAST(%s AS DOUBLE), %s, %s)"
                    .formatted(
                        table,
                        id,
                        dice.pick(0, 1, 1, 2, 3, null),
                        dice.pick(0, 1, 2, 2, 3, null),
                        dice.pick("'0.0'", "'-0.0'", "1", "1.5", "2", "'NaN'", null),
                        dice.pick(1.0, 1.5, 3.0, null),
                        dice.pick("'x'", "'X'", "'y'", "'1'", null)));
          }
        }
        for (String search : searches) {
          try (ResultSet found = statement.executeQuery(search)) {
            if (found.next()) {
              refuted.add(search);
            }
          }
        }
      }
    }
    return refuted;
  }
}
