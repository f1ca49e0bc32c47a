package dev.sunstone.analysis.whatif;

import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.cols;
import static dev.sunstone.sql.Dsl.count;
import static dev.sunstone.sql.Dsl.countDistinct;
import static dev.sunstone.sql.Dsl.hash;
import static dev.sunstone.sql.Dsl.max;
import static dev.sunstone.sql.Dsl.min;
import static dev.sunstone.sql.Dsl.not;
import static dev.sunstone.sql.Dsl.select;
import static dev.sunstone.sql.Dsl.selectAll;
import static dev.sunstone.sql.Dsl.when;

import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.dbt.DbtProject;
import dev.sunstone.eval.damage.Mishap;
import dev.sunstone.eval.damage.Trial;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.problem.Problem;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/** Proposes checks against an error, and advises the first that passes today and catches more. */
public record Advisor(Experiment experiment, List<TriedPort> ports) {
  private static final int MOST_DETERMINANTS = 40;
  private static final int FEWEST_VOTES = 3;

  /** Fewer rows than this are distinct, or agree, too easily by chance. */
  private static final int EVIDENCE = 20;

  /** A line must catch this share of what now slips through. */
  private static final double WORTHWHILE = 0.1;

  /** Takes the share that is caught now. */
  public Advice against(Trial trial, double caught) {
    for (Proposal proposal : proposals(trial)) {
      Table table = proposal.table().table();
      Guard guard = experiment.guards().of("the advice", table, proposal.check());
      double then = passes(guard, proposal.table()) ? experiment.caughtWith(trial, guard) : 0;
      if (then - caught >= WORTHWHILE * (1 - caught)) {
        String test = proposal.dbtTest() == null ? null : "- " + proposal.dbtTest();
        Optional<DbtProject.Node> node = inDbt(table).filter(any -> test != null);
        String where =
            node.map(own -> "the data_tests of %s in %s".formatted(own.title(), own.yamlFile()))
                .orElse("the checks of input " + TrialName.of(table));
        return new Advice(proposal.line(), test, node.isPresent(), where, then, proposal.remark());
      }
    }
    return new Advice(null, null, false, "", caught, otherwise(trial));
  }

  private boolean passes(Guard guard, LabelledTable table) {
    Source source = experiment.run().source();
    try {
      return !table
          .engine()
          .exists(
              guard instanceof Guard.OfRow own
                  ? selectAll(table.unlabelledRows().as(table.table().name())).where(own.fails())
                  : selectAll(source.runnable(((Guard.OfTables) guard).sql())));
    } catch (Problem refused) {
      refused.rethrowIfOfSource();
      return false;
    }
  }

  private List<Proposal> proposals(Trial trial) {
    LabelledTable table = trial.table();
    if (trial.column().isEmpty()) {
      return trial.mishap().equals(Mishap.DUPLICATE) ? keys(table) : references(table);
    }
    InputColumn column = new InputColumn(table, trial.column().getAsInt());
    return switch (trial.mishap().kind()) {
      case NULL -> List.of(Proposal.fullness(column));
      case SCALE -> List.of(bounds(column, trial.mishap().factor().doubleValue()));
      case TYPO -> List.of();
      default ->
          Sql.concat(
              table.isWholeKey(column.position()) || mayBeKey(column)
                  ? List.of(Proposal.unique(table, List.of(column.position()), null))
                  : List.of(),
              dependencies(column));
    };
  }

  private static String otherwise(Trial trial) {
    String review =
        "have a sample checked: sunstone review --input %s."
            .formatted(trial.table().table().fullName());
    return switch (trial.mishap().kind()) {
      case NULL ->
          "Some of its cells are empty today. If those are right, give a fullness check a where"
              + " that leaves them out.";
      case SWAP ->
          "A value from another row looks right. Check it against a second system, or " + review;
      case SCALE ->
          "No bound that today's values would safely pass catches much more. Check it against a"
              + " formula or a control total.";
      case TYPO ->
          "List its values or give their pattern in a domain check, or refer to a table that has"
              + " them.";
      case DUPLICATE ->
          "Today's rows show no key for sure. If you know one, give it a unique check.";
      case DROP ->
          "A fixed count would soon be out of date. Give a missing check an expected that"
              + " selects a control total.";
    };
  }

