package dev.sunstone.app.report;

import static j2html.TagCreator.each;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.tr;

import com.google.common.base.Splitter;
import j2html.tags.DomContent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;

/**
 * A grid on a page. Where the page is too narrow for its columns, each row becomes a list of
 * labelled cells.
 */
final class HtmlTable {
  private final Grid grid;
  private final Map<List<Integer>, DomContent> special = new HashMap<>();

  HtmlTable(Grid grid) {
    this.grid = grid;
  }

  /** Shows something else for a cell's text, which still decides the column's width. */
  void set(int row, int column, DomContent content) {
    special.put(List.of(row, column), content);
  }

  /** Makes each first cell a link to the part of the page that has its name. */
  HtmlTable linking(String kind) {
    Ord.forEach(grid.rows(), (cells, row) -> set(row, 0, HtmlPage.link(kind, cells.get(0))));
    return this;
  }

  DomContent render() {
    List<Integer> columns = grid.usedColumns();
    int width = columns.stream().mapToInt(column -> leastWidth(column) + 2).sum();
    return table(
            thead(
                tr(
                    each(
                        columns,
                        c ->
                            th(grid.header().get(c))
                                .withScope("col")
                                .withCondClass(grid.alignsRight(c), "number")))),
            tbody(each(Util.range(grid.rows().size()), r -> tr(each(columns, c -> cell(r, c))))))
        .withClass(
            width <= 34 ? "slim" : width <= 68 ? "middling" : width <= 104 ? "broad" : "stacked");
  }

  private DomContent cell(int row, int column) {
    return td(special.getOrDefault(List.of(row, column), text(grid.rows().get(row).get(column))))
        .attr("data-label", grid.header().get(column))
        .withCondClass(grid.alignsRight(column), "number");
  }

  /** In characters. Text wraps between words, and a number not at all. */
  private int leastWidth(int column) {
    Stream<String> cells = grid.rows().stream().map(row -> row.get(column));
    Function<String, Stream<String>> words = Splitter.on(' ')::splitToStream;
    return Stream.concat(
            words.apply(grid.header().get(column)),
            grid.alignsRight(column) ? cells : cells.flatMap(words))
        // Most scripts beyond these are twice as wide.
        .mapToInt(word -> word.codePoints().map(point -> point < 0x1100 ? 1 : 2).sum())
        .max()
        .orElse(0);
  }
}
