package dev.sunstone.connector.files;

import com.google.common.collect.Streams;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * The files of one table: a single one, or those in a folder.
 *
 * @param skipped what else the folder holds
 */
record Parts(Path root, List<Path> files, List<Path> skipped) {
  private static final Pattern PARTITION = Pattern.compile(".+=.*|\\d[\\d_-]*");

  /** Beside Parquet parts, any other file is a note or a sample. */
  static Parts of(Path root) {
    if (!Files.isDirectory(root)) {
      return new Parts(root, List.of(root), List.of());
    }
    List<Path> all = below(root).toList();
    Set<Path> read = Set.copyOf(FileListing.withoutOriginals(all));
    Predicate<Path> isPart =
        all.stream().anyMatch(Parts::isParquet)
            ? Parts::isParquet
            : file -> Format.of(file).isPresent() && read.contains(file);
    return new Parts(
        root, all.stream().filter(isPart).toList(), all.stream().filter(isPart.negate()).toList());
  }

  /** Whether the folder is a table, be it one that will be refused. */
  static boolean areIn(Path folder) {
    return tableFormat(folder).isPresent()
        || below(folder).anyMatch(file -> Format.of(file).isPresent());
  }

  /** Only its log says which of such a table's files are current. */
  static Path refuseIfVersioned(Path folder) {
    Optional<String> format = tableFormat(folder);
    if (format.isPresent()) {
      throw Problem.of(
          Problem.Kind.INPUT,
          "this is %s table, whose folder also holds old and deleted rows. Read it through Spark or Trino, or export it."
              .formatted(format.get()),
          null);
    }
    return folder;
  }

  static boolean isParquet(Path file) {
    return Format.of(file).equals(Optional.of(Format.PARQUET));
  }

  /** The keys of the {@code key=value} folders, unless the parts have a column of that name. */
  List<String> keysBeside(List<String> columns) {
    return files.stream()
        .flatMap(part -> Streams.stream(root.relativize(part).resolveSibling("")))
        .map(Path::toString)
        .filter(folder -> folder.contains("="))
        .map(folder -> StringUtils.substringBefore(folder, "="))
        .distinct()
        .filter(key -> Names.matches(key, columns).isEmpty())
        .toList();
  }

  /** SQL for a key's value, given SQL for a part's path below the root. */
  static String valueIn(String path, String key) {
    String written =
        "regexp_extract(%s, %s, 1)"
            .formatted(path, Sql.string("/" + Pattern.quote(key) + "=([^/]*)/"));
    return "CASE WHEN %s NOT IN ('', 'NULL', '__HIVE_DEFAULT_PARTITION__') THEN url_decode(%1$s) END"
        .formatted(written);
  }

  void warnOfSkipped(FileReading reading) {
    if (!skipped.isEmpty()) {
      reading.warn(
          "parts-skipped",
          "%s also holds %s%s, which was not read. Only the table's own files are, one of each name, there or in key=value or numbered folders. Move it away, or start its name with `_`."
              .formatted(
                  root, root.relativize(skipped.get(0)), skipped.size() > 1 ? " and more" : ""));
    }
  }

  private static Optional<String> tableFormat(Path folder) {
    // Iceberg keeps its parts in `data`, beside `metadata`.
    Path whole = folder.toAbsolutePath().normalize();
    Path metadata =
        FileListing.name(whole).equals("data") && !Files.exists(whole.resolve("metadata"))
            ? whole.resolveSibling("metadata")
            : whole.resolve("metadata");
    if (Files.exists(folder.resolve("_delta_log"))) {
      return Optional.of("a Delta");
    } else if (Files.exists(folder.resolve(".hoodie"))) {
      return Optional.of("a Hudi");
    }
    return Optional.of("an Iceberg")
        .filter(any -> FileListing.isOpenFolder(metadata))
        .filter(
            any ->
                FileListing.entries(metadata).stream()
                    .anyMatch(
                        file ->
                            FileListing.name(file).matches("v?\\d+.*\\.metadata\\.json(\\.gz)?")));
  }

  private static Stream<Path> below(Path folder) {
    return FileListing.entries(folder).stream()
        .filter(entry -> !FileListing.isMarker(entry))
        .flatMap(entry -> isPartition(entry) ? below(entry) : Stream.of(entry));
  }

  private static boolean isPartition(Path entry) {
    return FileListing.isOpenFolder(entry) && PARTITION.matcher(FileListing.name(entry)).matches();
  }
}
