package dev.sunstone.app.cli;

import dev.sunstone.analysis.assess.Progress;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A progress bar on standard error. It appears only on a terminal, and only once a run proves long.
 */
final class TerminalProgress implements Progress, AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(3);
  private static final int STEPS = 100;
  private static final int WIDTH = 78;

  private final PrintWriter err;

  private @Nullable ProgressBar bar;
  private String step = "";
  private double done;
  private boolean closed;

  TerminalProgress(PrintWriter err) {
    this.err = err;
    // Java 17 cannot tell whether standard error is a terminal, so the launcher does.
    if (Boolean.getBoolean("sunstone.terminal")) {
      CompletableFuture.delayedExecutor(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
          .execute(this::show);
    }
  }

  @Override
  public synchronized void at(String newStep, double newDone) {
    step = newStep;
    done = newDone;
    if (bar != null) {
      bar.stepTo(Math.round(done * STEPS)).setExtraMessage(StringUtils.abbreviate(step, 24));
    }
  }

  @Override
  public synchronized void close() {
    closed = true;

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

  private void draw(String line) {
    err.print("\r" + line);
    err.flush();
  }
}
