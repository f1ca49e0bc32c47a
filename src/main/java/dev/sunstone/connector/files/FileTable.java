package dev.sunstone.connector.files;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.sunstone.catalog.Dataset;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.TextCells;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Check;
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
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.jspecify.annotations.Nullable;

/** A file, or a folder of Parquet parts. It is read when first used. */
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
  private Map<Text, Text> types = Map.of();
  private CsvOptions options = CsvOptions.DEFAULT;
  private final List<Text> matchedByPattern = new ArrayList<>();
  private final Set<String> bounded = new HashSet<>();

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
    return Files.isDirectory(files.get(0)) ? ParquetParts.of(files.get(0)).parts() : files;
  }

  @Override
  public void configure(Input input) {
    types = input.types();
    options = input.csv();
    for (Check check : input.checks()) {
      if (check.rule() instanceof Check.Domain rule) {
        if (rule.pattern() != null) {
          matchedByPattern.add(check.columns().get(0));
        }
        if (isNumber(rule.min()) || isNumber(rule.max())) {
          bounded.add(check.columns().get(0).value().toLowerCase(Locale.ROOT));
        }
      }
    }
  }

  private static boolean isNumber(@Nullable Text bound) {
    return bound != null && Parameters.typed(bound.value()) instanceof Number;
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
    return matchedByPattern.stream()
        .flatMap(column -> Names.matches(column.value(), names).stream())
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
    FileReading reading = new FileReading(files.get(0), options, engine, warnings);
    if (files.size() > 1) {
      throw Problem.input(
          reading.line(0),
          "this and " + files.get(1) + " would both be table " + this + ". Move one away.");
    }
    return Problem.at(reading.line(0), () -> typed(reading, read(reading)));
  }

  private RawTable read(FileReading reading) {
    Path file = reading.file();
    String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    if (Files.exists(file.resolve("_delta_log"))) {
      throw Problem.of(
          Problem.Kind.INPUT,
          "this is a Delta table, whose folder also holds rows that are deleted. Read it through"
              + " Spark, or export it.",
          null);
    } else if (Files.isDirectory(file) || name.endsWith(".parquet")) {
      return ParquetParts.of(file).read(engine, warnings);
    } else if (name.matches(".*\\.(jsonl|ndjson)(\\.gz)?")) {
      return new JsonLines(file).read(reading);
    } else if (name.matches(".*\\.xls.")) {
      try {
        return new RecordLoader(reading, Workbook.of(file, options, warnings)).load();
      } catch (ExcelReaderException e) {
        throw Workbook.unreadable(file, e);
      }
    }
    return new RecordLoader(reading, CsvRecords.of(file, options)).load();
  }

  private Loaded typed(FileReading reading, RawTable raw) {
    Map<Integer, ColumnType> declared = declared(raw.names());
    Set<Integer> parsed = Sets.filter(raw.untyped(), i -> !ColumnType.TEXT.equals(declared.get(i)));
    ColumnTyping typing = new ColumnTyping(reading, raw, parsed);
    List<String> values = new ArrayList<>();
    for (int i = 0; i < raw.names().size(); i++) {
      ColumnType type = declared.get(i);
      if (parsed.contains(i)) {
        // Only its bounds can tell that a column with no value holds numbers.
        boolean isBounded = bounded.contains(raw.names().get(i).toLowerCase(Locale.ROOT));
        values.add(
            typing.value(
                i, type == null && typing.isEmpty(i) && isBounded ? ColumnType.DOUBLE : type));
      } else {
        values.add(
            type == null
                ? Sql.column(i)
                : new TextCells(hasDecimalCommas(raw, i), options.dateFormat())
                    .parse(text(i), type));
      }
    }
    return finish(raw, values, declared.keySet());
  }

  /** The option is about texts. A Parquet file's own numbers print with a point. */
  private boolean hasDecimalCommas(RawTable raw, int column) {
    return options.decimal() == CsvOptions.Decimal.COMMA
        && engine.describe("SELECT * FROM " + raw.relation()).get(column).type().isText();
  }

  private Loaded finish(RawTable raw, List<String> values, Set<Integer> declared) {
    List<String> names = CaseTwins.apart(raw.names());
    List<String> items = new ArrayList<>();
    Map<Integer, Expr> marks = new TreeMap<>();
    for (int i = 0; i < names.size(); i++) {
      items.add(values.get(i) + " AS " + Sql.name(names.get(i)));
    }
    for (int i : declared) {
      String mark = "$unparsed" + i;
      marks.put(i, col(mark));
      items.add(
          "CASE WHEN trim(%s) <> '' AND %s IS NULL THEN %1$s END AS %s"
              .formatted(text(i), values.get(i), Sql.name(mark)));
    }
    for (int i : matched(raw.names())) {
      items.add(text(i) + " AS " + Sql.name(writtenName(i)));
    }
    String select = "SELECT " + Sql.list(items) + " FROM " + raw.relation();
    String relation = raw.isStored() ? engine.store(select) : "(" + select + ")";
    if (raw.isStored()) {
      engine.drop(raw.relation());
    }
    return new Loaded(
        new Relation.Table(relation),
        engine.describe("SELECT * FROM " + relation).subList(0, names.size()),
        marks);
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

    throw Problem.input(
        name.place(),
        "unknown type `" + name + "`. " + Names.suggestion(name.value(), USUAL_TYPES));
  }

  @Override
  public Dataset dataset() {
    return Dataset.ofFile(files.get(0), toString());
  }
}
