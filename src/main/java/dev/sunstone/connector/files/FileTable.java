package dev.sunstone.connector.files;

import com.google.common.base.Suppliers;
import dev.sunstone.catalog.Dataset;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Column;
import dev.sunstone.connector.ColumnType;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.TextCells;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Check;
import dev.sunstone.product.CsvOptions;
import dev.sunstone.product.Input;
import dev.sunstone.syntax.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A CSV or Parquet file. It is read when first used. */
final class FileTable extends Table {

  private static final Pattern FILE_NAME =
      Pattern.compile("(?i)([^.].*?)\\.(parquet|(?:csv|tsv)(?:\\.gz)?)");

  private final List<Path> files;
  private final EmbeddedEngine engine;
  private final Warnings warnings;
  private final Supplier<Loaded> loaded = Suppliers.memoize(this::load);
  private Map<Text, Text> types = Map.of();
  private CsvOptions options = CsvOptions.DEFAULT;
  private List<Text> matchedByPattern = List.of();

  private record Loaded(String relation, List<Column> columns, Map<Integer, String> strayTexts) {}

  private FileTable(
      String schema, String name, List<Path> files, EmbeddedEngine engine, Warnings warnings) {
    super(schema, name);
    this.files = files;
    this.engine = engine;
    this.warnings = warnings;
  }

  static List<FileTable> inFolder(
      Path folder, String schema, Place named, EmbeddedEngine engine, Warnings warnings) {
    Map<String, List<Path>> byName = new TreeMap<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        Matcher name = FILE_NAME.matcher(String.valueOf(file.getFileName()));
        if (name.matches()) {
          byName.computeIfAbsent(name.group(1), absent -> new ArrayList<>()).add(file);
        }
      }
    } catch (IOException e) {
      throw Problem.input(named, "the folder " + folder + " cannot be read: " + e.getMessage());
    }
    if (byName.isEmpty()) {
      throw Problem.input(
          named, "the folder " + folder + " holds no .csv or .parquet file. Check the path.");
    }
    return byName.entrySet().stream()
        .map(e -> new FileTable(schema, e.getKey(), e.getValue(), engine, warnings))
        .toList();
  }

  @Override
  public List<Path> files() {
    return files;
  }

  @Override
  public void configure(Input input) {
    types = input.types();
    options = input.csv();
    matchedByPattern =
        input.checks().stream()
            .filter(check -> check.rule() instanceof Check.Domain rule && rule.pattern() != null)
            .map(check -> check.columns().get(0))
            .toList();
  }

  @Override
  public List<Column> columns() {
    return loaded.get().columns();
  }

  @Override
  public Map<Integer, String> strayTexts() {
    return loaded.get().strayTexts();
  }

  /** A pattern is about 1.50 as the file has it, which as a number would print as 1.5. */
  @Override
  public String asText(int column) {
    return matchedByPattern.stream().noneMatch(name -> column(name) == column)
        ? super.asText(column)
        : "CASE WHEN %s IS NOT NULL THEN %s END"
            .formatted(Sql.name(columns().get(column).name()), writtenName(column));
  }

  private static String writtenName(int column) {
    return Sql.name("$written" + column);
  }

  @Override
  public String stored() {
    return loaded.get().relation();
  }

  private Loaded load() {
    Path file = files.get(0);
    Place place = new Place(file.toString(), 0);
    if (files.size() > 1) {
      throw Problem.input(
          place, "this and " + files.get(1) + " would both be table " + this + ". Move one away.");
    }
    return Problem.at(
        place,
        () ->
            file.toString().toLowerCase(Locale.ROOT).endsWith(".parquet")
                ? parquet(file)
                : csv(file));
  }

  private Loaded parquet(Path file) {
    String read = "read_parquet(" + CsvFile.literal(file) + ", hive_partitioning = false)";
    List<Column> own = engine.describe("SELECT * FROM " + read);
    List<String> names = Column.names(own);
    Map<Integer, ColumnType> declared = declared(names);
    TextCells cells = new TextCells(options);
    List<String> values = new ArrayList<>();
    for (int i = 0; i < own.size(); i++) {
      ColumnType type = declared.get(i);
      values.add(
          type == null ? Sql.column(i) : cells.parse(ColumnType.TEXT.cast(Sql.column(i)), type));
    }
    return finish(
        read + " AS file(" + Sql.list(Sql.columns(own.size())) + ")",
        names,
        values,
        declared.keySet(),
        false);
  }

  private Loaded csv(Path file) {
    CsvFile csv = new CsvFile(file, options, engine, warnings);
    String text = csv.load();
    Map<Integer, ColumnType> declared = declared(csv.header());
    List<String> values = new CsvTypes(file, csv, options, engine, warnings).values(text, declared);
    Loaded typed = finish(text, csv.header(), values, declared.keySet(), true);
    engine.drop(text);
    return typed;
  }

  private Loaded finish(
      String from, List<String> header, List<String> values, Set<Integer> declared, boolean store) {
    List<String> names = CaseTwins.apart(header);
    List<String> items = new ArrayList<>();
    Map<Integer, String> marks = new TreeMap<>();
    for (int i = 0; i < names.size(); i++) {
      items.add(values.get(i) + " AS " + Sql.name(names.get(i)));
    }
    for (int i : declared) {
      marks.put(i, Sql.name("$unparsed" + i));
      items.add(
          "CASE WHEN trim(%s) <> '' AND %s IS NULL THEN %1$s END AS %s"
              .formatted(ColumnType.TEXT.cast(Sql.column(i)), values.get(i), marks.get(i)));
    }
    matchedByPattern.stream()
        .map(column -> Names.find(column, header, "table " + this + " has no column"))
        .distinct()
        .forEach(i -> items.add(ColumnType.TEXT.cast(Sql.column(i)) + " AS " + writtenName(i)));
    String select = "SELECT " + Sql.list(items) + " FROM " + from;
    String relation = store ? engine.store(select) : "(" + select + ")";
    return new Loaded(
        relation, engine.describe("SELECT * FROM " + relation).subList(0, names.size()), marks);
  }

  private Map<Integer, ColumnType> declared(List<String> header) {
    Map<Integer, ColumnType> declared = new TreeMap<>();
    types.forEach(
        (column, type) ->
            declared.put(
                Names.find(column, header, "table " + this + " has no column"), type(type)));
    return declared;
  }

  private ColumnType type(Text name) {
    try {
      if (name.value().matches("[A-Za-z][A-Za-z0-9_ ]*(\\(\\s*\\d+\\s*(,\\s*\\d+\\s*)?\\))?")) {
        return engine.describe("SELECT " + Sql.cast("NULL", name.value())).get(0).type();
      }
    } catch (Problem unknown) {
      // The message below says what to write.
    }
    List<String> usual =
        List.of(
            "varchar",
            "bigint",
            "integer",
            "double",
            "decimal(18,2)",
            "boolean",
            "date",
            "timestamp");
    throw Problem.input(
        name.place(), "unknown type `" + name + "`. " + Names.suggestion(name.value(), usual));
  }

  @Override
  public Dataset dataset() {
    return Dataset.ofFile(files.get(0), toString());
  }
}
