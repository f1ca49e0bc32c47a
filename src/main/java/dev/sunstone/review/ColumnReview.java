package dev.sunstone.review;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.review.Lookup.V;
import static dev.sunstone.review.Lookup.X;
import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.sunstone.check.ColumnHabits;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.RowTests;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** One column's reviewed cells, and the classes into which they sort all the others. */
public final class ColumnReview {
  static final Expr SEED = col("seed");

  /** The true value of the cell's group, if a row of that is reviewed. */
  private static final Expr OF_GROUP = V.of("known");

  private static final Expr GROUP_IS_KNOWN = Suspects.GROUP.of("known").isNotNull();
  private static final Expr VALUE_IS_SETTLED = X.of("settled").isNotNull();
  private static final Expr VALUE_IS_RIGHT = X.agreesWith(V).of("settled");

  private final LabelledTable table;
  private final Engine engine;
  private final int column;
  private final Expr cell;
  private final ColumnType type;
  private final ReviewedSample sample;
  private final Suspects suspects;
  private final Exprs hints;
  private final Precedents precedents;
  private final List<Observation> observations;
  private final Relation pins;
  private final Select rows;
  private final Supplier<Map<CellClass, Long>> sizes = Suppliers.memoize(this::countClasses);

  ColumnReview(LabelledTable table, int column, ReviewedSample sample) {
    this.table = table;
    this.engine = table.engine();
    this.column = column;
    this.cell = col("r", column);
    this.type = table.columns().get(column).type();
    this.sample = sample;
    this.suspects = new Suspects(table, column, Optional.of(sample.relation()));
    Hints offered = Hints.of(table, column, suspects, sample.rows());
    List<Observation> all = observe(offered.all());
    List<Integer> used = offered.worthTrying(all);
    this.hints = each(used, offered.all()::get);
    this.precedents = new Precedents(Sql.map(all, seen -> seen.withHints(used)));
    this.observations = precedents.leftOut();
    this.pins = loadPins();
    this.rows = withPrecedents(suspects.overTable());
  }

  /** A value that is offered as the true one. The first comes from the {@link Precedents}. */
  static Expr hint(int position) {
    return col("hint" + position);
  }

  /** Whether that hint differs from the cell. */
  static Expr hasHint(int position) {
    return col("has" + position);
  }

  public ColumnHabits habits() {
    return suspects.habits();
  }

  public Mending mending() {
    return new Mending(engine, type, suspects, observations, 1 + hints.size());
  }

  /** A query of the {@code id} and the true value {@code v} of each cell that a sheet corrects. */
  public Relation corrections() {
    return select(ID, V).from(pins).where(col("is_known"), col("is_wrong"));
  }

  /**
   * A query of the other cells that some world may change. Each has its {@code id}, its value
   * {@code x}, whether it {@code is_flagged}, its {@code class}, its {@code lot} on the circle of
   * {@link Arcs}, the {@code seed} of its draws, and its hints.
   *
   * <p>The cells of a group with no reviewed row share their draws, since they have one true value.
   */
  public Relation cells(Arcs arcs, long seed) {
    Expr precedent = when(VALUE_IS_SETTLED, V.of("settled"), cell);
    Expr owner = ID.of("r");
    if (hasGroups()) {
      precedent = when(GROUP_IS_KNOWN, OF_GROUP, precedent);
      owner = when(GROUP_IS_KNOWN, owner, coalesce(suspects.group(), owner));
    }
    Relation classed =
        rows.withItems(
            ID.of("r"),
            cell.as(X),
            table.flag(column).as("is_flagged"),
            classOf().as(Arcs.CLASS),
            hash(owner, Chance.salt(seed, table.drawName(column))).as(SEED),
            precedent.as(hint(0)),
            each(Util.range(hints.size()), i -> coalesce(hints.get(i), cell).as(hint(i + 1))));
    Expr lot =
        uniform(
            hasGroups() ? hash(SEED, Op.CANONICAL.typed(type, X)) : ID,
            Chance.salt(seed, table.drawName(column) + " lot"));
    Relation placed = select(STAR, lot.as(Arcs.LOT)).from(classed);
    Exprs differ =
        each(Util.range(1 + hints.size()), i -> not(hint(i).agreesWith(X)).as(hasHint(i)));
    return select(STAR, differ).from(placed).where(arcs.mayCover());
  }

