package dev.sunstone.connector.files;

import static java.util.stream.Collectors.partitioningBy;

import com.google.common.collect.ImmutableSet;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.CsvOptions;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.util.Util;

/** Reads a table's parts as one, matching their columns by name. */
record PartsReader(FileReading reading, Parts parts) {
  private static final String PATH = "$path";
  private static final ImmutableSet<RawTable.Trait> UNTYPED =
      ImmutableSet.of(RawTable.Trait.UNTYPED);

  RawTable read() {
    Parts.refuseIfVersioned(parts.root());
    parts.warnOfSkipped(reading);
    Map<Boolean, List<Path>> byKind =
        parts.files().stream()
            .collect(partitioningBy(file -> Format.of(file).orElseThrow() == Format.JSON_LINES));
    List<Path> json = byKind.getOrDefault(true, List.of());
    List<Path> others = byKind.getOrDefault(false, List.of());
    if (!json.isEmpty() && !others.isEmpty()) {
      throw Problem.input(
          reading.line(0),
          "%s and %s cannot be parts of one table. Move one kind of file away."
              .formatted(json.get(0), others.get(0)));
    } else if (!json.isEmpty()) {
      return union(new JsonLines(reading, json).read());
    }
    return Parts.isParquet(others.get(0))
        ? parquet()
        : union(Sql.map(others, file -> records(reading.of(file)))).withErrorsApart();
  }

  private static RawTable records(FileReading part) {
    if (Format.of(part.file()).orElseThrow() == Format.CSV) {
      return new RecordLoader(part, CsvRecords.of(part.file(), part.options())).load();
    }
    // Its numbers are written as its texts are, since one rule will read both.
    char mark = part.options().decimal() == CsvOptions.Decimal.COMMA ? ',' : '.';
    try (Workbook book = Workbook.open(part.file(), mark)) {
      return new RecordLoader(part, new SheetRecords(part, book)).load();
    }
  }

  /** Takes a table for each of the parts. Their texts get types later, all by one rule. */
  private RawTable union(List<RawTable> tables) {
    if (!Files.isDirectory(parts.root())) {
      return tables.get(0);
    }
    List<String> names = new ArrayList<>();
    for (RawTable table : tables) {
      names.addAll(
          table.names().stream().filter(name -> Names.matches(name, names).isEmpty()).toList());
    }
    List<String> keys = parts.keysBeside(names);
    List<Set<RawTable.Trait>> traits = Sql.map(names, name -> EnumSet.noneOf(RawTable.Trait.class));
    List<String> selects = new ArrayList<>();
    for (int i = 0; i < tables.size(); i++) {
      RawTable table = tables.get(i);
      Path file = parts.files().get(i);
      compareHeaders(file, table.names(), names);
      List<String> items = new ArrayList<>();
      for (String name : names) {
        Optional<Integer> own = Names.matches(name, table.names()).stream().findFirst();
        own.ifPresent(at -> traits.get(items.size()).addAll(table.fields().get(at).traits()));
        items.add(own.map(Sql::column).orElse(ColumnType.TEXT.cast("NULL")));
      }
      keys.forEach(
          key -> items.add(Parts.valueIn(Sql.string("/" + parts.root().relativize(file)), key)));
      selects.add("SELECT " + Sql.list(Sql.asColumns(items)) + " FROM " + table.relation());
    }
    String stored = stored(selects);
    tables.forEach(table -> table.stored().forEach(reading.engine()::drop));
    return new RawTable(
        stored,
        Sql.concat(
            Sql.map(Util.range(names.size()), i -> new RawTable.Field(names.get(i), traits.get(i))),
            Sql.map(
                keys,
                key ->
                    new RawTable.Field(
                        key, Set.of(RawTable.Trait.UNTYPED, RawTable.Trait.NUMBERS)))),
        List.of(stored),
        tables.stream().map(RawTable::origin).distinct().count() > 1
            ? RawTable.Origin.MIXED
            : tables.get(0).origin());
  }

  /** A union of thousands would be too deep for the engine's parser. */
  private String stored(List<String> selects) {
    String table = reading.engine().store(selects.get(0));
    Util.skip(selects)
        .forEach(select -> reading.engine().run("INSERT INTO " + table + " " + select));
    return table;
  }

  private void compareHeaders(Path file, List<String> own, List<String> all) {
    List<String> lacking = all.stream().filter(name -> Names.matches(name, own).isEmpty()).toList();
    if (!lacking.isEmpty() && lacking.size() >= own.size()) {
      throw Problem.input(
          reading.of(file).line(0),
          "this file lacks the columns %s of others in its folder, so they cannot be one table. Give them one header, or move it away."
              .formatted(Sql.list(lacking)));
    } else if (!lacking.isEmpty()) {
      reading.warn(
          "parts-differ",
          "some files in %s have no column %s, which is NULL in their rows."
              .formatted(parts.root(), Sql.list(lacking)));
    }
  }

  private RawTable parquet() {
    // DuckDB's own partitioning would also take the folders above the table's.
    String read =
        "read_parquet([%s], union_by_name = true, hive_partitioning = false, filename = %s)"
            .formatted(Sql.list(parts.files(), RawTable::literal), Sql.string(PATH));
    List<String> own =
        Column.names(reading.engine().describe("SELECT * FROM " + read)).stream()
            .filter(name -> !name.equals(PATH))
            .toList();
    List<String> keys = parts.keysBeside(own);
    List<String> items = Sql.concat(Sql.map(own, Sql::name), Sql.map(keys, this::valueByPath));
    return new RawTable(
        "(SELECT " + Sql.list(Sql.asColumns(items)) + " FROM " + read + ")",
        Sql.concat(
            Sql.map(own, name -> new RawTable.Field(name, Set.of())),
            Sql.map(keys, key -> new RawTable.Field(key, UNTYPED))),
        List.of(),
        RawTable.Origin.TYPED);
  }

  private String valueByPath(String key) {
    return Parts.valueIn(
        "substr(%s, length(%s))"
            .formatted(Sql.name(PATH), Sql.string(parts.root().toAbsolutePath() + "/")),
        key);
  }
}
