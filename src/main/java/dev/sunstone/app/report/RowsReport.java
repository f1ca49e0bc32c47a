package dev.sunstone.app.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.connector.Column;
import dev.sunstone.connector.ColumnType;
import dev.sunstone.syntax.Sql;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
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

  /** A URI is of no use once it is cut. */
  public static String wholeText(RowList list) {
    return text(list, Integer.MAX_VALUE);
  }

  private static String text(RowList list, int widest) {
    return list.rows().isEmpty()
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
    StringBuilder csv =
        new StringBuilder(
                String.join(",", Sql.map(Column.names(list.columns()), RowsReport::csvText)))
            .append('\n');
    for (List<@Nullable String> row : list.rows()) {
      for (int i = 0; i < row.size(); i++) {
        String cell = row.get(i);
        csv.append(
            cell == null ? "" : isNumber(list.columns().get(i), cell) ? cell : csvText(cell));
        csv.append(i + 1 < row.size() ? ',' : '\n');
      }
    }
    return csv.toString();
  }

  public static String json(RowList list) {
    return tree(list).toPrettyString() + "\n";
  }

  static ArrayNode tree(RowList list) {
    ArrayNode rows = JsonNodeFactory.instance.arrayNode();
    List<String> names = Column.names(list.columns());
    for (List<@Nullable String> row : list.rows()) {
      ObjectNode json = rows.addObject();
      for (int i = 0; i < row.size(); i++) {
        Column column = list.columns().get(i);
        String cell = row.get(i);
        if (cell != null && isNumber(column, cell)) {
          json.put(names.get(i), new BigDecimal(cell));
        } else if (cell != null && column.type().equals(ColumnType.BOOLEAN)) {
          json.put(names.get(i), Boolean.parseBoolean(cell));
        } else {
          json.put(names.get(i), cell);
        }
      }
    }
    return rows;
  }

  private static String shown(Column column, @Nullable String cell, int widest) {
    if (cell != null && column.name().equals("_coef") && isNumber(column, cell)) {
      return String.format(Locale.ROOT, "%.2f", Double.parseDouble(cell));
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
    return inert.matches("[^\",;\\t\\r\\n]*") ? inert : '"' + inert.replace("\"", "\"\"") + '"';
  }

  private static boolean isNumber(Column column, String cell) {
    return column.type().isNumeric() && NUMBER.matcher(cell).matches();
  }
}
