package dev.sunstone.connector.files;

import static java.util.stream.Collectors.partitioningBy;

import com.google.common.collect.Streams;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/**
 * One Parquet file, or those in a folder. The {@code key=value} folders between become columns.
 *
 * @param skipped what else the folder holds
 */
record ParquetParts(Path root, List<Path> parts, List<Path> skipped) {
  /** Hive numbers its parts, and gives them no extension. */
  private static final Pattern PART =
      Pattern.compile("(?i).*\\.parq(uet)?|\\d{6}_\\d+(_copy_\\d+)?");

  private static final Pattern PARTITION = Pattern.compile(".+=.*|\\d[\\d_-]*");
  private static final String PATH = "$path";

  static ParquetParts of(Path root) {
    if (!Files.isDirectory(root)) {
      return new ParquetParts(root, List.of(root), List.of());
    }
    Map<Boolean, List<Path>> byKind = below(root).collect(partitioningBy(ParquetParts::isPart));
    return new ParquetParts(
        root, byKind.getOrDefault(true, List.of()), byKind.getOrDefault(false, List.of()));
  }

  static boolean areIn(Path folder) {
    return below(folder).anyMatch(ParquetParts::isPart);
  }

  RawTable read(EmbeddedEngine engine, Warnings warnings) {
    if (!skipped.isEmpty()) {
      warnings.add(
          "parts-skipped",
          "%s also holds %s%s, which was not read. Only Parquet files are, in key=value or numbered folders. Move it away, or start its name with `_`."
              .formatted(
                  root, root.relativize(skipped.get(0)), skipped.size() > 1 ? " and more" : ""));
    }
    // DuckDB's own partitioning would also take the folders above the table's.
    String read =
        "read_parquet([%s], union_by_name = true, hive_partitioning = false, filename = %s)"
            .formatted(Sql.list(parts, RawTable::literal), Sql.string(PATH));
    List<String> own =
        Column.names(engine.describe("SELECT * FROM " + read)).stream()
            .filter(name -> !name.equals(PATH))
            .toList();
    List<String> added = keys().filter(key -> Names.matches(key, own).isEmpty()).toList();
    List<String> items = Sql.concat(Sql.map(own, Sql::name), Sql.map(added, this::value));
    return new RawTable(
        "(SELECT " + Sql.list(Sql.asColumns(items)) + " FROM " + read + ")",
        Sql.concat(own, added),
        Set.copyOf(Util.range(own.size(), items.size())),
        Set.of(),
        false,
        RawTable.Origin.TYPED);
  }

  private Stream<String> keys() {
    return parts.stream()
        .flatMap(part -> Streams.stream(root.relativize(part).resolveSibling("")))
        .map(Path::toString)
        .filter(folder -> folder.contains("="))
        .map(folder -> StringUtils.substringBefore(folder, "="))
        .distinct();
  }

  private String value(String key) {
    String written =
        "regexp_extract(substr(%s, length(%s)), %s, 1)"
            .formatted(
                Sql.name(PATH),
                Sql.string(root.toAbsolutePath() + "/"),
                Sql.string("/" + Pattern.quote(key) + "=([^/]*)/"));
    return "CASE WHEN %s NOT IN ('', 'NULL', '__HIVE_DEFAULT_PARTITION__') THEN url_decode(%1$s) END"
        .formatted(written);
  }

  private static Stream<Path> below(Path folder) {
    return FileListing.entries(folder).stream()
        .filter(entry -> !FileListing.isMarker(entry))
        .flatMap(entry -> isPartition(entry) ? below(entry) : Stream.of(entry));
  }

  private static boolean isPartition(Path entry) {
    return FileListing.isOpenFolder(entry) && PARTITION.matcher(FileListing.name(entry)).matches();
  }

  private static boolean isPart(Path entry) {
    return PART.matcher(FileListing.name(entry)).matches() && !Files.isDirectory(entry);
  }
}
