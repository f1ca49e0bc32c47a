package dev.sunstone.app.cli;

import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Gates;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Product;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the commands that assess a product share: a time limit, and progress. */
abstract class AssessingCommand extends WritingCommand {
  @Mixin private Timeout timeout = new Timeout();

  @Option(
      names = "--strict",
      description = "Exits with 1 on any warning that makes a number doubtful.")
  private boolean strict;

  final boolean isStrict() {
    return strict;
  }

  /** Says so if a warning fails {@code --strict}, and gives the exit code for that. */
  final int doubts() {
    Optional<String> breach = new Gates(null, strict).ofWarnings(warnings().list());
    breach.ifPresent(err()::println);
    return breach.isPresent() ? ExitCode.GATE_FAILED : ExitCode.DONE;
  }

  final <T> T assessing(Activity activity, Function<Assessor, T> work) {
    ProgressDisplay progress = new ProgressDisplay(err());
    try (progress) {
      return timeout.run(activity, () -> work.apply(new Assessor(activity, warnings(), progress)));
    } catch (CancellationException | Problem stop) {
      if (activity.isCancelled()) {
        progress.withReportSoFar(this::reportStopped);
      }
      throw stop;
    }
  }

  /** Takes the ports that were done when the run was stopped. The others have an error. */
  void reportStopped(Product product, Assessment soFar) {}

  /** Reports the ports that failed, and gives the exit code for them. */
  final int failures(Assessment result) {
    int code = ExitCode.DONE;
    for (PortResult port : result.ports()) {
      if (port.error() != null) {
        code =
            Math.max(
                code, fail("port " + port.name() + ": " + port.error().getMessage(), port.error()));
      }
    }
    return code;
  }
}