  /** The bounds leave today's values room to double or halve. */
  private static Proposal bounds(InputColumn column, double factor) {
    LabelledTable table = column.table();
    Expr cell = col(column.position()).asDouble();
    Expr sound = when(not(table.flag(column.position())), cell);
    double[] ends =
        table
            .engine()
            .summarise(
                select(min(sound), max(sound), min(cell))
                    .from(table.rows(List.of(column.position())))
                    .where(Op.IS_FINITE.of(cell)));
    double least = ends[0] < 0 ? 2 * ends[0] : Math.abs(factor) < 1 ? ends[0] / 2 : 0;
    Function<Double, String> shown =
        end -> Numbers.inFull(BigDecimal.valueOf(end).stripTrailingZeros());
    // Where a check flags lower values, that one is the lower bound.
    return Proposal.bounds(
        column,
        ends[2] < least ? null : rounded(least, RoundingMode.FLOOR),
        rounded(Math.max(0, 2 * ends[1]), RoundingMode.CEILING),
        "Today's values lie from %s to %s. Tighter bounds catch more."
            .formatted(shown.apply(ends[0]), shown.apply(ends[1])));
  }

  private List<Proposal> keys(LabelledTable table) {
    if (!table.key().isEmpty()) {
      return List.of(Proposal.unique(table, table.key(), null));
    }
    List<Integer> all = Util.range(table.columns().size());
    Stream<List<Integer>> single =
        all.stream().filter(column -> mayBeKey(new InputColumn(table, column))).map(List::of);
    boolean mayBeWhole =
        table.rowCount() >= EVIDENCE
            && table.columns().stream().allMatch(own -> own.type().isComparable());
    return Stream.concat(single, Stream.of(all).filter(any -> mayBeWhole))
        .map(key -> Proposal.unique(table, key, "The table has no key, so this is a guess at one."))
        .toList();
  }

  /** The id of another table may be distinct today, and repeat tomorrow. */
  private boolean mayBeKey(InputColumn column) {
    return column.name().equalsIgnoreCase("id")
        || isNamedAfter(column, column.table())
        || (Column.isNamedLikeAnId(column.name())
            && column.table().rowCount() >= EVIDENCE
            && joined()
                .noneMatch(
                    other ->
                        !other.table().equals(column.table())
                            && isNamedAfter(column, other.table())));
  }

  /** Rows that others refer to leave orphans when they go. */
  private List<Proposal> references(LabelledTable parent) {
    List<Proposal> all = new ArrayList<>();
    for (InputColumn key : joined().filter(own -> own.table().equals(parent)).toList()) {
      joined()
          .filter(
              child -> !child.table().equals(parent) && type(child).family() == type(key).family())
          .filter(
              child ->
                  isNamedAfter(child, parent)
                      || (child.name().equalsIgnoreCase(key.name())
                          && parent.isWholeKey(key.position())
                          && !child.table().isWholeKey(child.position())))
          .forEach(
              child ->
                  all.add(
                      Proposal.reference(
                          child, key, inDbt(parent.table()).map(DbtProject.Node::call))));
    }
    return all;
  }

  private List<Proposal> dependencies(InputColumn column) {
    LabelledTable table = column.table();
    List<Integer> others =
        Util.range(table.columns().size()).stream()
            .filter(other -> other != column.position())
            .limit(MOST_DETERMINANTS)
            .toList();
    Select kinds = select().from(experiment.target(table).sample());
    for (Expr other : cols(others)) {
      kinds =
          kinds.plus(
              countDistinct(hash(other)), countDistinct(hash(other, col(column.position()))));
    }
    double[] counts = table.engine().summarise(kinds.plus(count()));
    double rows = counts[2 * others.size()];
    return Util.range(others.size()).stream()
        .filter(
            i ->
                counts[2 * i] == counts[2 * i + 1]
                    && rows >= Math.max(EVIDENCE, FEWEST_VOTES * counts[2 * i]))
        .map(i -> Proposal.dependency(column, new InputColumn(table, others.get(i))))
        .limit(FEWEST_VOTES)
        .toList();
  }

  private Stream<InputColumn> joined() {
    return ports.stream().flatMap(port -> port.joined().stream()).distinct();
  }

  /** As {@code shop} and {@code shop_id} are after {@code shops} and {@code raw_shop}. */
  private static boolean isNamedAfter(InputColumn column, LabelledTable table) {
    String stem = column.name().replaceFirst("(?i)_?(id|key|code)$", "").replaceFirst("y$", "");
    return !stem.isEmpty()
        && table.toString().matches("(?i)(.*_)?" + Pattern.quote(stem) + "(y|ies|e?s)?");
  }

  private Optional<DbtProject.Node> inDbt(Table table) {
    return Optional.ofNullable(experiment.run().product().dbt())
        .flatMap(project -> project.holding(table.schema(), table.toString()));
  }

  private static ColumnType type(InputColumn column) {
    return column.table().columns().get(column.position()).type();
  }

  private static BigDecimal rounded(double value, RoundingMode outwards) {
    return new BigDecimal(
        BigDecimal.valueOf(value)
            .round(new MathContext(1, outwards))
            .stripTrailingZeros()
            .toPlainString());
  }
}
