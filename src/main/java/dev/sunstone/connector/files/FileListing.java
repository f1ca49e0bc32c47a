package dev.sunstone.connector.files;

import static java.util.stream.Collectors.toSet;

import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.lang3.StringUtils;

/** Finds the files, and the folders of parts, that are a folder's tables. */
final class FileListing {
  private FileListing() {}

  /** For each table, what bears its name. There should be one. */
  static Map<String, List<Path>> of(Path folder, Place named) {
    Problem.at(named, () -> Parts.refuseIfVersioned(folder));
    List<Path> entries = Problem.at(named, () -> entries(folder));
    Map<String, List<Path>> byName = new TreeMap<>();
    for (Path file : withoutOriginals(entries)) {
      Format.baseName(file)
          .ifPresent(base -> byName.computeIfAbsent(base, absent -> new ArrayList<>()).add(file));
    }
    for (Path entry : entries) {
      if (isOpenFolder(entry) && !isMarker(entry) && Parts.areIn(entry)) {
        byName.putIfAbsent(name(entry).replaceFirst("(?i)\\.(parquet|csv)$", ""), List.of(entry));
      }
    }
    if (byName.isEmpty()) {
      throw Problem.input(
          named,
          "the folder %s holds no .csv, .parquet, .xlsx or .jsonl file. Check the path."
              .formatted(folder));
    }
    return byName;
  }

  /** The files, but for those beside which their export lies. */
  static List<Path> withoutOriginals(List<Path> files) {
    Function<Path, Optional<Path>> stem = file -> Format.baseName(file).map(file::resolveSibling);
    Set<Optional<Path>> exported =
        files.stream().filter(file -> !Format.givesWay(file)).map(stem).collect(toSet());
    return files.stream()
        .filter(file -> !Format.givesWay(file) || !exported.contains(stem.apply(file)))
        .toList();
  }

  /** A file's bytes, through gzip if its name says so. */
  static InputStream unpacked(Path file) throws IOException {
    InputStream bytes = Files.newInputStream(file);
    return StringUtils.endsWithIgnoreCase(name(file), ".gz")
        ? new GZIPInputStream(bytes, 1 << 16)
        : bytes;
  }

  static boolean isOpenFolder(Path entry) {
    return Files.isDirectory(entry) && Files.isReadable(entry);
  }

  static boolean isMarker(Path entry) {
    return name(entry).matches("([._]|~\\$)[^=]*");
  }

  static String name(Path entry) {
    return String.valueOf(entry.getFileName());
  }

  static List<Path> entries(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    } catch (IOException e) {
      throw Problem.of(
          Problem.Kind.INPUT, "the folder " + folder + " cannot be read: " + e.getMessage(), e);
    }
  }

  static Problem unreadable(Path file, Throwable cause) {
    return Problem.input(
        new Place(file.toString(), 0), "the file cannot be read: " + cause.getMessage());
  }
}
