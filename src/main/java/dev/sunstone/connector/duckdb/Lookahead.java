package dev.sunstone.connector.duckdb;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sunstone.connector.Activity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.util.Util;

/**
 * Runs statements ahead of their turn, on connections of its own. One statement seldom keeps every
 * core busy, and none runs while Calcite plans. All connections share a catalogue, so whoever
 * changes a view or a setting must {@link #finish} first.
 */
final class Lookahead implements AutoCloseable {
  static final int LANES = 2;

  private final DuckDbSession original;
  private final List<DuckDbSession> sessions = new ArrayList<>();
  private final BlockingQueue<DuckDbSession> idle = new LinkedBlockingQueue<>();
  private final List<Future<?>> started = new ArrayList<>();
  private final ExecutorService threads =
      Executors.newFixedThreadPool(LANES, Activity.threads("sunstone-lookahead"));

  Lookahead(DuckDbSession original) {
    this.original = original;
  }

  /**
   * Starts work once one of so many connections is free. The result is empty if it failed, and it
   * is then to be done again in its turn.
   */
  <T> Supplier<Optional<T>> start(int lanes, Function<DuckDbSession, T> work) {
    while (sessions.size() < lanes) {
      Optional<DuckDbSession> another = original.duplicate();
      if (another.isEmpty()) {
        return Optional::empty;
      }
      sessions.add(another.get());
      idle.add(Util.last(sessions));
    }
    Future<T> result =
        threads.submit(
            () -> {
              DuckDbSession session = idle.take();
              try {
                return work.apply(session);
              } finally {
                idle.add(session);
              }
            });
    started.add(result);
    return () -> outcome(result);
  }

  void finish() {
    started.forEach(Lookahead::outcome);
    started.clear();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    do {
      sessions.forEach(DuckDbSession::cancel);
    } while (!Uninterruptibles.awaitTerminationUninterruptibly(threads, Duration.ofMillis(20)));
    sessions.forEach(DuckDbSession::close);
  }

  private static <T> Optional<T> outcome(Future<T> result) {
    try {
      return Optional.ofNullable(Uninterruptibles.getUninterruptibly(result));
    } catch (ExecutionException failed) {
      return Optional.empty();
    }
  }
}
