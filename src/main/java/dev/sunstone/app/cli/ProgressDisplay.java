package dev.sunstone.app.cli;

import com.google.common.base.Stopwatch;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Progress;
import dev.sunstone.product.Product;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.apache.calcite.util.Pair;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Progress on standard error, once a run proves long: a bar on a terminal, and else lines. */
final class ProgressDisplay implements Progress, AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(3);
  private static final Duration BETWEEN_LINES = Duration.ofSeconds(30);
  private static final int STEPS = 100;
  private static final int WIDTH = 78;

  private final PrintWriter err;
  private final Timer timer = new Timer("sunstone-progress", true);
  private final Stopwatch elapsed = Stopwatch.createStarted();
  private @Nullable Pair<Product, Supplier<Assessment>> soFar;

  private @Nullable ProgressBar bar;
  private String step = "";
  private double done;
  private boolean closed;

  ProgressDisplay(PrintWriter err) {
    // Java 17 cannot tell whether standard error is a terminal, so the launcher does.
    this(err, Boolean.getBoolean("sunstone.terminal"), BETWEEN_LINES);
  }

  ProgressDisplay(PrintWriter err, boolean isTerminal, Duration betweenLines) {
    this.err = err;
    if (isTerminal) {
      timer.schedule(task(this::show), PATIENCE.toMillis());
    } else {
      timer.schedule(task(this::printLine), betweenLines.toMillis(), betweenLines.toMillis());
    }
  }

  @Override
  public synchronized void soFar(Product product, Supplier<Assessment> report) {
    soFar = Pair.of(product, report);
  }

  /** Gives {@code use} the report of the ports that are done, once the product is known. */
  synchronized void withReportSoFar(BiConsumer<Product, Assessment> use) {
    if (soFar != null) {
      use.accept(soFar.left, soFar.right.get());
    }
  }

  @Override
  public synchronized void at(String newStep, double newDone) {
    step = newStep;
    done = newDone;
    if (bar != null) {
      bar.stepTo(Math.round(done * STEPS))
          .setExtraMessage(StringUtils.abbreviateMiddle(step, "...", 36));
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.cancel();

    if (bar != null) {
      bar.close();
      draw(" ".repeat(WIDTH) + "\r");
    }
  }

  private synchronized void show() {
    if (!closed) {
      bar =
          new ProgressBarBuilder()
              .setInitialMax(STEPS)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(250)
              .continuousUpdate()
              .hideEta()
              .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
              .build();
      at(step, done);
    }
  }

  private synchronized void printLine() {
    if (!closed) {
      err.println(
          "progress: %d%% after %d s, at %s"
              .formatted((int) (done * 100), elapsed.elapsed().toSeconds(), step));
      err.flush();
    }
  }

  private static TimerTask task(Runnable work) {
    return new TimerTask() {
      @Override
      public void run() {
        work.run();
      }
    };
  }

  private void draw(String line) {
    err.print("\r" + line);
    err.flush();
  }
}
