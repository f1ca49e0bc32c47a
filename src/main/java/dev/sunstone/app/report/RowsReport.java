package dev.sunstone.app.report;

import static j2html.TagCreator.mark;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.SequenceWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.RowSource;
import dev.sunstone.analysis.fix.Worklist;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import j2html.tags.DomContent;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.calcite.linq4j.Ord;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;

/** A list of rows as a table for people, as CSV and as JSON. */
public final class RowsReport {
  private static final Pattern FORMULA = Pattern.compile("(?s)(\\s*[=+\\-@＝＋－＠]|[\\t\\r\\n]).*");
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][+-]?\\d+)?");

  private RowsReport() {}

  public static String text(RowList list) {
    return text(list, CellDisplay::brief);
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

  /** A {@link Worklist}'s rows, which end in a suggestion, its chance and its effect, rounded. */
  public static RowList asAdvice(RowList list) {
    int effect = list.columns().size() - 1;
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (List<@Nullable String> row : list.rows()) {
      List<@Nullable String> worded = new ArrayList<>(row);
      String chance = row.get(effect - 1);
      String share = row.get(effect);
      if (chance == null) {

        worded.set(effect - 2, "");
      }
      worded.set(effect - 1, chance == null ? "" : chance(Double.parseDouble(chance)));
      worded.set(effect, share == null ? "" : effect(Double.parseDouble(share)));
      rows.add(worded);
    }
    return new RowList(list.columns(), rows, list.isCut());
  }

  /** A line for each rewrite and then an empty one, or nothing. */
  public static String rewrites(List<Worklist.Rewrite> rewrites) {
    boolean namesColumns = rewrites.stream().map(Worklist.Rewrite::column).distinct().count() > 1;
    Function<@Nullable String, String> shown = value -> CellDisplay.brief(CellDisplay.shown(value));
    List<String> lines =
        Sql.map(
            rewrites,
            own ->
                "%s%s → %s, %s, chance %s"
                    .formatted(
                        namesColumns ? own.column() + ": " : "",
                        shown.apply(own.from()),
                        shown.apply(own.to()),
                        Numbers.count((double) own.rows(), "row"),
                        chance(own.chance())));
    return lines.isEmpty() ? "" : TextReport.of(lines) + "\n";
  }

  /** It is rounded down, so that nothing looks surer than the SQL takes it to be. */
  private static String chance(double chance) {
    return String.format(Locale.ROOT, "%.2f", Math.floor(100 * chance + 1e-9) / 100);
  }

  private static String effect(double share) {
    return new BigDecimal(100 * share)
            .round(new MathContext(2))
            .stripTrailingZeros()
            .toPlainString()
        + "%";
  }

  /** A URI is of no use once it is cut. */
  public static String wholeText(RowList list) {
    return text(list, cell -> cell);
  }

  private static String text(RowList list, UnaryOperator<String> cut) {
    return list.rows().isEmpty() && !list.isCut()
        ? "No rows to show.\n"
        : String.join("\n", grid(list, cut, List.of()).lines()) + "\n";
  }

  static Grid<?> grid(RowList list, Collection<String> marked) {
    return grid(list, CellDisplay::brief, marked);
  }

  private static Grid<?> grid(RowList list, UnaryOperator<String> cut, Collection<String> marked) {
    Grid<List<@Nullable String>> grid = Grid.of(list.rows());
    for (Ord<Column> column : Ord.zip(list.columns())) {
      String name = column.e.name();
      Function<List<@Nullable String>, String> whole = row -> shown(column.e, row.get(column.i));
      Function<List<@Nullable String>, DomContent> onPage = whole.andThen(CellDisplay::onPage);
      grid.column(
              name, column.e.type().isNumeric(), name.startsWith("_") ? whole : whole.andThen(cut))
          .onPage(marked.contains(name) ? onPage.andThen(cell -> mark(cell)) : onPage);
    }
    return grid;
  }

  public static String csv(RowList list) {
    return csvHeader(list.columns())
        + list.rows().stream().map(row -> csvLine(list.columns(), row)).collect(joining());
  }

  /** Writes up to {@code limit} rows without holding them, and tells whether there are more. */
  public static boolean csv(RowSource rows, int limit, Writer out) throws IOException {
    List<Column> columns = rows.columns();
    out.append(csvHeader(columns));
    return rows.read(limit, Failable.asConsumer(row -> out.append(csvLine(columns, row))));
  }

  /** The same, as a JSON array. */
  public static boolean json(RowSource rows, int limit, Writer out) throws IOException {
    List<Column> columns = rows.columns();
    boolean isCut = json(rows, limit, out, row -> object(columns, row));
    out.append('\n');
    return isCut;
  }

  static boolean json(
      RowSource rows, int limit, Writer out, Function<List<@Nullable String>, ObjectNode> shape)
      throws IOException {
    try (SequenceWriter array =
        JsonReport.WRITER
            .without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
            .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
            .writeValuesAsArray(out)) {
      return rows.read(limit, Failable.asConsumer(row -> array.write(shape.apply(row))));
    }
  }

  static ObjectNode object(List<Column> columns, List<@Nullable String> row) {
    ObjectNode json = JsonReport.object();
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

  private static String shown(Column column, @Nullable String cell) {
    if (cell != null && column.name().equals("_coef") && isNumber(column, cell)) {
      return String.format(Locale.ROOT, "%.2f", Double.parseDouble(cell));
    }
    if (column.name().startsWith("_expected_") && (cell == null || isNumber(column, cell))) {
      return cell == null
          ? ""
          : Numbers.within(Double.parseDouble(cell), Math.abs(Double.parseDouble(cell)) / 100)
              .replace(",", "");
    }
    // Sunstone's own columns are empty where they have nothing to say.
    return column.name().startsWith("_") && "".equals(cell) ? "" : CellDisplay.shown(cell);
  }

  private static String csvHeader(List<Column> columns) {
    return String.join(",", Sql.map(Column.names(columns), RowsReport::csvText)) + "\n";
  }

  private static String csvLine(List<Column> columns, List<@Nullable String> row) {
    StringJoiner line = new StringJoiner(",", "", "\n");
    for (int i = 0; i < row.size(); i++) {
      String cell = row.get(i);
      line.add(cell == null ? "" : isNumber(columns.get(i), cell) ? cell : csvText(cell));
    }
    return line.toString();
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
    return NUMBER.matcher(cell).matches() && column.type().isNumeric();
  }
}
