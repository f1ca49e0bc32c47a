package dev.sunstone.app.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.figures.Figures;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/**
 * Figures for people.
 *
 * @param names the columns whose figures were asked for
 * @param isFiltered whether only some rows were
 */
public record FiguresText(RowList list, List<String> names, boolean isFiltered) {
  private static final int MOST_SENTENCES = 5;

  public String render(Assessment estimate) {
    PortResult port = estimate.ports().get(0);
    List<Figure> figures = list.rows().stream().map(Figure::of).toList();
    List<String> lines = new ArrayList<>(lead(port, figures));
    lines.addAll(List.of(Phrases.coverage(estimate, true), ""));
    if (!figures.isEmpty()) {
      lines.addAll(grid(figures, estimate).lines());
    }
    lines.add("");
    if (list.isCut()) {
      lines.add("The largest differences come first. Raise --limit for more.");
    } else if (figures.isEmpty() && !names.isEmpty()) {
      lines.add(isFiltered ? "No row meets the condition." : "It has no rows.");
    }
    Phrases.basis(estimate).ifPresent(lines::add);
    return TextReport.of(lines);
  }

  private List<String> lead(PortResult port, List<Figure> figures) {
    if (names.isEmpty()) {
      return List.of(
          port.name() + " has no figures: outside its key, it has no number but identifiers.");
    }
    if (port.isInDoubt()) {
      return List.of(port.name() + " is in doubt, so nothing tells what its numbers should be.");
    }
    if (port.hasNoKnownDamage()) {
      return List.of(port.name() + " has no known damage.");
    }
    List<String> lead = new ArrayList<>();
    port.figuresOff().stream()
        .filter(column -> names.contains(column.name()))
        .limit(MOST_SENTENCES)
        .forEach(
            column ->
                lead.add(
                    (isFiltered ? "In all of " : "In ")
                        + port.name()
                        + ", "
                        + column.name()
                        + " is "
                        + OffBy.of(column)
                        + "."
                        + largest(figures, column.name()).orElse("")));
    port.columns().stream()
        .filter(
            column ->
                names.contains(column.name())
                    && column.wrong() > 0
                    && !port.figuresOff().contains(column))
        .limit(MOST_SENTENCES)
        .forEach(
            column ->
                lead.add(
                    (isFiltered ? "In all of " : "In ")
                        + port.name()
                        + ", "
                        + Phrases.column(column).orElseThrow()
                        + "."));
    Counts counts = requireNonNull(port.measurement()).counts();
    Phrases.damage(new Counts(0, 0, counts.missed(), counts.extra()))
        .ifPresent(
            damage ->
                lead.add(
                    (lead.isEmpty()
                            ? (isFiltered ? "Among all the rows of " : "Rows of ") + port.name()
                            : "Among those are whole rows")
                        + ": "
                        + damage
                        + "."));
    return lead.isEmpty()
        ? List.of("In " + port.name() + ", no repair changes these numbers.")
        : lead;
  }

  private Optional<String> largest(List<Figure> figures, String column) {
    return figures.stream()
        .filter(figure -> figure.column().equals(column))
        .findFirst()
        .filter(figure -> !isFiltered && !figure.key().isEmpty() && figure.excess() != 0)
        .map(
            figure ->
                " The largest difference is for "
                    + Sql.list(
                        Util.range(figure.key().size()),
                        i ->
                            list.columns().get(i).name()
                                + " "
                                + StringUtils.abbreviate(figure.key().get(i), 40))
                    + ".");
  }

  private Grid grid(List<Figure> figures, Assessment estimate) {
    List<Column> key = Util.skipLast(list.columns(), Figures.FIELDS.size());
    boolean namesColumns = names.size() > 1;
    boolean showsChances =
        figures.stream().anyMatch(figure -> figure.exists() < 1 || !figure.isPresent());
    return new Grid(
        key.stream().map(column -> column.type().isNumeric() ? "r" : "l").collect(joining())
            + "lrrrll",
        Sql.concat(
            Column.names(key),
            namesColumns ? "column" : "",
            namesColumns ? "today" : names.get(0) + " today",
            "should be",
            figures.stream().allMatch(figure -> figure.shownRange().isEmpty())
                ? ""
                : RangeText.title(estimate),
            "off by",
            showsChances ? "the row belongs" : ""),
        figures.stream()
            .map(
                figure ->
                    Sql.concat(
                        Sql.map(figure.key(), cell -> StringUtils.abbreviate(cell, 60)),
                        namesColumns ? figure.column() : "",
                        figure.shownToday(),
                        figure.shownTruth(),
                        figure.shownRange(),
                        figure.offBy(),
                        showsChances ? figure.chance() : ""))
            .toList());
  }
}
