package dev.sunstone.connector;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sunstone.problem.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a run has open and is executing, so that another thread can stop it and clean up. */
public final class Activity {
  /** How long cancelled work has to end by itself. */
  public static final Duration GRACE = Duration.ofMillis(800);

  private static final Duration POLL = Duration.ofMillis(100);

  /** Calcite and DuckDB both recurse once for each level of a query. */
  private static final long STACK_BYTES = 256 << 20;

  private final Set<Statement> running = ConcurrentHashMap.newKeySet();
  private final Set<Runnable> stoppers = ConcurrentHashMap.newKeySet();
  private final Map<Path, ScratchFolder> folders = new ConcurrentHashMap<>();
  private final Limits limits;
  private final @Nullable Consumer<String> trace;
  private volatile boolean cancelled;

  public Activity() {
    this(null, Limits.NONE);
  }

  /** Takes what is to hear of each pass of the planner and each statement. */
  public Activity(@Nullable Consumer<String> trace, Limits limits) {
    this.trace = trace;
    this.limits = limits;
  }

  /** Makes threads that do not keep the process alive. */
  public static ThreadFactory threads(String name) {
    return work -> {
      Thread thread = new Thread(null, work, name, STACK_BYTES);
      thread.setDaemon(true);
      return thread;
    };
  }

  public Limits limits() {
    return limits;
  }

  /** One with the same trace and limits, which is cancelled on its own. */
  public Activity another() {
    return new Activity(trace, limits);
  }

  /**
   * Does work on a thread of its own, which is left behind if it has not ended soon after a cancel.
   * Neither Calcite nor DuckDB can be stopped while it plans.
   */
  public <T> T abandonable(Supplier<T> work) {
    FutureTask<T> task = new FutureTask<>(work::get);
    threads("sunstone-run").newThread(task).start();
    Duration waited = Duration.ZERO;
    while (waited.compareTo(GRACE) < 0) {
      try {
        return requireNonNull(Uninterruptibles.getUninterruptibly(task, POLL));
      } catch (ExecutionException e) {
        Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
        throw new IllegalStateException(e);
      } catch (TimeoutException stillRunning) {
        waited = waited.plus(cancelled ? POLL : Duration.ZERO);
      }
    }
    deleteFiles();
    throw new CancellationException();
  }

  /** Does a step, and tells the trace what it was and how long it took, even if it fails. */
  public <T> T traced(String step, Supplier<T> work, Function<T, String> text) {
    long start = System.nanoTime();
    Optional<T> result = Optional.empty();
    try {
      result = Optional.of(work.get());
      return result.get();
    } finally {
      Optional<T> done = result;
      trace(step, start, () -> done.map(text).orElse("It failed."));
    }
  }

  /**
   * As {@link #traced}, for a statement. Its time includes that of reading its rows, if {@code
   * work} does.
   */
  public <T> T sending(String database, Supplier<String> sql, Work<T> work) throws SQLException {
    long start = System.nanoTime();
    try {
      return work.run();
    } finally {
      trace("statement to " + database, start, sql);
    }
  }

  private void trace(String step, long start, Supplier<String> text) {
    if (trace != null) {
      double millis = (System.nanoTime() - start) / 1e6;
      trace.accept(
          String.format(Locale.ROOT, "-- %s, %.1f ms%n%s", step, millis, text.get()).strip());
    }
  }

  /** A step that uses a statement. */
  public interface Work<T> {
    T run() throws SQLException;
  }

  /** Stops the running statements, and makes every later one fail. */
  public void cancel() {
    cancelled = true;
    stoppers.forEach(Runnable::run);
    running.forEach(Activity::cancel);
  }

  public static void cancel(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException finishedMeanwhile) {
      // There is nothing left to stop.
    }
  }

  public boolean isCancelled() {
    return cancelled;
  }

  /** Ends the run here if it was cancelled. */
  public void check() {
    if (cancelled) {
      throw new CancellationException();
    }
  }

  /** Deletes the scratch files of a run that did not get to close its sources. */
  public void deleteFiles() {
    folders.keySet().forEach(this::delete);
  }

  /** Does work that is no statement, which {@code stop} ends from another thread. */
  public <T> T stoppedBy(Runnable stop, Supplier<T> work) {
    stoppers.add(stop);
    try {
      check();
      return work.get();
    } finally {
      stoppers.remove(stop);
    }
  }

  public <T> T executing(Statement statement, Work<T> work) throws SQLException {
    running.add(statement);
    try {
      check();
      return work.run();
    } catch (SQLException e) {
      check();
      throw e;
    } finally {
      running.remove(statement);
    }
  }

  public Path newFolder() {
    try {
      ScratchFolder folder = ScratchFolder.create();
      folders.put(folder.path(), folder);
      return folder.path();
    } catch (IOException e) {
      throw Problem.source("cannot make a scratch folder: " + e + ". Check TMPDIR.", e);
    }
  }

  public void delete(Path folder) {
    Optional.ofNullable(folders.get(folder)).ifPresent(ScratchFolder::delete);
    folders.remove(folder);
  }
}
