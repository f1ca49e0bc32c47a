package dev.sunstone.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Doubles;
import dev.sunstone.support.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Starts {@code bin/sunstone} as a user does, in a new process. */
final class Command {
  private static final Path HOME = Path.of(System.getProperty("benchmark.home", "."));
  static final Path DEMO = HOME.resolve("models/shop/product.yaml");

  private Command() {}

  /** A refusal is quick, and must not pass for a good time. */
  static Cli run(Object... arguments) throws IOException, InterruptedException {
    return run(Map.of(), arguments);
  }

  static Cli run(Map<String, String> environment, Object... arguments)
      throws IOException, InterruptedException {
    return launch(HOME.resolve("bin/sunstone"), environment, arguments);
  }

  static Cli launch(Path launcher, Map<String, String> environment, Object... arguments)
      throws IOException, InterruptedException {
    Path out = Files.createDirectories(Benchmark.FOLDER).resolve("out");
    Path err = Benchmark.FOLDER.resolve("err");
    ProcessBuilder process =
        new ProcessBuilder(Cli.words(new Object[] {launcher, arguments}).toList());
    process.environment().putAll(environment);
    int code = process.redirectOutput(out.toFile()).redirectError(err.toFile()).start().waitFor();
    return Benchmark.succeeded(new Cli(code, Files.readString(out), Files.readString(err)));
  }

  /** The most resident memory of the process, as GNU time reports it. */
  static long peakMegabytes(Object... arguments) throws IOException, InterruptedException {
    Cli run =
        launch(
            Path.of("/usr/bin/time"),
            Map.of(),
            "-f",
            "%M",
            HOME.resolve("bin/sunstone"),
            arguments);
    return Long.parseLong(Iterables.getLast(run.err().lines().toList())) >> 10;
  }

  /** The counts of each port, which must have a tracked plan. */
  static List<List<Double>> counts(Object... arguments) throws IOException, InterruptedException {
    Collection<JsonNode> ports = run("assess", arguments, "--format", "json").ports().values();
    assertThat(ports).noneMatch(port -> port.get("method").asText().equals("rerun"));
    return ports.stream().map(port -> Doubles.asList(Cli.counts(port))).toList();
  }
}
