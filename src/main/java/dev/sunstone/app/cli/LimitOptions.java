package dev.sunstone.app.cli;

import com.google.common.base.Ascii;
import dev.sunstone.connector.Limits;
import dev.sunstone.problem.Problem;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that bound the embedded engine. */
final class LimitOptions {
  private static final Pattern SIZE =
      Pattern.compile("(?i)(\\d{1,9}(?:\\.\\d+)?) ?([mgt])(?:i?b)?");
  private static final long LEAST_MEMORY = 32 << 20;
  private static final int MOST_THREADS = 1024;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      description =
          "The embedded engine's memory, as in 512m or 2g. Past it, the engine spills to disk.")
  private @Nullable String memory;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "The embedded engine's threads. Default: one for each core.")
  private @Nullable Integer threads;

  Limits limits() {
    if (threads != null && (threads < 1 || threads > MOST_THREADS)) {
      throw Problem.option("--threads", "give a number from 1 to " + MOST_THREADS + ".");
    }
    return new Limits(
        memory == null ? OptionalLong.empty() : OptionalLong.of(bytes(memory)),
        threads == null ? OptionalInt.empty() : OptionalInt.of(threads));
  }

  private static long bytes(String size) {
    Matcher parts = SIZE.matcher(size.strip());
    long bytes = 0;
    if (parts.matches()) {
      int bits = 20 + 10 * "mgt".indexOf(Ascii.toLowerCase(parts.group(2)));
      bytes = (long) Math.scalb(Double.parseDouble(parts.group(1)), bits);
    }
    if (bytes < LEAST_MEMORY || bytes == Long.MAX_VALUE) {
      throw Problem.option(
          "--memory",
          "`" + size + "` is no size that the engine can have, from 32m up. Write 512m or 2g.");
    }
    return bytes;
  }
}
