package dev.sunstone.analysis.assess;

import static dev.sunstone.sql.Dsl.TRUE;
import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.cols;
import static dev.sunstone.sql.Dsl.max;
import static dev.sunstone.sql.Dsl.min;
import static dev.sunstone.sql.Dsl.select;
import static dev.sunstone.sql.Dsl.selectAll;
import static dev.sunstone.sql.Dsl.unionAll;

import com.google.common.collect.Collections2;
import com.google.common.collect.Maps;
import dev.sunstone.catalog.Staged;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.frontend.scalar.Scalar;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.plan.Aggregation;
import dev.sunstone.plan.Attribute;
import dev.sunstone.plan.ColumnLineage;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.plan.Opaque;
import dev.sunstone.plan.OpenChoices;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.SettledColumns;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Doubt;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Tolerance;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.util.Util;

/** The engine may work on a copy, and round, compare or compute otherwise than the source does. */
public record CopyMeaning(Run run, PortQuery query) {
  /** A source may round an average to four decimals, as MariaDB does. */
  private static final Tolerance ROUNDING = new Tolerance(1e-6, 1e-4);

  /**
   * How the source's own rows for a port compare with the copy's.
   *
   * @param differs whether they were seen to differ, in what no open choice excuses
   * @param doubt what follows if flags reach the port, and more than rounding differs
   */
  public record Agreement(boolean differs, Optional<Doubt> doubt) {
    private static final Agreement WHOLE = new Agreement(false, Optional.empty());
  }

  /** Runs the port in the source, and warns of any difference. */
  public Agreement compareRows(TrackedRel plan) {
    Optional<Staged> own;
    try {
      own = run.source().resultOfOriginal(query.text());
    } catch (Problem refusal) {
      refusal.rethrowIfOfSource();
      query.warn(
          "source-differs",
          "the source cannot run this SQL ("
              + refusal.getMessage()
              + "), so the counts are for DuckDB's reading of it.");
      return Agreement.WHOLE;
    }
    if (own.isEmpty()) {
      return Agreement.WHOLE;
    }
    try {
      return compare(plan, own.get().table(), run.source().runnable(query.sql()));
    } finally {
      run.engine().drop(own.get().table());
    }
  }

  /** Today's rows may agree with the source's, and a drawn value still be read otherwise. */
  List<Doubt> ofDrawnValues(Port plan) {
    String message =
        "a flagged cell goes through %s(), which means something else in Sunstone's copy than in"
            + " the source. Write it with other functions.";
    Stream<String> functions =
        plan.nodes()
            .filter(TrackedRel::isReached)
            .flatMap(CopyMeaning::functionsOfDrawnValues)
            .filter(run.source()::meansOtherwise)
            .distinct();
    return Stream.concat(functions.map(message::formatted), ofCollations(plan).stream())
        .map(doubt -> new Doubt("source-differs", doubt))
        .toList();
  }

  private Agreement compare(TrackedRel plan, Relation own, Relation copy) {
    List<Column> common = run.engine().describe(unionAll(selectAll(own), selectAll(copy)));
    BiFunction<List<Integer>, Tolerance, Counts> bags =
        (positions, within) -> compareBags(common, positions, within, own, copy);
    List<Integer> all = Util.range(common.size());
    Counts counts = bags.apply(all, Tolerance.NONE);
    if (isWhole(counts)) {
      return Agreement.WHOLE;
    }
    String seen =
        "the source returns %s and Sunstone's copy %d, of which %d agree"
            .formatted(
                Numbers.count(counts.observed(), "row"),
                Math.round(counts.similar() + counts.missed()),
                Math.round(counts.similar()));
    Optional<String> choice = OpenChoices.in(plan).or(query::volatileFunction);
    if (choice.isPresent()
        && SettledColumns.of(plan).stream()
            .allMatch(settled -> isWhole(bags.apply(settled, Tolerance.NONE)))) {
      query.warn(
          "open-choice",
          "%s. %s may leave each a choice, and the counts are for the copy."
              .formatted(seen, choice.get()));
      return Agreement.WHOLE;
    }
    query.warn(
        "source-differs",
        "%s. The two round, average or compare differently%s, and the counts are for the copy."
            .formatted(seen, comparisons()));
    String advice =
        ". Compare text in one letter case, as with lower(), cast what is divided or averaged, and"
            + " take times in UTC.";
    Doubt doubt = new Doubt("source-differs", seen + comparisons() + advice);
    return new Agreement(
        true, Optional.of(doubt).filter(any -> !isWhole(bags.apply(all, ROUNDING))));
  }

