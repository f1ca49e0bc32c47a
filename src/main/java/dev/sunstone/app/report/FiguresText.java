package dev.sunstone.app.report;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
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
    List<Figure> figures = list.rows().stream().map(row -> Figure.of(row, port)).toList();
    List<String> lines = new ArrayList<>(lead(port, figures));
    lines.addAll(GroundsReport.open(estimate));
    lines.addAll(List.of(Phrases.coverage(estimate, true), ""));
    if (!figures.isEmpty()) {
      lines.addAll(Figure.withTruths(grid(figures), estimate).lines());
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
    String start = (isFiltered ? "In all of " : "In ") + port.name() + ", ";
    List<String> lead = new ArrayList<>();
    for (Measurement.ColumnResult off : asked(port.figuresOff().stream())) {
      lead.add(start + off.name() + " is " + OffBy.of(off) + "." + largest(figures, off.name()));
    }
    Stream<Measurement.ColumnResult> others =
        port.columns().stream().filter(own -> own.wrong() > 0 && !port.figuresOff().contains(own));
    asked(others).forEach(column -> lead.add(start + Phrases.column(column).orElseThrow() + "."));
    Counts counts = requireNonNull(port.measurement()).counts();
    String rows =
        lead.isEmpty()
            ? (isFiltered ? "Among all the rows of " : "Rows of ") + port.name()
            : "Among those are whole rows";
    Phrases.damage(new Counts(0, 0, counts.missed(), counts.extra()))
        .ifPresent(damage -> lead.add(rows + ": " + damage + "."));
    return lead.isEmpty() && port.grounds().unknownIn().isEmpty()
        ? List.of("In " + port.name() + ", no repair changes these numbers.")
        : lead;
  }

  private List<Measurement.ColumnResult> asked(Stream<Measurement.ColumnResult> columns) {
    return columns.filter(column -> names.contains(column.name())).limit(MOST_SENTENCES).toList();
  }

  private String largest(List<Figure> figures, String column) {
    Figure first = Iterables.find(figures, figure -> figure.column().equals(column), null);
    if (first == null || isFiltered || first.key().isEmpty() || first.excess() == 0) {
      return "";
    }
    List<String> key =
        Sql.map(
            Ord.zip(first.key()),
            part -> list.columns().get(part.i).name() + " " + StringUtils.abbreviate(part.e, 40));
    return " The largest difference is for " + Sql.list(key) + ".";
  }

  private Grid<Figure> grid(List<Figure> figures) {
    Grid<Figure> grid = Grid.of(figures);
    for (Ord<Column> key : Ord.zip(Figure.keyOf(list))) {
      grid.column(key.e.name(), key.e.type().isNumeric(), figure -> figure.shownKey(key.i));
    }
    return names.size() > 1
        ? grid.left("column", Figure::column).right("today", Figure::shownToday)
        : grid.right(names.get(0) + " today", Figure::shownToday);
  }
}