  /** The columns of {@link #cells} that {@link Mending} reads. */
  public Exprs cellColumns() {
    List<Integer> all = Util.range(1 + hints.size());
    return list(
        ID,
        X,
        Arcs.CLASS,
        Arcs.LOT,
        SEED,
        each(all, ColumnReview::hasHint),
        each(all, ColumnReview::hint));
  }

  /** Of each class that has a cell in the table or in a sheet. */
  Map<CellClass, Tally> tallies() {
    ListMultimap<CellClass, Observation> seen = Multimaps.index(observations, Observation::own);
    return Maps.toMap(
        Sets.union(sizes.get().keySet(), seen.keySet()),
        own ->
            Tally.of(
                own.kind(),
                (0.5 + sizes.get().getOrDefault(own, 0L)) / (1 + table.rowCount()),
                Sql.map(seen.get(own), Observation::seen)));
  }

  /** Whether one of the {@link #cells} is flagged, and like none that was reviewed. */
  public Expr isUnlikeAny() {
    return or(each(unreviewedClasses(suspects.checks()), own -> Arcs.CLASS.eq(own.number())));
  }

  private List<CellClass> unreviewedClasses(List<TableCheck> checks) {
    return sizes.get().keySet().stream()
        .filter(own -> checks.stream().anyMatch(own::isOf))
        .filter(own -> observations.stream().noneMatch(seen -> seen.own().equals(own)))
        .toList();
  }

  /** How many cells a check flags that are like none of the reviewed ones. */
  long unlikeAny(TableCheck check) {
    return unreviewedClasses(List.of(check)).stream()
        .mapToLong(own -> sizes.get().getOrDefault(own, 0L))
        .sum();
  }

  private boolean hasGroups() {
    return !habits().determinants().isEmpty();
  }

  private Map<CellClass, Long> countClasses() {
    Map<Integer, CellClass> classes = new HashMap<>(suspects.classes());
    CellClass.ofReview().forEach(own -> classes.put(own.number(), own));
    Map<CellClass, Long> counts = new LinkedHashMap<>(Map.of(CellClass.PLAIN, 0L));
    engine.list(
        select(Arcs.CLASS, count())
            .from(rows.withItems(classOf().as(Arcs.CLASS)))
            .groupBy(Arcs.CLASS)
            .orderBy(Arcs.CLASS),
        row -> counts.merge(requireNonNull(classes.get(row.getInt(1))), row.getLong(2), Long::sum));
    return counts;
  }

  /** Joins the cells to what the review says of each, and leaves out those that it settles. */
  private Select withPrecedents(Select cells) {
    Relation values = Lookup.of(X, type).with(V, type).load(engine, precedents.values());
    Select joined =
        cells
            .leftJoin(pins.as("pin"), equal("pin", "r", ID))
            .leftJoin(values.as("settled"), X.of("settled").eq(cell))
            .where(col("pin", "is_known").isNotTrue());
    if (!hasGroups()) {
      return joined;
    }
    Relation groups =
        Lookup.of(Suspects.GROUP, ColumnType.BIGINT)
            .with(V, type)
            .load(engine, precedents.groups());
    return joined.leftJoin(groups.as("known"), Suspects.GROUP.of("known").eq(suspects.group()));
  }

  private Expr classOf() {
    List<Expr> branches = new ArrayList<>(list(CellClass.MARKED.when(ID.of("pin").isNotNull())));
    for (boolean isFlagged : List.of(true, false)) {
      Expr flag = isFlagged ? table.flag(column) : not(table.flag(column));
      if (hasGroups()) {
        branches.add(
            CellClass.confirmed(isFlagged).when(flag, GROUP_IS_KNOWN, OF_GROUP.agreesWith(cell)));
        branches.add(CellClass.contradicted(isFlagged).when(flag, GROUP_IS_KNOWN));
      }
      branches.add(
          CellClass.recurring(isFlagged).when(flag, VALUE_IS_SETTLED, not(VALUE_IS_RIGHT)));
    }
    List<TableCheck> others = suspects.checks().stream().filter(own -> !isByValue(own)).toList();
    branches.add(
        CellClass.CLEARED.when(
            table.flag(column),
            VALUE_IS_SETTLED,
            or(each(others, TableCheck::failed)).isNotTrue()));
    return Op.CASE.of(list(branches), Op.ELSE.of(suspects.classOf()));
  }

