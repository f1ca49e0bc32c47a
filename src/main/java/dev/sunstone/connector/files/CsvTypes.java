package dev.sunstone.connector.files;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Sets;
import dev.sunstone.connector.ColumnType;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.TextCells;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.CsvOptions;
import dev.sunstone.syntax.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each CSV column a type only if every one of its cells plainly has it. */
final class CsvTypes {
  private static final String MONTH_NAME = "[A-Za-z]{3,9}";
  private static final List<String> DATE_FORMATS =
      List.of(
          "%d/%m/%Y",
          "%m/%d/%Y",
          "%d.%m.%Y",
          "%d-%m-%Y",
          "%m-%d-%Y",
          "%Y/%m/%d",
          "%Y.%m.%d",
          "%d %b %Y",
          "%d %B %Y",
          "%d-%b-%Y",
          "%b %d, %Y",
          "%B %d, %Y",
          "%b %d %Y");
  private static final List<String> TIME_FORMATS =
      List.of("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p");

  /** What a cell looks like. The first that matches counts. */
  private enum Look {
    INTEGER("-?(0|[1-9]\\d{0,17})"),
    /** Digits that a number would not keep: after a plus, with leading zeros, or too many. */
    CODE("[+-]?(\\d+|0\\d+\\.\\d+)"),
    NUMBER(TextCells.NUMBER),
    BOOLEAN("(?i:true|false)"),
    DATE(TextCells.ISO_DATE),
    TIMESTAMP(TextCells.ISO_DATE + TextCells.ISO_TIME),
    ZONED(TextCells.ISO_DATE + TextCells.ISO_TIME + "(Z|[+-]\\d\\d(:?\\d\\d)?)"),
    /** 1,234 has a decimal comma or a thousands separator. */
    COMMA_EITHER_WAY("[+-]?[1-9]\\d{0,2},\\d{3}"),
    COMMA_DECIMAL("[+-]?(\\d+|\\d{1,3}(\\.\\d{3})+),\\d+"),
    COMMA_THOUSANDS("[+-]?\\d{1,3}(,\\d{3})+(\\.\\d+)?"),
    LOCAL_DATE(
        "(\\d\\d?[/. -](\\d\\d?|"
            + MONTH_NAME
            + ")[/. -]\\d{4}|\\d{4}[/.]\\d\\d?[/.]\\d\\d?|"
            + MONTH_NAME
            + " \\d\\d?,? \\d{4})( \\d.*)?"),
    SHORT_DATE(
        "\\d\\d?[/-](\\d\\d?|" + MONTH_NAME + ")[/-]\\d\\d( \\d.*)?|\\d\\d\\.\\d\\d\\.\\d\\d"),
    TEXT("(?s).+");

    private final String pattern;

    Look(String pattern) {
      this.pattern = pattern;
    }
  }

  private final Path file;
  private final CsvFile csv;
  private final CsvOptions options;
  private final EmbeddedEngine engine;
  private final Warnings warnings;

  CsvTypes(Path file, CsvFile csv, CsvOptions options, EmbeddedEngine engine, Warnings warnings) {
    this.file = file;
    this.csv = csv;
    this.options = options;
    this.engine = engine;
    this.warnings = warnings;
  }

  /** For each column of the stored text, the SQL of its typed value. */
  List<String> values(String text, Map<Integer, ColumnType> declared) {
    List<String> values = new ArrayList<>();
    for (int i = 0; i < csv.header().size(); i++) {
      ColumnType type = declared.get(i);
      values.add(ColumnType.TEXT.equals(type) ? Sql.column(i) : new Cells(text, i).value(type));
    }
    return values;
  }

  /** The cells of one column. */
  private final class Cells {
    private final String table;
    private final String cell;
    private final String name;
    private final Map<Look, Long> counts = new EnumMap<>(Look.class);
    private final Map<Look, String> examples = new EnumMap<>(Look.class);

    Cells(String table, int column) {
      this.table = table;
      this.cell = Sql.column(column);
      this.name = csv.header().get(column);
      String look =
          Stream.of(Look.values())
              .map(
                  l ->
                      " WHEN "
                          + engine.dialect().matchesWhole("v", l.pattern)
                          + " THEN "
                          + Sql.string(l.name()))
              .collect(joining("", "CASE", " END"));
      engine.list(
          "SELECT %s, sum(n), min(v) FROM (SELECT trim(%s) AS v, count(*) AS n FROM %s GROUP BY 1) WHERE v <> '' GROUP BY 1"
              .formatted(look, cell, table),
          row -> {
            examples.put(Look.valueOf(row.getString(1)), row.getString(3));
            return counts.merge(Look.valueOf(row.getString(1)), row.getLong(2), Long::sum);
          });
    }

