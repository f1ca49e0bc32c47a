package dev.sunstone.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sunstone.product.ProductReader;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Launcher;
import java.io.BufferedReader;
import java.io.PipedReader;
import java.io.PipedWriter;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Scanner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a long run says on the way, and what it reports when it is stopped. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(120)
class StoppedRunTest {
  @TempDir Path path;

  private Path product() {
    return new Folder(path)
        .table("t", "id,n", "1,", "2,3", "3,4")
        .product(
            """
            inputs: {t: {key: [id], checks: [{type: fullness, column: n}]}}
            outputs:
              quick: {sql: SELECT * FROM t}
              endless: {sql: "SELECT sum(hash(n)) FROM range(1000000000000000) r(n)"}
              last: {sql: SELECT id FROM t}
            """);
  }

  private static void assertPartial(JsonNode report) {
    assertThat(report.get("quality").isNull()).isTrue();
    assertThat(report.get("warnings").findValuesAsText("code")).contains("run-stopped");
    assertThat(Cli.counts(report.at("/ports/0"))).containsExactly(2, 1, 0, 0);
    assertThat(report.findValuesAsText("error"))
        .hasSize(2)
        .allMatch(error -> error.contains("not assessed"));
  }

  @Test
  void aTimeoutReportsThePortsThatAreDoneAndPassesNoGate() {
    Cli run = Cli.json("assess", product(), "--timeout", "15s", "--fail-under", 0);

    assertThat(run.code()).isEqualTo(3);
    assertThat(run.err()).contains("took longer than --timeout");
    assertPartial(run.tree());
  }

  @ParameterizedTest
  @ValueSource(strings = {"assess", "blame"})
  void aRunThatIsStoppedInItsChecksReplacesAnEarlierReport(String command) throws Exception {
    Path report = new Folder(path).write("report.txt", "all is well");
    Path product =
        new Folder(path)
            .table("t", "id,n", "1,2")
            .product(
                """
                inputs:
                  t: {checks: [{type: consistency, column: n, condition: "n < (SELECT sum(hash(i)) FROM range(1000000000000000) r(i))"}]}
                outputs: {only: {sql: SELECT * FROM t}}
                """);
    Cli run =
        Cli.run(command, product, "--timeout", "5s", "--output", report, "--format", "markdown");

    assertThat(run.code()).isEqualTo(3);
    assertThat(Files.readString(report))
        .contains("no quality, because the run was stopped")
        .doesNotContain("No check flags");
    assertThat(run.err()).contains("before port only was done", "ranks no checks");
  }

  @Test
  void soDoesASignal() throws Exception {
    Process run =
        Launcher.of(List.of("-Dsunstone.terminal=true"), "assess", product(), "--format", "json")
            .start();
    try {
      assertThat(
              new Scanner(run.getErrorStream(), UTF_8)
                  .findWithinHorizon("endless, 1 more to go", 0))
          .isNotNull();
      run.toHandle().destroy();

      assertPartial(new ObjectMapper().readTree(run.getInputStream()));
      assertThat(run.waitFor()).isNotZero();
    } finally {
      run.destroyForcibly();
    }
  }

  @Test
  void withoutATerminalProgressComesAsLines() throws Exception {
    PipedReader err = new PipedReader();
    try (ProgressDisplay progress =
        new ProgressDisplay(new PrintWriter(new PipedWriter(err)), false, Duration.ofMillis(50))) {
      progress.atPort(ProductReader.read(product()), 1, 0);

      assertThat(new BufferedReader(err).lines().filter(line -> line.contains("endless")).limit(2))
          .allMatch(line -> line.matches("progress: 50% after \\d+ s, at endless, 1 more to go"))
          .hasSize(2);
    }
  }
}
