package dev.sunstone.app.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Launcher;
import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a looping monitor, which spends its time refreshing, assessing and recording, at random
 * moments. Each kill costs a start of the JVM, so {@code -Dkills=50} is for a longer run.
 */
@DisabledOnOs(OS.WINDOWS)
class KillTest {
  private static final int KILLS = Integer.getInteger("kills", 5);

  @TempDir Path path;

  @Test
  void noRecordedRunIsLostAndNoCopyIsHalfAdvanced() throws Exception {
    String source = "jdbc:sqlite:" + path.resolve("source.db");
    Folder.execute(
        source,
        "PRAGMA journal_mode = WAL",
        "CREATE TABLE a (id INTEGER PRIMARY KEY, step INTEGER)",
        "CREATE TABLE b (id INTEGER PRIMARY KEY, step INTEGER)",
        "CREATE TABLE c (id INTEGER PRIMARY KEY, step INTEGER)",
        "CREATE TABLE log (place INTEGER PRIMARY KEY, id INTEGER)");
    Path product =
        new Folder(path)
            .write(
                "product.yaml",
                """
                name: steps
                source: %s
                inputs: {a: {checks: [{type: fullness, column: step}]}}
                outputs: {p: {sql: SELECT max(step) AS step FROM a}}
                monitor: {custom: {even: {sql: "SELECT coalesce(max(step), 0) %% 2 FROM a", equals: 0}}}
                stage: {file: copy.duckdb, tables: {a: {timestamp: step}, b: {log: log, position: place}, c: {}}}
                """
                    .formatted(source));
    AtomicBoolean done = new AtomicBoolean();
    FutureTask<Integer> writer = new FutureTask<>(() -> write(source, done));
    new Thread(writer).start();
    Random random = new Random(1);
    Set<Long> announced = new HashSet<>();
    Set<String> steps = new HashSet<>();
    try {
      for (int kill = 0; kill < KILLS; kill++) {
        announced.addAll(runAndKill(product, random.nextInt(700)));
        assertThat(
                Cli.json("history", product, "--history", path.resolve("history.db"))
                    .tree()
                    .get("runs")
                    .findValues("run"))
            .extracting(JsonNode::asLong)
            .containsAll(announced);
        // Read as Sunstone does, which leaves the log of the killed process for the next one to
        // recover.
        JsonNode sums =
            Cli.json(
                    "rows",
                    product,
                    "--source",
                    "jdbc:duckdb:" + path.resolve("copy.duckdb"),
                    "--all",
                    "--sql",
                    "SELECT sum(step) AS n FROM a UNION SELECT sum(step) FROM b UNION SELECT"
                        + " sum(step) FROM c")
                .tree();
        assertThat(sums).as("the tables' sums after kill %d", kill).hasSize(1);
        steps.add(sums.get(0).get("n").asText());
      }
    } finally {
      done.set(true);
    }
    assertThat(writer.get()).isPositive();
    assertThat(steps).hasSize(KILLS);
  }

  /** The runs that the monitor said it had recorded. */
  private List<Long> runAndKill(Path product, int millis) throws Exception {
    File scratch = Files.createDirectories(path.resolve("scratch")).toFile();
    Process monitor =
        Launcher.of(
                List.of(
                    "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djava.io.tmpdir=" + scratch),
                "monitor",
                product,
                "--history",
                path.resolve("history.db"),
                "--every",
                "0.01s")
            .redirectErrorStream(true)
            .start();
    try (BufferedReader output =
        new BufferedReader(new InputStreamReader(monitor.getInputStream(), UTF_8))) {
      String first = output.readLine();
      assertThat(first).startsWith("Run ");
      Thread.sleep(millis);
      monitor.toHandle().destroyForcibly();
      List<String> lines = Stream.concat(Stream.of(first), output.lines()).toList();
      assertThat(lines).noneMatch(line -> line.matches("(error|warning): .*"));
      return lines.stream()
          .filter(line -> line.matches("Run \\d+ at.*"))
          .map(line -> Long.valueOf(line.split(" ")[1]))
          .toList();
    } finally {
      monitor.destroyForcibly().waitFor();
      FileUtils.deleteDirectory(scratch);
    }
  }

  /** Each transaction makes the same change in all three tables. */
  private static int write(String source, AtomicBoolean done) throws Exception {
    try (Connection connection = DriverManager.getConnection(source);
        Statement statement = connection.createStatement()) {
      int step = 1;
      for (; !done.get(); step++) {
        statement.executeUpdate(
            "BEGIN; %s; INSERT INTO log (id) VALUES (%d); COMMIT"
                .formatted(
                    Stream.of("a", "b", "c")
                        .map(table -> "REPLACE INTO " + table + " VALUES (%1$d, %2$d)")
                        .collect(joining("; "))
                        .formatted(step % 500, step),
                    step % 500));
        Thread.sleep(20);
      }
      return step;
    }
  }
}
