package dev.sunstone.connector.files;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.sunstone.catalog.Dataset;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.TextCells;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.CsvOptions;
import dev.sunstone.product.Input;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** A file, or a folder of parts. It is read when first used. */
final class FileTable extends Table {
  private static final List<String> USUAL_TYPES =
      List.of(
          "varchar",
          "bigint",
          "integer",
          "double",
          "decimal(18,2)",
          "boolean",
          "date",
          "timestamp");

  private final List<Path> files;
  private final EmbeddedEngine engine;
  private final Warnings warnings;
  private final Supplier<Loaded> loaded = Suppliers.memoize(this::load);
  private Declared declared = Declared.NOTHING;

  private record Loaded(Relation relation, List<Column> columns, Map<Integer, Expr> strayTexts) {}

  FileTable(
      String schema, String name, List<Path> files, EmbeddedEngine engine, Warnings warnings) {
    super(schema, name);
    this.files = files;
    this.engine = engine;
    this.warnings = warnings;
  }

  @Override
  public List<Path> files() {
    List<Path> parts = Files.isDirectory(files.get(0)) ? Parts.of(files.get(0)).files() : List.of();
    return parts.isEmpty() ? files : parts;
  }

  @Override
  public void configure(Input input) {
    declared =
        new Declared(input.csv(), input.types(), Sql.concat(declared.checks(), input.checks()));
  }

  @Override
  public List<Column> columns() {
    return loaded.get().columns();
  }

  @Override
  public Map<Integer, Expr> strayTexts() {
    return loaded.get().strayTexts();
  }

  /** A pattern tests the file's own text, such as 1.50, which as a number would print as 1.5. */
  @Override
  public Expr asText(int column) {
    return matched(plainNames()).contains(column)
        ? when(cell(column).isNotNull(), col(writtenName(column)))
        : super.asText(column);
  }

  private List<Integer> matched(List<String> names) {
    return declared.matchedByPattern().stream()
        .flatMap(column -> Names.matches(column, names).stream())
        .distinct()
        .toList();
  }

  private static String text(int column) {
    return ColumnType.TEXT.cast(Sql.column(column));
  }

  private static String writtenName(int column) {
    return "$written" + column;
  }

  @Override
  public Relation stored() {
    return loaded.get().relation();
  }

  private Loaded load() {
    FileReading reading = new FileReading(files.get(0), declared, engine, warnings);
    if (files.size() > 1) {
      throw Problem.input(
          reading.line(0),
          "this and " + files.get(1) + " would both be table " + this + ". Move one away.");
    }
    return Problem.at(
        reading.line(0),
        () -> typed(reading, new PartsReader(reading, Parts.of(files.get(0))).read()));
  }

  private Loaded typed(FileReading reading, RawTable raw) {
    Map<Integer, ColumnType> types = types(raw.names());
    Set<Integer> parsed =
        Sets.filter(
            Set.copyOf(Util.range(raw.fields().size())),
            i -> raw.has(i, RawTable.Trait.UNTYPED) && !ColumnType.TEXT.equals(types.get(i)));
    ColumnTyping typing = new ColumnTyping(reading, raw, parsed);
    List<String> names = CaseTwins.apart(raw.names());
    List<String> items = new ArrayList<>();
    List<String> hidden = new ArrayList<>();
    Map<Integer, Expr> marks = new TreeMap<>();
    for (int i = 0; i < names.size(); i++) {
      ColumnType type = types.get(i);
      String value =
          parsed.contains(i)
              ? typing.value(i, type)
              : type == null ? Sql.column(i) : converted(raw, i, type);
      items.add(value + " AS " + Sql.name(names.get(i)));
      List<String> strays = strays(raw, i, value, type);
      if (!strays.isEmpty()) {
        String mark = "$unparsed" + i;
        marks.put(i, col(mark));
        hidden.add("coalesce(" + Sql.list(strays) + ") AS " + Sql.name(mark));
      }
    }
    matched(raw.names()).forEach(i -> hidden.add(text(i) + " AS " + Sql.name(writtenName(i))));
    String select = "SELECT " + Sql.list(Sql.concat(items, hidden)) + " FROM " + raw.relation();
    String relation = raw.stored().isEmpty() ? "(" + select + ")" : engine.store(select);
    raw.stored().forEach(engine::drop);
    return new Loaded(
        new Relation.Table(relation),
        engine.describe("SELECT * FROM " + relation).subList(0, names.size()),
        marks);
  }

  /** SQL for the texts that read as NULL and are to be flagged for it. */
  private List<String> strays(RawTable raw, int column, String value, @Nullable ColumnType type) {
    List<String> strays = new ArrayList<>();
    if (type != null && !type.isText()) {
      strays.add(
          "CASE WHEN trim(%s) <> '' AND %s IS NULL THEN %1$s END".formatted(text(column), value));
    }
    if (raw.has(column, RawTable.Trait.ERRORS) && !declared.mustBeFull(raw.names().get(column))) {
      strays.add(RawTable.errors(column));
    }
    return strays;
  }

  /** For a column that has a type already. A Parquet file's own numbers print with a point. */
  private String converted(RawTable raw, int column, ColumnType type) {
    boolean hasDecimalCommas =
        declared.options().decimal() == CsvOptions.Decimal.COMMA
            && engine
                .describe("SELECT " + Sql.column(column) + " FROM " + raw.relation())
                .get(0)
                .type()
                .isText();
    return new TextCells(hasDecimalCommas, declared.options().dateFormat())
        .parse(text(column), type);
  }

  private Map<Integer, ColumnType> types(List<String> header) {
    Map<Integer, ColumnType> types = new TreeMap<>();
    declared
        .types()
        .forEach(
            (column, type) ->
                types.put(
                    Names.find(column, header, "table " + this + " has no column"), type(type)));
    return types;
  }

  private ColumnType type(Text name) {
    try {
      if (name.value().matches("[A-Za-z][A-Za-z0-9_ ]*(\\(\\s*\\d+\\s*(,\\s*\\d+\\s*)?\\))?")) {
        return engine.describe("SELECT " + Sql.cast("NULL", name.value())).get(0).type();
      }
    } catch (Problem unknown) {
      // The message below says what to write.
    }

    throw Problem.input(
        name.place(),
        "unknown type `" + name + "`. " + Names.suggestion(name.value(), USUAL_TYPES));
  }

  @Override
  public Dataset dataset() {
    return Dataset.ofFile(files.get(0), toString());
  }
}
