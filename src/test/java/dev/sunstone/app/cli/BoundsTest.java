package dev.sunstone.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sunstone.cliffs.Shapes;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Launcher;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import java.util.Set;
import org.apache.calcite.util.Util;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Memory, threads and time have bounds that hold, and a killed run's files do not stay for good.
 */
@DisabledOnOs(OS.WINDOWS)
@Timeout(120)
class BoundsTest {
  /** DuckDB folds this constant while it plans, which takes hours and heeds no cancel. */
  private static final String ENDLESS_PLANNING =
      "SELECT id FROM t WHERE id < levenshtein(repeat('a', 3000000), repeat('b', 3000000))";

  @TempDir Path path;
  private File scratch;
  private Path product;
  private final List<Process> started = new ArrayList<>();

  @BeforeEach
  void write() throws IOException {
    scratch = Files.createDirectory(path.resolve("scratch")).toFile();
    product =
        new Folder(path).table("t", "id", "1").product("outputs: {p: {sql: SELECT id FROM t}}");
  }

  @AfterEach
  void stop() {
    started.forEach(Process::destroyForcibly);
  }

  @Test
  void theEngineGetsItsLimits() {
    Cli run =
        Cli.json(
            "rows",
            product,
            "--all",
            "--memory",
            "1.5G",
            "--threads",
            3,
            "--sql",
            "SELECT current_setting('memory_limit') AS memory, current_setting('threads') AS"
                + " threads");

    assertThat(run.tree().get(0).get("memory").asText()).isEqualTo("1.5 GiB");
    assertThat(run.tree().get(0).get("threads").asInt()).isEqualTo(3);
  }

  @Test
  void workThatOutgrowsTheMemorySpillsAndGivesTheSameCounts() {
    Object[] assess = {"assess", new Shapes(path).runningTotal(100_000), "--worlds", 16};

    assertThat(Cli.counts(Cli.json(assess, "--memory", "100m", "--threads", 1).port()))
        .containsExactly(Cli.counts(Cli.json(assess).port()));
  }

  @Test
  void workThatCannotSpillStopsWithOneLine() {
    Cli run =
        Cli.run(
            "assess",
            product,
            "--memory",
            "32m",
            "--sql",
            "SELECT len(list(n ORDER BY hash(n))) AS n FROM range(20000000) r(n)");

    assertThat(run.code()).isEqualTo(3);
    assertThat(run.err().lines().filter(line -> line.startsWith("error")))
        .singleElement()
        .asString()
        .contains("ran out of memory", "Raise --memory");
  }

  @ParameterizedTest
  @CsvSource({"--memory, 2", "--memory, 1m", "--memory, -1g", "--memory, lots", "--threads, 0"})
  void aBadLimitIsNamed(String option, String value) {
    Cli run = Cli.run("assess", product, option + "=" + value);

    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).startsWith("error: " + option);
  }

  @Test
  void aTimeoutStopsTheEnginesOwnPlanning() throws Exception {
    Process run = start("assess", product, "--sql", ENDLESS_PLANNING, "--timeout", "4s");

    assertThat(run.waitFor()).isEqualTo(3);
    assertThat(new String(run.getErrorStream().readAllBytes(), UTF_8))
        .contains("took longer than --timeout");
    assertThat(folders()).isEmpty();
  }

  @Test
  void aRunRemovesWhatAKilledOneLeftAndNothingOfALiveOne() throws Exception {
    Process live = endless();
    Set<String> ofLive = folders();
    endless().destroyForcibly().waitFor();
    assertThat(ofLive).hasSize(1);
    assertThat(folders()).hasSize(2);

    assertThat(start("assess", product).waitFor()).isZero();
    assertThat(folders()).isEqualTo(ofLive);

    live.toHandle().destroy();
    assertThat(live.waitFor()).isNotZero();
    assertThat(folders()).isEmpty();
  }

  @Test
  void suspectRowsNeedNotFitTheHeap() throws Exception {
    Path rows = path.resolve("rows.json");
    Process run =
        Launcher.of(
                List.of("-Xmx64m"),
                "rows",
                new Shapes(path).allSuspect(200_000),
                "--worlds",
                1,
                "--method",
                "worlds",
                "--format",
                "json",
                "--output",
                rows)
            .start();
    started.add(run);

    assertThat(run.waitFor()).isZero();
    assertThat(new ObjectMapper().readTree(rows.toFile()).size()).isEqualTo(200_000);
  }

  /** Gives a run once it has reached its port. */
  private Process endless() throws IOException {
    Process run = start("assess", product, "--sql", ENDLESS_PLANNING, "--trace");
    assertThat(new Scanner(run.getErrorStream(), UTF_8).findWithinHorizon("-- pass trim", 0))
        .isNotNull();
    return run;
  }

  private Process start(Object... arguments) throws IOException {
    started.add(Launcher.of(List.of("-Djava.io.tmpdir=" + scratch), arguments).start());
    return Util.last(started);
  }

  private Set<String> folders() {
    return Set.of(scratch.list((folder, name) -> name.startsWith("sunstone-")));
  }
}
