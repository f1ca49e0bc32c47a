package dev.sunstone.connector;

import dev.sunstone.problem.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** What a run has open and is executing, so that another thread can stop it and clean up. */
public final class Activity {
  private final Set<Statement> running = ConcurrentHashMap.newKeySet();
  private final Set<Runnable> stoppers = ConcurrentHashMap.newKeySet();
  private final Set<Path> folders = ConcurrentHashMap.newKeySet();
  private final @Nullable Consumer<String> trace;
  private volatile boolean cancelled;

  public Activity() {
    this(null);
  }

  /** Takes what is to hear of each pass of the planner and each statement. */
  public Activity(@Nullable Consumer<String> trace) {
    this.trace = trace;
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

  /** The same for a statement. Its time includes that of reading its rows, if {@code work} does. */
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
      trace.accept(
          String.format(
                  Locale.ROOT,
                  "-- %s, %.1f ms%n%s",
                  step,
                  (System.nanoTime() - start) / 1e6,
                  text.get())
              .strip());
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
    for (Statement statement : running) {
      try {
        statement.cancel();
      } catch (SQLException finishedMeanwhile) {
        // There is nothing left to stop.
      }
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
    folders.forEach(this::delete);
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
      Path folder = Files.createTempDirectory("sunstone-");
      folders.add(folder);
      return folder;
    } catch (IOException e) {
      throw Problem.of(
          Problem.Kind.SOURCE, "cannot make a scratch folder: " + e + ". Check TMPDIR.", e);
    }
  }

  public void delete(Path folder) {
    FileUtils.deleteQuietly(folder.toFile());
    folders.remove(folder);
  }
}
