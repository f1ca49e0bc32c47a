package dev.sunstone.connector.files;

import dev.sunstone.connector.Column;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.problem.Names;
import dev.sunstone.syntax.Sql;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/** The formats that say their own types, and that DuckDB reads. */
record TypedFiles(EmbeddedEngine engine) {
  /** A path as DuckDB's readers take it, with nothing in it read as a wildcard. */
  private static String literal(Path file) {
    return Sql.string(file.toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]"));
  }

  /**
   * One file, or the parts in a folder. The {@code key=value} folders between the two become
   * columns.
   */
  RawTable parquet(Path root, List<Path> parts) {
    Set<String> keys = new LinkedHashSet<>();
    parts.forEach(
        part ->
            root.relativize(part)
                .resolveSibling("")
                .forEach(
                    folder -> {
                      if (folder.toString().contains("=")) {
                        keys.add(StringUtils.substringBefore(folder.toString(), "="));
                      }
                    }));
    String read =
        "read_parquet(["
            + Sql.list(parts, TypedFiles::literal)
            + "], union_by_name = true, hive_partitioning = %s)";
    List<String> own = Column.names(engine.describe("SELECT * FROM " + read.formatted("false")));
    List<String> added = keys.stream().filter(key -> Names.matches(key, own).isEmpty()).toList();
    List<String> items =
        Sql.concat(
            Sql.map(own, Sql::name),
            Sql.map(added, key -> "nullif(" + Sql.name(key) + ", '__HIVE_DEFAULT_PARTITION__')"));
    return new RawTable(
        Sql.derived(
            "SELECT "
                + Sql.list(Sql.asColumns(items))
                + " FROM "
                + read.formatted(added.isEmpty() ? "false" : "true, hive_types_autocast = false")),
        Sql.concat(own, added),
        Set.copyOf(Util.range(own.size(), items.size())),
        false,
        false);
  }

  /**
   * DuckDB would guess the order of a date and round a long id, so it types only objects, lists,
   * booleans and plain text.
   */
  RawTable jsonLines(Path file) {
    String read =
        "read_json("
            + literal(file)
            + ", format = 'newline_delimited', records = true, hive_partitioning = false, %s)";
    List<Column> found =
        engine.describe(
            "SELECT * FROM "
                + read.formatted(
                    "sample_size = -1, field_appearance_threshold = 0, map_inference_threshold ="
                        + " -1, dateformat = '%Y-%m-%d'"));
    Set<Integer> untyped =
        Util.range(found.size()).stream()
            .filter(i -> !found.get(i).type().sql().matches("(?s)VARCHAR|BOOLEAN|STRUCT.*|.*]"))
            .collect(Collectors.toSet());
    String columns =
        Sql.list(
            Util.range(found.size()),
            i ->
                Sql.string(found.get(i).name())
                    + ": "
                    + Sql.string(untyped.contains(i) ? "VARCHAR" : found.get(i).type().sql()));
    return new RawTable(
        engine.store(
            "SELECT * FROM %s AS lines(%s)"
                .formatted(
                    read.formatted("columns = {" + columns + "}"),
                    Sql.list(Sql.columns(found.size())))),
        Column.names(found),
        untyped,
        true,
        true);
  }
}
