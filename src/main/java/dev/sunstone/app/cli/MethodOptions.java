package dev.sunstone.app.cli;

import dev.sunstone.analysis.assess.Method;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.problem.Place;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to estimate. */
final class MethodOptions {

  @Option(
      names = "--method",
      paramLabel = "METHOD",
      description = "auto (the default), split, worlds or rerun.")
  private Method method = Method.AUTO;

  @Option(
      names = "--worlds",
      paramLabel = "N",
      description =
          "The repairs to draw. Default: 16, or 62 when fewer than 10,000 cells are flagged.")
  private @Nullable Integer worlds;

  @Option(names = "--seed", paramLabel = "N", description = "Chooses the repairs. Default: 1.")
  private long seed = Settings.DEFAULT_SEED;

  Settings settings() {
    Settings settings = new Settings(method, OptionalInt.empty(), seed);
    return worlds == null ? settings : settings.withWorlds(worlds, Place.option("--worlds"));
  }
}
