package dev.sunstone.cliffs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sunstone.connector.Engine;
import dev.sunstone.support.Cli;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What a command asks of DuckDB, counted by replaying its trace.
 *
 * @param characters of all the statements together
 * @param scans of the source's tables
 * @param rows that all operators produced together
 * @param mostStored the rows of the largest scratch table
 */
record Work(Cli run, long statements, long characters, long scans, long rows, long mostStored) {
  private static final Pattern STATEMENT =
      Pattern.compile(
          "(?ms)^-- statement [^\\n]*$(.*?)(?=^-- (?:pass|statement|lower) |^warning: |\\z)");

  static Work of(Object... arguments) throws Exception {
    // With a limit, the statements take turns on one connection.
    Cli run = Cli.json(arguments, "--trace", "--threads", 2);
    assertThat(run.code()).as(run.out()).isZero();
    List<String> statements =
        STATEMENT.matcher(run.err()).results().map(found -> found.group(1).strip()).toList();
    long scans = 0;
    long rows = 0;
    long mostStored = 0;
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        if (!sql.matches("(?s)(CREATE TABLE \\S+ AS|SELECT|WITH) .*")) {
          statement.execute(sql);
          continue;
        }
        JsonNode profile =
            new ObjectMapper()
                .readTree(
                    Engine.all(
                            statement.executeQuery("EXPLAIN (ANALYZE, FORMAT JSON) " + sql),
                            row -> row.getString(2))
                        .get(0));
        scans +=
            profile.findValuesAsText("Table").stream()
                .filter(table -> table.contains("$source"))
                .count();
        rows += profile.findValues("intermediate_rows").stream().mapToLong(JsonNode::asLong).sum();
        if (sql.startsWith("CREATE")) {
          mostStored =
              Math.max(
                  mostStored,
                  Engine.all(
                          statement.executeQuery("SELECT count(*) FROM " + sql.split(" ")[2]),
                          row -> row.getLong(1))
                      .get(0));
        }
      }
    }
    assertThat(List.of(scans, rows)).as("the profile was understood").doesNotContain(0L);
    return new Work(
        run,
        statements.size(),
        statements.stream().mapToLong(String::length).sum(),
        scans,
        rows,
        mostStored);
  }
}
