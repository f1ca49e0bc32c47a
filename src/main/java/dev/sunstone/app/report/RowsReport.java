package dev.sunstone.app.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SequenceWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A list of rows as a table for people, as CSV and as JSON. */
public final class RowsReport {
  private static final int WIDEST_CELL = 60;
  private static final Pattern FORMULA = Pattern.compile("(?s)(\\s*[=+\\-@＝＋－＠]|[\\t\\r\\n]).*");
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][+-]?\\d+)?");

  private RowsReport() {}

  public static String text(RowList list) {
    return text(list, WIDEST_CELL);
  }

  /** Labelled rows, with each type in the word that the counts have for it. */
  public static RowList inPlainWords(RowList list) {
    int type = Column.names(list.columns()).lastIndexOf("_type");
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (List<@Nullable String> row : list.rows()) {
      List<@Nullable String> worded = new ArrayList<>(row);
      worded.set(
          type,
          switch (String.valueOf(row.get(type))) {
            case "missed" -> "missing";
            case "extra" -> "spurious";
            default -> StringUtils.isEmpty(row.get(type + 1)) ? "right" : "wrong";
          });
      rows.add(worded);
    }
    return new RowList(list.columns(), rows, list.isCut());
  }

  /** A URI is of no use once it is cut. */
  public static String wholeText(RowList list) {
    return text(list, Integer.MAX_VALUE);
  }

  private static String text(RowList list, int widest) {
    return list.rows().isEmpty() && !list.isCut()
        ? "No rows to show.\n"
        : String.join("\n", grid(list, widest).lines()) + "\n";
  }

  static Grid grid(RowList list) {
    return grid(list, WIDEST_CELL);
  }

  private static Grid grid(RowList list, int widest) {
    List<Column> columns = list.columns();
    return new Grid(
        columns.stream().map(c -> c.type().isNumeric() ? "r" : "l").collect(joining()),
        Column.names(columns),
        list.rows().stream()
            .map(
                row ->
                    Sql.map(Util.range(row.size()), i -> shown(columns.get(i), row.get(i), widest)))
            .toList());
  }

  public static String csv(RowList list) {
    StringWriter text = new StringWriter();
    try (RowWriter writer = csv(list.columns(), text)) {
      for (List<@Nullable String> row : list.rows()) {
        writer.add(row);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  public static RowWriter csv(List<Column> columns, Writer out) throws IOException {
    out.append(String.join(",", Sql.map(Column.names(columns), RowsReport::csvText))).append('\n');
    List<Boolean> areNumeric = columns.stream().map(column -> column.type().isNumeric()).toList();
    return new RowWriter() {
      @Override
      public void add(List<@Nullable String> row) throws IOException {
        for (int i = 0; i < row.size(); i++) {
          String cell = row.get(i);
          out.append(
              cell == null
                  ? ""
                  : areNumeric.get(i) && NUMBER.matcher(cell).matches() ? cell : csvText(cell));
          out.append(i + 1 < row.size() ? ',' : '\n');
        }
      }

      @Override
      public void close() throws IOException {
        out.close();
      }
    };
  }

  public static RowWriter json(List<Column> columns, Writer out) throws IOException {
    return json(out, row -> object(columns, row), "\n");
  }

  static RowWriter json(Writer out, Function<List<@Nullable String>, ObjectNode> shape, String end)
      throws IOException {
    SequenceWriter array =
        new ObjectMapper()
            .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
            .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
            .writerWithDefaultPrettyPrinter()
            .writeValuesAsArray(out);
    return new RowWriter() {
      @Override
      public void add(List<@Nullable String> row) throws IOException {
        array.write(shape.apply(row));
      }

      @Override
      public void close() throws IOException {
        try (out) {
          array.close();
          out.append(end);
        }
      }
    };
  }

  static ArrayNode tree(RowList list) {
    ArrayNode rows = JsonNodeFactory.instance.arrayNode();
    list.rows().forEach(row -> rows.add(object(list.columns(), row)));
    return rows;
  }

  static ObjectNode object(List<Column> columns, List<@Nullable String> row) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    for (int i = 0; i < row.size(); i++) {
      Column column = columns.get(i);
      String cell = row.get(i);
      if (cell != null && isNumber(column, cell)) {
        json.put(column.name(), new BigDecimal(cell));
      } else if (cell != null && column.type().equals(ColumnType.BOOLEAN)) {
        json.put(column.name(), Boolean.parseBoolean(cell));
      } else {
        json.put(column.name(), cell);
      }
    }
    return json;
  }

  private static String shown(Column column, @Nullable String cell, int widest) {
    if (cell != null && column.name().equals("_coef") && isNumber(column, cell)) {
      return String.format(Locale.ROOT, "%.2f", Double.parseDouble(cell));
    }
    if (column.name().startsWith("_expected_") && (cell == null || isNumber(column, cell))) {
      return cell == null
          ? ""
          : Numbers.within(Double.parseDouble(cell), Math.abs(Double.parseDouble(cell)) / 100)
              .replace(",", "");
    }
    return cell == null
        ? "NULL"
        : column.name().startsWith("_") ? cell : StringUtils.abbreviate(cell, widest);
  }

  /**
   * A spreadsheet would run a text that starts like a formula, so it gets an apostrophe. Some split
   * at a semicolon.
   */
  private static String csvText(String text) {
    String inert = FORMULA.matcher(text).matches() ? "'" + text : text;
    return StringUtils.containsNone(inert, "\",;\t\r\n")
        ? inert
        : '"' + inert.replace("\"", "\"\"") + '"';
  }

  private static boolean isNumber(Column column, String cell) {
    return column.type().isNumeric() && NUMBER.matcher(cell).matches();
  }
}
