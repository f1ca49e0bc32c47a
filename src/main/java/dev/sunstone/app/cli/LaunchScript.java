package dev.sunstone.app.cli;

import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** What {@code bin/sunstone} needs of the JVM that it runs as its child. */
public final class LaunchScript {
  /** The code by which the script is to hear of a failed gate, since a JVM that fails gives 1. */
  private static final String GATE_FAILED = "sunstone.gateFailed";

  private static final int POLL_MILLIS = 100;

  private LaunchScript() {}

  /** Ends this process once the script is gone, which cannot pass on a SIGKILL. */
  @SuppressWarnings("FutureReturnValueIgnored") // The watch lasts as long as the process.
  public static void follow() {
    if (System.getProperty(GATE_FAILED) == null) {
      return;
    }
    Optional<Long> script = parent();
    Executors.newSingleThreadScheduledExecutor()
        .scheduleWithFixedDelay(
            () -> {
              // A parent that cannot be read, as when no file can be opened, may still be there.
              if (script.isPresent()
                  && parent().filter(now -> !script.get().equals(now)).isPresent()) {
                Runtime.getRuntime().halt(ExitCode.FAILURE);
              }
            },
            POLL_MILLIS,
            POLL_MILLIS,
            TimeUnit.MILLISECONDS);
  }

  /** The code with which the process is to end, for that of its command. */
  public static int exitCode(int code) {
    return code == ExitCode.GATE_FAILED ? Integer.getInteger(GATE_FAILED, code) : code;
  }

  private static Optional<Long> parent() {
    return ProcessHandle.current().parent().map(ProcessHandle::pid);
  }
}
