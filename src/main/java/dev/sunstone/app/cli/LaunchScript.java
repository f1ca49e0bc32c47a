package dev.sunstone.app.cli;

import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** What {@code bin/sunstone} needs of the JVM that it runs as its child. */
public final class LaunchScript {
  /** Names the exit code for a failed gate. The script could not tell 1 from a JVM's failure. */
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
    Runnable watch =
        () -> {
          // A parent that cannot be read, as when no file can be opened, may still be there.
          Optional<Long> now = parent();
          if (script.isPresent() && now.isPresent() && !now.equals(script)) {
            Runtime.getRuntime().halt(ExitCode.FAILURE);
          }
        };
    Executors.newSingleThreadScheduledExecutor()
        .scheduleWithFixedDelay(watch, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** The code with which the process is to end, for that of its command. */
  public static int exitCode(int code) {
    return code == ExitCode.GATE_FAILED ? Integer.getInteger(GATE_FAILED, code) : code;
  }

  private static Optional<Long> parent() {
    return ProcessHandle.current().parent().map(ProcessHandle::pid);
  }
}
