package dev.sunstone.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.CharSource;
import com.google.common.io.MoreFiles;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Writes a report so that an earlier one is replaced only by a whole new one. */
final class OutputFile {
  private static final Place OPTION = Place.option("--output");

  private OutputFile() {}

  /** Fails before a long run, not after it. */
  static void requireFolder(Path file) {
    if (Files.isDirectory(file) || !Files.isDirectory(file.toAbsolutePath().resolveSibling(""))) {
      throw Problem.input(
          OPTION,
          file + " is not a file in a folder that exists. Create the folder, or name a file.");
    }
  }

  /** A file that a person goes on to edit is replaced only under {@code --force}. */
  static void requireNewOrForced(Path file, boolean force) {
    if (!force && Files.isRegularFile(file)) {
      throw Problem.input(
          OPTION, file + " exists. Name another file, or add --force to replace it.");
    }
  }

  /** An empty report leaves an earlier one as it is. */
  static void replace(Path file, CharSource report) {
    try {
      if (report.isEmpty()) {
        return;
      }

      // A device or a pipe, such as /dev/stdout, must be written and never replaced.
      if (Files.exists(file) && !Files.isRegularFile(file)) {
        report.copyTo(MoreFiles.asCharSink(file, UTF_8));
        return;
      }
      Path target = Files.exists(file) ? file.toRealPath() : file;
      Path partial =
          target.resolveSibling("." + target.getFileName() + "." + ProcessHandle.current().pid());
      try {
        report.copyTo(MoreFiles.asCharSink(partial, UTF_8));
        Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      throw Problem.source(file + " cannot be written: " + e.getMessage(), e).at(OPTION);
    }
  }
}