  private static boolean isWhole(Counts counts) {
    return counts.missed() + counts.extra() == 0;
  }

  private String comparisons() {
    List<String> rules = new ArrayList<>();
    for (Scan scan : query.plan().nodes(Scan.class)) {
      for (int position : scan.columns()) {
        InputColumn column = new InputColumn(scan.table(), position);
        rule(column).ifPresent(rule -> rules.add(column + " by " + rule));
      }
    }
    return rules.isEmpty()
        ? ""
        : " (the source compares " + Sql.list(rules.stream().distinct().toList()) + ")";
  }

  /** Compares two relations by the columns at some positions. With none, it counts their rows. */
  private Counts compareBags(
      List<Column> columns,
      List<Integer> positions,
      Tolerance within,
      Relation one,
      Relation other) {
    Select cells = select(cols(positions), TRUE.as("present"));
    List<String> names = Sql.columns(columns.size());
    List<Column> compared =
        Sql.concat(
            positions.stream().map(columns::get).toList(),
            List.of(new Column("present", ColumnType.BOOLEAN)));
    List<Integer> all = Util.range(compared.size());
    Map<Integer, Tolerance> tolerances =
        Maps.toMap(Collections2.filter(all, i -> compared.get(i).type().isNumeric()), i -> within);
    return Comparison.of(
            run.engine(),
            new Shape(compared, all, tolerances),
            cells.from(one.as("whole", names)),
            cells.from(other.as("whole", names)))
        .mean();
  }

  private static Stream<String> functionsOfDrawnValues(TrackedRel node) {
    if (node instanceof Opaque opaque) {
      return opaque.sql().mentions().functions().stream();
    }
    if (node instanceof Aggregation grouped) {
      return Ord.zip(grouped.calls()).stream()
          .filter(call -> node.attributes().get(grouped.groups().size() + call.i).flagged())
          .map(call -> SourceAggregate.functionName(call.e.getAggregation()));
    }
    List<Attribute> given =
        node.children().stream().flatMap(child -> child.attributes().stream()).toList();
    return node.expressions().stream().flatMap(expression -> functionsOfFlags(expression, given));
  }

  private static Stream<String> functionsOfFlags(RexNode expression, List<Attribute> given) {
    if (expression instanceof RexOver window) {
      return Stream.of(SourceAggregate.functionName(window.getAggOperator()));
    }
    if (!(expression instanceof RexCall call)
        || ExpressionSql.columnsOf(call).stream().noneMatch(i -> given.get(i).flagged())) {
      return Stream.of();
    }
    return Stream.concat(
        SourceOperator.scalar(call.getOperator()).stream().flatMap(Scalar::functions),
        call.getOperands().stream().flatMap(operand -> functionsOfFlags(operand, given)));
  }

  /**
   * A drawn text is one that its column holds. So a collation matters only if two of the texts that
   * the port compares differ in no more than case, accents or trailing spaces.
   */
  private Optional<String> ofCollations(Port plan) {
    ColumnLineage lineage = ColumnLineage.of(plan);
    List<InputColumn> compared =
        Stream.concat(lineage.rows().stream(), lineage.attributes().stream().flatMap(Set::stream))
            .filter(origin -> origin.use() != ColumnLineage.Use.IDENTITY)
            .map(ColumnLineage.Origin::column)
            .distinct()
            .filter(column -> rule(column).isPresent())
            .toList();
    return compared.stream()
        .filter(column -> column.table().flaggedCells(column.position()) > 0)
        .findFirst()
        .filter(any -> haveTwins(compared))
        .map(
            column ->
                "the source compares %s by %s, and Sunstone's copy letter by letter, which tells some of the texts apart. Spell them alike, or mend the flagged cells."
                    .formatted(column, rule(column).orElseThrow()));
  }

  private boolean haveTwins(List<InputColumn> columns) {
    Expr text = col("v");
    List<Select> texts = new ArrayList<>();
    for (InputColumn column : columns) {
      int at = column.position();
      texts.add(select(col(at).as(text)).from(column.table().rows(List.of(at))));
    }
    query.calls().texts().forEach(constant -> texts.add(select(constant.as(text))));
    return run.engine()
        .exists(
            select(TRUE.as("twins"))
                .from(unionAll(texts))
                .groupBy(Op.LOWER.of(Op.WITHOUT_ACCENTS.of(Op.RTRIM.of(text))))
                .having(min(text).ne(max(text))));
  }

  private Optional<String> rule(InputColumn column) {
    return column
        .table()
        .table()
        .ownComparison(column.position())
        .filter(any -> query.trustsLineageOf(column));
  }
}
