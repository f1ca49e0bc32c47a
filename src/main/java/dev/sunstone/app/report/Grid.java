package dev.sunstone.app.report;

import static j2html.TagCreator.each;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.tr;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.sunstone.sql.Sql;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.jline.utils.WCWidth;

/**
 * A table with a row for each item, which is given its columns one by one. It prints as text, as
 * Markdown and on a page.
 */
public final class Grid<T> {
  /** The style sheet gives this much room to a cell that `breaks`. */
  private static final int LONGEST_WORD = 24;

  private final List<T> items;
  private final boolean isHidden;
  private final List<Field<T>> fields = new ArrayList<>();

  private record Field<T>(
      String title,
      boolean alignsRight,
      Function<T, String> cell,
      Function<T, DomContent> onPage) {}

  private Grid(List<T> items, boolean isHidden) {
    this.items = items;
    this.isHidden = isHidden;
  }

  public static <T> Grid<T> of(List<T> items) {
    return new Grid<>(items, false);
  }

  /** Without items it prints nothing, not even its header. */
  public static <T> Grid<T> ifAny(List<T> items) {
    return new Grid<>(items, items.isEmpty());
  }

  public Grid<T> left(String title, Function<T, String> cell) {
    return column(title, false, cell);
  }

  public Grid<T> right(String title, Function<T, String> cell) {
    return column(title, true, cell);
  }

  Grid<T> column(String title, boolean alignsRight, Function<T, String> cell) {
    fields.add(new Field<>(title, alignsRight, cell, item -> text(cell.apply(item))));
    return this;
  }

  /** Keeps the column that was just added only if this holds. */
  Grid<T> onlyIf(boolean isWanted) {
    if (!isWanted) {
      fields.remove(fields.size() - 1);
    }
    return this;
  }

  /** Has a page link the names in the columns of text that have been added. */
  Grid<T> linking(Prose prose) {
    fields.replaceAll(
        field ->
            field.alignsRight
                ? field
                : new Field<>(
                    field.title, false, field.cell, item -> prose.of(field.cell.apply(item))));
    return this;
  }

  /** What a page shows in the column that was just added. Its text still decides its width. */
  Grid<T> onPage(Function<T, DomContent> content) {
    Field<T> last = fields.remove(fields.size() - 1);
    fields.add(new Field<>(last.title, last.alignsRight, last.cell, content));
    return this;
  }

  List<T> items() {
    return items;
  }

  /** An item's cells that are not empty, each after its column's title. */
  List<String> labelled(T item) {
    return fields.stream()
        .filter(field -> !field.cell.apply(item).isEmpty())
        .map(field -> field.title + " " + field.cell.apply(item))
        .toList();
  }

  public List<String> lines() {
    List<List<String>> columns = used().stream().map(this::padded).toList();
    return Sql.map(
        Util.range(isHidden ? 0 : items.size() + 1),
        row ->
            columns.stream().map(cells -> cells.get(row)).collect(joining("  ")).stripTrailing());
  }

  String markdown() {
    List<Field<T>> used = used();
    List<String> lines = new ArrayList<>(List.of(markdownRow(Sql.map(used, Field::title))));
    lines.add(
        "|" + String.join("|", Sql.map(used, field -> field.alignsRight ? "--:" : "---")) + "|");
    items.forEach(item -> lines.add(markdownRow(Sql.map(used, field -> field.cell.apply(item)))));
    return isHidden ? "" : String.join("\n", lines);
  }

  /** Its class tells the style sheet below what width each row becomes a list of labelled cells. */
  public DomContent html() {
    List<Field<T>> used = used();
    int width = used.stream().mapToInt(field -> leastWidth(field) + 2).sum();
    String style =
        width <= 34
            ? "slim"
            : width <= 68 ? "middling" : width <= 104 ? "broad" : width <= 132 ? "vast" : "stacked";
    DomContent rows = each(items, item -> tr(each(used, field -> cell(field, item))));
    return isHidden
        ? text("")
        : table(thead(tr(each(used, this::heading))), tbody(rows)).withClass(style);
  }

  /** The columns that have a title or a cell. */
  private List<Field<T>> used() {
    return fields.stream()
        .filter(field -> !field.title.isEmpty() || cells(field).anyMatch(cell -> !cell.isEmpty()))
        .toList();
  }

  private Stream<String> cells(Field<T> field) {
    return items.stream().map(field.cell);
  }

  private List<String> padded(Field<T> field) {
    List<String> cells =
        Stream.concat(Stream.of(field.title), cells(field)).map(TextReport::printable).toList();
    int width = cells.stream().mapToInt(Grid::width).max().orElseThrow();
    return Sql.map(
        cells,
        cell -> {
          String padding = " ".repeat(width - width(cell));
          return field.alignsRight ? padding + cell : cell + padding;
        });
  }

  /** In a terminal's columns, of which Japanese takes two for a character and an accent none. */
  private static int width(String text) {
    return text.codePoints().map(point -> Math.max(0, WCWidth.wcwidth(point))).sum();
  }

  private static String markdownRow(List<String> cells) {
    return cells.stream().map(Markdown::inert).collect(joining(" | ", "| ", " |"));
  }

  private DomContent heading(Field<T> field) {
    return th(field.title).withScope("col").withCondClass(field.alignsRight, "number");
  }

  private DomContent cell(Field<T> field, T item) {
    return td(field.onPage.apply(item))
        .attr("data-label", field.title)
        .withCondClass(field.alignsRight, "number")
        .withCondClass(
            !field.alignsRight && widestWord(field.cell.apply(item)) > LONGEST_WORD, "breaks");
  }

  private static int widestWord(String text) {
    return Splitter.on(' ').splitToStream(text).mapToInt(Grid::width).max().orElse(0);
  }

  /** In characters. Text wraps between words, a long word anywhere, and a number not at all. */
  private int leastWidth(Field<T> field) {
    return IntStream.concat(
            IntStream.of(widestWord(field.title)),
            cells(field)
                .mapToInt(
                    cell ->
                        field.alignsRight ? width(cell) : Math.min(LONGEST_WORD, widestWord(cell))))
        .max()
        .orElse(0);
  }
}
