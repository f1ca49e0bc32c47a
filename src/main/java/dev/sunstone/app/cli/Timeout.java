package dev.sunstone.app.cli;

import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Deadline;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Durations;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that limits a run's time. */
final class Timeout {
  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "Stops a run that takes longer, as in 90s, 10m or 2h.")
  private @Nullable String timeout;

  static Duration parse(String time) {
    return Durations.positive(Text.option("--timeout", time));
  }

  /** Zero stands for no limit. */
  Duration limit() {
    return timeout == null ? Duration.ZERO : parse(timeout);
  }

  <T> T run(Activity activity, Supplier<T> work) {
    Deadline deadline = new Deadline(limit(), () -> false, activity);
    try (deadline) {
      return activity.abandonable(work);
    } catch (CancellationException e) {
      if (deadline.hasPassed()) {
        String advice = ". Raise it, or narrow the run with --port or an input's `where`.";
        throw Problem.source("the run took longer than --timeout " + timeout + advice, e);
      }
      throw e;
    }
  }
}
