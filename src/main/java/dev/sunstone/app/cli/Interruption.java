package dev.sunstone.app.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sunstone.connector.Activity;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;

/** While it is open, Ctrl-C cancels the running statement and removes the run's scratch files. */
final class Interruption implements AutoCloseable {

  private static final Duration PAUSE = Duration.ofMillis(100);

  private static final Duration PATIENCE = Activity.GRACE.plusSeconds(1);

  private final CountDownLatch finished = new CountDownLatch(1);
  private final Activity activity;
  private final Thread hook = new Thread(this::stop, "sunstone-interrupt");

  Interruption(Activity activity) {
    this.activity = activity;
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** A driver may block on a cancel, so that has a thread of its own. */
  private void stop() {
    Thread canceller = Activity.threads("sunstone-cancel").newThread(this::cancelUntilFinished);
    canceller.start();
    Uninterruptibles.joinUninterruptibly(canceller, PATIENCE);
    activity.deleteFiles();
  }

  /** A statement that is just starting can miss a cancel. */
  private void cancelUntilFinished() {
    do {
      activity.cancel();
    } while (!Uninterruptibles.awaitUninterruptibly(finished, PAUSE));
  }

  @Override
  public void close() {
    finished.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException alreadyShuttingDown) {
      // The hook is running, and was waiting for this.
    }
  }
}