    String value(@Nullable ColumnType declared) {
      ColumnType type = declared == null ? detect() : declared;
      if (type.isNumeric()) {
        boolean comma = usesDecimalComma();
        String digits =
            comma || !has(Look.COMMA_THOUSANDS) ? cell : "replace(" + cell + ", ',', '')";
        return new TextCells(comma, null).parse(digits, type);
      }
      boolean temporal =
          type.family() == ColumnType.Family.DATE || type.family() == ColumnType.Family.TIMESTAMP;
      return new TextCells(false, temporal ? dateFormat(declared != null).orElse(null) : null)
          .parse(cell, type);
    }

    private ColumnType detect() {
      if (counts.isEmpty()) {
        return ColumnType.TEXT;
      }
      if (only(Look.INTEGER)) {
        return ColumnType.BIGINT;
      }
      Look[] numbers = {
        Look.INTEGER, Look.NUMBER, Look.COMMA_EITHER_WAY, Look.COMMA_DECIMAL, Look.COMMA_THOUSANDS
      };
      // Where commas separate cells, a quoted "1,2" is as likely a list as a number.
      if (only(numbers)
          && (!has(Look.COMMA_DECIMAL)
              || options.decimalComma()
              || !csv.separator().startsWith(","))) {
        return ColumnType.DOUBLE;
      }
      if (only(Look.BOOLEAN)) {
        return ColumnType.BOOLEAN;
      }
      Optional<ColumnType> temporal = temporalType();
      if (temporal.isEmpty()) {
        warnOfStrays(numbers);
      }
      return temporal.orElse(ColumnType.TEXT);
    }

    private Optional<ColumnType> temporalType() {
      boolean iso = only(Look.DATE, Look.TIMESTAMP, Look.ZONED);
      boolean mayBeLocal =
          !iso
              && (options.dateFormat() != null || only(Look.DATE, Look.TIMESTAMP, Look.LOCAL_DATE));
      Optional<String> format = mayBeLocal ? dateFormat(false) : Optional.empty();
      ColumnType type =
          has(Look.ZONED) ? new ColumnType("TIMESTAMP WITH TIME ZONE") : ColumnType.DATE;
      if (!has(Look.ZONED)
          && (has(Look.TIMESTAMP) || format.filter(f -> f.contains("%M")).isPresent())) {
        type = ColumnType.TIMESTAMP;
      }
      String parsed = new TextCells(false, format.orElse(null)).parse(cell, type);
      if (!iso && format.isEmpty()) {
        return Optional.empty();
      }
      List<String> invalid =
          engine.list(
              "SELECT %s FROM %s WHERE trim(%1$s) <> '' AND %s IS NULL LIMIT 1"
                  .formatted(cell, table, parsed),
              row -> row.getString(1));
      if (iso && !invalid.isEmpty()) {
        warnOfText("holds dates, but also `" + invalid.get(0) + "`", "date");
      }
      return invalid.isEmpty() ? Optional.of(type) : Optional.empty();
    }

    /** The format that reads the most cells. Two that read them differently are a question. */
    private Optional<String> dateFormat(boolean declared) {
      if (options.dateFormat() != null) {
        return Optional.of(options.dateFormat());
      }
      if (declared && has(Look.SHORT_DATE) && mostly(Look.SHORT_DATE)) {
        throw ambiguous(
            Look.SHORT_DATE,
            "has a two-digit year, which could be any of its three parts",
            "dateFormat: '%d/%m/%y'");
      }
      if (!has(Look.LOCAL_DATE)) {
        return Optional.empty();
      }
      List<String> formats =
          DATE_FORMATS.stream()
              .flatMap(day -> TIME_FORMATS.stream().map(time -> day + time))
              .toList();
      List<String> readings = Sql.map(formats, f -> "try_strptime(v, " + Sql.string(f) + ")");
      String distinct =
          "(SELECT DISTINCT trim(%s) AS v FROM %s WHERE %s)"
              .formatted(
                  cell,
                  table,
                  engine.dialect().matchesWhole("trim(" + cell + ")", Look.LOCAL_DATE.pattern));
      List<Long> read =
          engine.list(
              "SELECT unnest(["
                  + Sql.list(readings, r -> "count(" + r + ")")
                  + "]) FROM "
                  + distinct,
              row -> row.getLong(1));
      int best = read.indexOf(Collections.max(read));
      int rival = read.lastIndexOf(read.get(best));
      if (engine.exists(
          "SELECT 1 FROM "
              + distinct
              + " WHERE "
              + readings.get(best)
              + " <> "
              + readings.get(rival))) {
        throw ambiguous(
            Look.LOCAL_DATE,
            "may have the day or the month first",
            "dateFormat: '" + formats.get(best) + "'");
      }
      return read.get(best) == 0 ? Optional.empty() : Optional.of(formats.get(best));
    }

