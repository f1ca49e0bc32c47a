package dev.sunstone.app.cli;

import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.connector.Activity;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;

/** What the commands that assess a product share: a time limit, and progress on a terminal. */
abstract class AssessingCommand extends WritingCommand {
  @Mixin private Timeout timeout = new Timeout();

  final <T> T assessing(Activity activity, Function<Assessor, T> work) {
    try (TerminalProgress progress = new TerminalProgress(err())) {
      return timeout.run(activity, () -> work.apply(new Assessor(activity, warnings(), progress)));
    }
  }

  /** Reports the ports that failed, and gives the exit code for them. */
  final int failures(Assessment result) {
    return result.ports().stream()
        .flatMapToInt(
            port ->
                Stream.ofNullable(port.error())
                    .mapToInt(
                        error -> fail("port " + port.name() + ": " + error.getMessage(), error)))
        .max()
        .orElse(ExitCode.DONE);
  }
}
