package dev.sunstone.review;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.review.Lookup.V;
import static dev.sunstone.review.Lookup.X;
import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.sunstone.check.ColumnHabits;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.RowTests;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Engine;
import dev.sunstone.prior.Rewrite;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** One column's reviewed cells, and the classes into which they sort all the others. */
public final class ColumnReview {
  static final Expr SEED = col("seed");

  /** The true value of the cell's group, if a row of that is reviewed. */
  private static final Expr OF_GROUP = V.of("known");

  private static final Expr GROUP_IS_KNOWN = Suspects.GROUP.of("known").isNotNull();
  private static final Expr VALUE_IS_MENDED = X.of("mended").isNotNull();

  private final LabelledTable table;
  private final Engine engine;
  private final int column;
  private final Expr cell;
  private final ColumnType type;
  private final ReviewedSample sample;
  private final List<TableCheck> checks;
  private final Suspects suspects;
  private final Exprs hints;
  private final Precedents precedents;
  private final List<Observation> observations;
  private final Supplier<Relation> pins = Suppliers.memoize(this::loadPins);

  ColumnReview(LabelledTable table, int column, ReviewedSample sample) {
    this.table = table;
    this.engine = table.engine();
    this.column = column;
    this.cell = col("r", column);
    this.type = table.columns().get(column).type();
    this.sample = sample;
    this.checks = TableReview.checksOf(table, List.of(column));
    this.suspects = new Suspects(table, column, sample.relation());
    Exprs offered = suspects.traces().plus(suspects.rewrites(), rearrangements());
    List<Observation> all = observe(offered);
    Set<Integer> borneOut =
        all.stream()
            .map(seen -> seen.hints().indexOf(Observation.Hint.RIGHT))
            .collect(Collectors.toSet());
    List<Integer> used =
        Util.range(offered.size()).stream()
            .filter(hint -> hint < suspects.traces().size() || borneOut.contains(hint))
            .toList();
    this.hints = each(used, offered::get);
    this.precedents = new Precedents(Sql.map(all, seen -> seen.withHints(used)));
    this.observations = precedents.leftOut();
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

  /**
   * A relation of the reviewed cells that the table still has: {@code id}, the true value {@code
   * v}, and whether it {@code is_wrong}.
   */
  public Relation pins() {
    return pins.get();
  }

  /**
   * A query of the other cells that some world may change. Each has its {@code id}, its value
   * {@code x}, whether it {@code is_flagged}, its {@code class}, its {@code lot} on the circle of
   * {@link Arcs}, the {@code seed} of its draws, and its hints.
   *
   * <p>The cells of a group with no reviewed row share their draws, since they have one true value.
   */
  public Relation cells(Arcs arcs, long seed) {
    Expr lot =
        uniform(
            hasGroups() ? hash(SEED, Op.CANONICAL.typed(type, X)) : ID,
            Chance.salt(seed, table.drawName(column) + " lot"));
    Relation placed = select(STAR, lot.as(Arcs.LOT)).from(classed(seed));
    Exprs differ =
        each(Util.range(1 + hints.size()), i -> not(hint(i).agreesWith(X)).of("c").as(hasHint(i)));
    return select(new Expr.Star("c"), differ)
        .from(selectAll(placed).where(arcs.mayCover()).as("c"))
        .leftJoin(pins().as("pin"), equal("pin", "c", ID))
        .where(ID.of("pin").isNull());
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

  Map<CellClass, ErrorRates.Tally> tallies() {
    List<CellClass> classes = new ArrayList<>(suspects.classes());
    checks.forEach(check -> classes.add(CellClass.failing(check)));
    for (boolean isFlagged : List.of(false, true)) {
      if (hasGroups()) {
        classes.addAll(List.of(CellClass.confirmed(isFlagged), CellClass.contradicted(isFlagged)));
      }
      if (hasMendedValues()) {
        classes.add(CellClass.recurring(isFlagged));
      }
    }
    return Maps.toMap(
        classes, own -> new ErrorRates.Tally(own.kind(), count(own, true), count(own, false)));
  }

  private boolean hasGroups() {
    return !habits().determinants().isEmpty();
  }

  private boolean hasMendedValues() {
    return !precedents.values().isEmpty();
  }

  private Exprs rearrangements() {
    Map<String, String> corrections = new LinkedHashMap<>();
    for (ReviewedRow row : sample.rows()) {
      String observed = row.observed().get(column);
      String truth = row.truth(column);
      if (row.corrects(column) && truth != null && observed != null) {
        corrections.put(observed, truth);
      }
    }
    return Rewrite.appliesTo(table, column)
        ? each(Rearrangement.learn(corrections), learned -> learned.of(cell))
        : Exprs.NONE;
  }

  private long count(CellClass own, boolean isWrong) {
    return observations.stream()
        .filter(seen -> seen.own().equals(own) && seen.isWrong() == isWrong)
        .count();
  }

  /** Every cell of the column, with its class, its seed and its hints. */
  private Relation classed(long seed) {
    Select rows =
        suspects.over(table.rowsAsDrawn(Sql.concat(habits().determinants(), List.of(column))));
    Expr precedent = cell;
    Expr owner = ID.of("r");
    if (hasMendedValues()) {
      Relation values = Lookup.of(X, type).with(V, type).load(engine, precedents.values());
      rows = rows.leftJoin(values.as("mended"), X.of("mended").eq(cell));
      precedent = when(VALUE_IS_MENDED, V.of("mended"), precedent);
    }
    if (hasGroups()) {
      Relation groups =
          Lookup.of(Suspects.GROUP, ColumnType.BIGINT)
              .with(V, type)
              .load(engine, precedents.groups());
      rows = rows.leftJoin(groups.as("known"), Suspects.GROUP.of("known").eq(suspects.group()));
      precedent = when(GROUP_IS_KNOWN, OF_GROUP, precedent);
      owner = when(GROUP_IS_KNOWN, owner, coalesce(suspects.group(), owner));
    }
    return rows.withItems(
        ID.of("r"),
        cell.as(X),
        table.flag(column).as("is_flagged"),
        classOf().as(Arcs.CLASS),
        hash(owner, Chance.salt(seed, table.drawName(column))).as(SEED),
        precedent.as(hint(0)),
        each(Util.range(hints.size()), i -> coalesce(hints.get(i), cell).as(hint(i + 1))));
  }

  private Expr classOf() {
    List<Expr> branches = new ArrayList<>();
    for (boolean isFlagged : List.of(true, false)) {
      Expr flag = isFlagged ? table.flag(column) : not(table.flag(column));
      if (hasGroups()) {
        branches.add(
            CellClass.confirmed(isFlagged).when(flag, GROUP_IS_KNOWN, OF_GROUP.agreesWith(cell)));
        branches.add(CellClass.contradicted(isFlagged).when(flag, GROUP_IS_KNOWN));
      }
      if (hasMendedValues()) {
        branches.add(CellClass.recurring(isFlagged).when(flag, VALUE_IS_MENDED));
      }
    }
    checks.forEach(check -> branches.add(CellClass.failing(check).when(check.failed())));
    return Op.CASE.of(list(branches), suspects.branches());
  }

  /** The reviewed cells whose checks are known, in the order of their rows. */
  private List<Observation> observe(Exprs offered) {
    Expr truth = ReviewedSample.truthOf(column).of("r");
    Exprs items =
        list(
            RowTests.NUMBER.of("r"),
            Op.CASE.of(suspects.branches()),
            list(suspects.group(), cell, truth).map(Expr::asText),
            offered.map(hint -> outcome(hint, truth)));
    Map<Integer, CellClass> classes = Maps.uniqueIndex(suspects.classes(), CellClass::number);
    Map<Integer, Observation> byLooks = new TreeMap<>();
    engine.list(
        suspects.over(sample.relation()).withItems(items.byPosition()),
        row -> {
          List<Observation.Hint> outcomes = new ArrayList<>();
          while (outcomes.size() < offered.size()) {
            outcomes.add(Observation.Hint.valueOf(row.getString(6 + outcomes.size())));
          }
          byLooks.put(
              row.getInt(1),
              new Observation(
                  requireNonNull(classes.get(row.getInt(2))),
                  row.getString(3),
                  row.getString(4),
                  row.getString(5),
                  outcomes));
          return true;
        });
    List<Observation> all = new ArrayList<>();
    byLooks.forEach(
        (number, seen) ->
            sample
                .failed(number, checks)
                .filter(known -> sample.rows().get(number).speaksOf(column))
                .map(failed -> failed.isEmpty() ? seen : seen.in(CellClass.failing(failed.get(0))))
                .ifPresent(all::add));
    return all;
  }

  /** The name of an {@link Observation.Hint}. */
  private Expr outcome(Expr hint, Expr truth) {
    return when(
        or(hint.isNull(), hint.eq(cell)),
        lit("SILENT"),
        when(hint.eq(truth), lit("RIGHT"), lit("WRONG")));
  }

  private Relation loadPins() {
    Map<String, List<@Nullable String>> byId = new LinkedHashMap<>();
    for (ReviewedRow row : sample.rows()) {
      ReviewedRow.Cell verdict = row.cells().get(column);
      if (row.speaksOf(column) && requireNonNull(verdict).isHeld()) {
        String id = row.today().orElseThrow().id();
        byId.merge(
            id,
            Arrays.asList(id, verdict.truth(), Boolean.toString(verdict.isWrong())),
            (earlier, later) -> row.isUnchanged() ? later : earlier);
      }
    }
    return Lookup.of(ID, ColumnType.BIGINT)
        .with(V, type)
        .with(col("is_wrong"), ColumnType.BOOLEAN)
        .load(engine, List.copyOf(byId.values()));
  }
}
