package dev.sunstone.app.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.io.CharSource;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warning;
import dev.sunstone.problem.Warnings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What all commands share: Ctrl-C, warnings, and one line and an exit code for each fault. */
abstract class SunstoneCommand implements Callable<Integer> {
  @CommandLine.Spec private CommandLine.Model.@Nullable CommandSpec spec;

  @Option(names = "--debug", description = "Prints stack traces.")
  private boolean debug;

  @Option(
      names = "--trace",
      description = "Prints each pass's plan and each statement to standard error.")
  private boolean trace;

  @Mixin private LimitOptions limits = new LimitOptions();

  private final Warnings warnings = new Warnings();
  private int warningsPrinted;

  /** Does the work, and gives the exit code. */
  abstract int execute(Activity activity);

  @Override
  public final Integer call() {
    try {
      Activity activity = new Activity(trace ? err()::println : null, limits.limits());
      try (Interruption unused = new Interruption(activity)) {
        return execute(activity);
      } finally {
        activity.deleteFiles();
      }
    } catch (CancellationException e) {
      err().println("Interrupted.");
      return ExitCode.FAILURE;
    } catch (Problem problem) {
      printWarnings();
      return fail(problem);
    } catch (OutOfMemoryError e) {
      return fail(
          "out of memory. Use --method worlds, or raise the heap with SUNSTONE_JAVA_OPTS=-Xmx4g.",
          e);
    } catch (RuntimeException | StackOverflowError | AssertionError | LinkageError bug) {
      return fail(
          "this is a bug in Sunstone (" + bug + "). Please report it with the output of --debug.",
          bug);
    }
  }

  final Warnings warnings() {
    return warnings;
  }

  final PrintWriter err() {
    return requireNonNull(spec).commandLine().getErr();
  }

  final void print(String report) {
    print(CharSource.wrap(report));
  }

  final void print(CharSource report) {
    PrintWriter out = requireNonNull(spec).commandLine().getOut();
    try {
      report.copyTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (out.checkError()) {
      throw Problem.source(
          "the report cannot be written to standard output. Is the disk full?", null);
    }
  }

  final void warn(Warning warning) {
    err().println("warning: " + warning.message());
  }

  static Instant now() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS);
  }

  final void printWarnings() {
    Util.skip(warnings.list(), warningsPrinted).forEach(this::warn);
    warningsPrinted = warnings.list().size();
  }

  final int fail(Problem problem) {
    return fail(problem.getMessage(), problem);
  }

  final int fail(String message, Throwable cause) {
    err().println("error: " + message);
    if (debug) {
      cause.printStackTrace(err());
    }
    return cause instanceof Problem problem ? ExitCode.of(problem) : ExitCode.FAILURE;
  }
}