  private static boolean isByValue(TableCheck check) {
    return check.type().matches("domain|reference") && check.columns().size() == 1;
  }

  /** The reviewed cells whose checks are known, in the order of their rows. */
  private List<Observation> observe(Exprs offered) {
    Expr truth = ReviewedSample.truthOf(column).of("r");
    Exprs items =
        list(
            RowTests.NUMBER.of("r"),
            suspects.look(),
            suspects.likeness(),
            list(suspects.group(), cell, truth).map(Expr::asText),
            offered.map(hint -> outcome(hint, truth)));
    Map<Integer, CellClass> classes = suspects.classes();
    Map<Integer, List<TableCheck>> failed = new HashMap<>();
    for (Ord<ReviewedRow> row : Ord.zip(sample.rows())) {
      sample
          .failed(row.i, suspects.checks())
          .filter(known -> row.e.speaksOf(column))
          .ifPresent(checks -> failed.put(row.i, checks));
    }
    Map<Integer, Observation> all = new TreeMap<>();
    engine.list(
        suspects.over(sample.relation()).withItems(items.byPosition()),
        result -> {
          ReviewedRow row = sample.rows().get(result.getInt(1));
          List<TableCheck> checks = failed.get(result.getInt(1));
          if (checks != null) {
            CellClass look = requireNonNull(classes.get(result.getInt(checks.isEmpty() ? 2 : 3)));
            all.put(
                result.getInt(1),
                new Observation(
                    new Observation.Cell(
                        result.getString(4),
                        result.getString(5),
                        result.getString(6),
                        row.knows(column),
                        !checks.isEmpty() && checks.stream().allMatch(ColumnReview::isByValue),
                        row.weight()),
                    checks.isEmpty() ? look : look.failing(checks.get(0)),
                    Sql.map(Engine.cells(result, 7, offered.size()), Observation.Hint::valueOf)));
          }
          return true;
        });
    return List.copyOf(all.values());
  }

  /** The name of an {@link Observation.Hint}. */
  private Expr outcome(Expr hint, Expr truth) {
    return when(
        or(hint.isNull(), hint.eq(cell)),
        lit("SILENT"),
        when(hint.eq(truth), lit("RIGHT"), lit("WRONG")));
  }

  /** The reviewed cells that the table still has. */
  private Relation loadPins() {
    Map<String, List<@Nullable String>> byId = new LinkedHashMap<>();
    for (ReviewedRow row : sample.rows()) {
      ReviewedRow.Cell verdict = row.cells().get(column);
      if (row.speaksOf(column) && requireNonNull(verdict).isHeld()) {
        TodaysRows.Row today = row.today().orElseThrow();
        if (!verdict.isKnown()) {
          requireOtherValue(row, today);
        }
        byId.merge(
            today.id(),
            Arrays.asList(
                today.id(),
                verdict.truth(),
                Boolean.toString(verdict.isWrong()),
                Boolean.toString(verdict.isKnown())),
            (earlier, later) -> row.isUnchanged() ? later : earlier);
      }
    }
    return Lookup.of(ID, ColumnType.BIGINT)
        .with(V, type)
        .with(col("is_wrong"), ColumnType.BOOLEAN)
        .with(col("is_known"), ColumnType.BOOLEAN)
        .load(engine, List.copyOf(byId.values()));
  }

  /** With nothing to draw, the cell would stay as it is, and so count as right. */
  private void requireOtherValue(ReviewedRow row, TodaysRows.Row today) {
    if (habits().values() < 2
        && suspects.checks().stream().noneMatch(check -> today.failed().contains(check.index()))) {
      throw Problem.input(
          row.place(),
          "`?` asks for a draw from the other values of %s, and it has too few. Give the true value, or a likely one."
              .formatted(CaseTwins.plain(table.columns().get(column).name())));
    }
  }
}
