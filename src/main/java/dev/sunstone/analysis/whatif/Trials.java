package dev.sunstone.analysis.whatif;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.analysis.assess.Run;
import dev.sunstone.catalog.ProductScope;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.damage.Mishap;
import dev.sunstone.eval.damage.Trial;
import dev.sunstone.plan.Identifiers;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.source.GeneratedColumns;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/**
 * Chooses what to try: what was asked for, or else what the ports read and the errors that suit it.
 */
public final class Trials {
  private final Run run;
  private final List<TriedPort> ports;
  private final Question question;
  private final Function<LabelledTable, Relation> samples;
  private final Map<LabelledTable, double[]> kinds = new HashMap<>();

  public Trials(Experiment experiment, List<TriedPort> ports, Question question) {
    this.run = experiment.run();
    this.ports = ports;
    this.question = question;
    this.samples = table -> experiment.target(table).sample();
  }

  static InputColumn column(Run run, Text name) {
    if (!name.value().contains(".")) {
      throw Problem.input(name.place(), "`" + name + "` names no table. Write TABLE.COLUMN.");
    }
    LabelledTable table =
        table(run, name.withValue(StringUtils.substringBeforeLast(name.value(), ".")));
    int column =
        table.table().column(name.withValue(StringUtils.substringAfterLast(name.value(), ".")));
    if (run.source().generated().expanded(table.table()).contains(column)) {
      throw Problem.input(
          name.place(),
          name
              + " is generated, and errors strike the columns that it is made from. Name one of"
              + " those: "
              + Sql.list(
                  GeneratedColumns.madeFrom(table.table(), column),
                  each -> new InputColumn(table, each).name())
              + ".");
    }
    return new InputColumn(table, column);
  }

  public List<Trial> all() {
    List<Trial> trials = new ArrayList<>();
    for (Text name : question.columns()) {
      InputColumn column = column(run, name);
      question
          .mishaps()
          .forEach(
              mishap ->
                  obstacle(column, mishap)
                      .ifPresent(
                          why -> {
                            throw Problem.input(
                                name.place(),
                                "`" + mishap + "` cannot strike " + name + ": " + why);
                          }));
      trials.addAll(onColumn(column));
    }
    List<LabelledTable> tables =
        question.columns().isEmpty() && question.tables().isEmpty()
            ? ports.stream().flatMap(port -> port.tables().stream()).distinct().toList()
            : question.tables().stream().map(name -> table(run, name)).toList();
    for (LabelledTable table : tables) {
      trials.addAll(on(table, ports.stream().flatMap(port -> port.columnsOf(table).stream())));
    }
    return trials.stream().distinct().toList();
  }

  /** Those of a table's rows and of all its columns, whatever reads them. */
  public List<Trial> onAllOf(LabelledTable table) {
    return on(table, Util.range(table.columns().size()).stream());
  }

  private List<Trial> on(LabelledTable table, Stream<Integer> columns) {
    Stream<Trial> onRows =
        (question.mishaps().isEmpty() ? List.of(Mishap.DUPLICATE, Mishap.DROP) : question.mishaps())
            .stream()
                .filter(Mishap::strikesRows)
                .map(mishap -> new Trial(table, OptionalInt.empty(), mishap));
    Stream<Trial> onCells =
        columns
            .distinct()
            .filter(column -> !run.source().generated().expanded(table.table()).contains(column))
            .sorted()
            .flatMap(column -> onColumn(new InputColumn(table, column)).stream());
    return Stream.concat(onCells, onRows).toList();
  }

  private static LabelledTable table(Run run, Text name) {
    ProductScope scope = run.source().scopes().get(0);
    if (scope.portCalled(name.value()).isPresent()) {
      throw Problem.input(
          name.place(),
          name + " is a port, and errors strike the source. Name one of the tables that it reads.");
    }
    Table table = run.source().catalog().table(scope.table(name));
    if (run.source().expansion(table).isPresent()) {
      throw Problem.input(
          name.place(), name + " is a view, whose readers read its tables. Name one of those.");
    }
    return run.labels().of(table);
  }

  private List<Trial> onColumn(InputColumn column) {
    List<Mishap> wanted =
        !question.mishaps().isEmpty()
            ? question.mishaps()
            : isIdentifier(column)
                ? List.of(Mishap.NULL, Mishap.SWAP)
                : List.of(Mishap.NULL, Mishap.SWAP, Mishap.HUNDREDFOLD);
    return wanted.stream()
        .filter(mishap -> obstacle(column, mishap).isEmpty())
        .map(mishap -> new Trial(column.table(), OptionalInt.of(column.position()), mishap))
        .toList();
  }

  private Optional<String> obstacle(InputColumn column, Mishap mishap) {
    ColumnType type = column.table().columns().get(column.position()).type();
    return Optional.ofNullable(
        mishap.strikesRows()
            ? "it strikes whole rows. Use --input " + column.table() + "."
            : !mishap.suits(type)
                ? "the column is %s, and no %s. Try `null` or `swap`."
                    .formatted(type.sql(), mishap.equals(Mishap.TYPO) ? "text" : "number")
                : mishap.equals(Mishap.SWAP)
                        && kinds
                                .computeIfAbsent(column.table(), this::countKinds)[
                                column.position()]
                            < 2
                    ? "the column has no two values. Try `null`."
                    : null);
  }

  private double[] countKinds(LabelledTable table) {
    Exprs counts =
        each(Ord.zip(table.columns()), column -> col(column.i).comparable(column.e.type()).asText())
            .map(
                cell ->
                    when(min(cell).eq(max(cell)), lit(1), least(lit(2), count(cell)))
                        .plus(oneIf(count(cell).lt(count()))));
    return table.engine().summarise(select(counts).from(samples.apply(table)));
  }

  /** A name is not multiplied by mistake. */
  private boolean isIdentifier(InputColumn column) {
    return Identifiers.identifies(column, run.checks())
        || Column.isNamedLikeAnId(column.name())
        || ports.stream().anyMatch(port -> port.joined().contains(column));
  }
}
