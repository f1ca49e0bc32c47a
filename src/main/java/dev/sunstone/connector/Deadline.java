package dev.sunstone.connector;

import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.BooleanSupplier;

/** While it is open, cancels a run that takes too long, or that nobody waits for any more. */
public final class Deadline implements AutoCloseable {
  /** A statement that is just starting can miss a cancel, so it is repeated. */
  private static final long REPEAT_MILLIS = 100;

  private final Timer timer = new Timer("sunstone-timeout", true);
  private volatile boolean passed;

  /** Takes a limit of zero for none. */
  public Deadline(Duration limit, BooleanSupplier isAbandoned, Activity activity) {
    long start = System.nanoTime();
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            passed = !limit.isZero() && System.nanoTime() - start >= limit.toNanos();
            if (passed || isAbandoned.getAsBoolean()) {
              activity.cancel();
            }
          }
        },
        REPEAT_MILLIS,
        REPEAT_MILLIS);
  }

  public boolean hasPassed() {
    return passed;
  }

  @Override
  public void close() {
    timer.cancel();
  }
}