    private boolean usesDecimalComma() {
      if (options.decimalComma()) {
        if (has(Look.NUMBER)
            && !examples.getOrDefault(Look.NUMBER, "").matches("[+-]?\\d{1,3}\\.\\d{3}|[^.]*")) {
          throw Problem.input(
              new Place(file.toString(), 0),
              "`%s` in column %s has a decimal point, but the input says `decimal: comma`. Correct one of them."
                  .formatted(examples.get(Look.NUMBER), name));
        }
        return true;
      }
      boolean comma = has(Look.COMMA_DECIMAL) && !has(Look.NUMBER) && !has(Look.COMMA_THOUSANDS);
      boolean point =
          !has(Look.COMMA_DECIMAL) && (has(Look.COMMA_THOUSANDS) || !has(Look.COMMA_EITHER_WAY));
      if (comma || point || (mostly(Look.INTEGER, Look.NUMBER) && has(Look.TEXT))) {
        return comma;
      }
      Look doubtful = has(Look.COMMA_DECIMAL) ? Look.COMMA_DECIMAL : Look.COMMA_EITHER_WAY;
      if (has(Look.NUMBER)
          && doubtful == Look.COMMA_DECIMAL
          && counts.getOrDefault(doubtful, 0L) * 2 < total()) {
        return false;
      }
      throw ambiguous(
          doubtful, "may have a decimal comma or a thousands separator", "decimal: comma");
    }

    private void warnOfStrays(Look... numbers) {
      Look[] dates = {Look.DATE, Look.TIMESTAMP, Look.ZONED, Look.LOCAL_DATE, Look.SHORT_DATE};
      if (only(numbers)) {
        warnOfText("holds numbers such as `" + examples.get(Look.COMMA_DECIMAL) + "`", "double");
      } else if (only(dates) && (has(Look.LOCAL_DATE) || has(Look.SHORT_DATE))) {
        warnOfText(
            "holds dates whose format is unclear (`csv: {dateFormat: ...}` gives it)", "date");
      } else if (!has(Look.CODE) && mostly(numbers)) {
        warnOfText(
            "holds numbers, but also `" + stray(numbers) + "`",
            has(Look.NUMBER) ? "double" : "bigint");
      } else if (mostly(dates) && !only(dates)) {
        warnOfText("holds dates, but also `" + stray(dates) + "`", "date");
      }
    }

    private void warnOfText(String finding, String type) {
      warnings.add(
          "column-read-as-text",
          "%s: column %s %s, so it is read as text. Give its input `types: {%s: %s}` to flag what does not parse, or varchar to keep it text."
              .formatted(file, name, finding, name, type));
    }

    private Problem ambiguous(Look look, String doubt, String option) {
      return Problem.input(
          new Place(file.toString(), 0),
          "`%s` in column %s %s. Say which under its input, as in `csv: {%s}`, or keep it text with `types: {%s: varchar}`."
              .formatted(examples.get(look), name, doubt, option, name));
    }

    private String stray(Look... expected) {
      return String.valueOf(
          examples.get(Sets.difference(counts.keySet(), Set.of(expected)).iterator().next()));
    }

    private boolean has(Look look) {
      return counts.containsKey(look);
    }

    private boolean only(Look... looks) {
      return Set.of(looks).containsAll(counts.keySet());
    }

    private boolean mostly(Look... looks) {
      return Stream.of(looks).mapToLong(look -> counts.getOrDefault(look, 0L)).sum() * 2 > total();
    }

    private long total() {
      return counts.values().stream().mapToLong(Long::longValue).sum();
    }
  }
}
