package dev.sunstone.review;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.sunstone.check.ColumnHabits;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.RowTests;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.prior.Rewrite;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** One column's reviewed cells, and the classes into which they sort all the others. */
public final class ColumnReview {
  private final LabelledTable table;
  private final Engine engine;
  private final Dialect dialect;
  private final int column;
  private final ColumnType type;
  private final ReviewedSample sample;
  private final List<TableCheck> checks;
  private final Suspects suspects;
  private final List<String> hints;
  private final Precedents precedents;
  private final List<Observation> observations;
  private final Supplier<String> pins = Suppliers.memoize(this::loadPins);

  ColumnReview(LabelledTable table, int column, ReviewedSample sample) {
    this.table = table;
    this.engine = table.engine();
    this.dialect = engine.dialect();
    this.column = column;
    this.type = table.columns().get(column).type();
    this.sample = sample;
    this.checks = TableReview.checksOf(table, List.of(column));
    this.suspects = new Suspects(table, column, sample.relation());
    List<String> offered =
        Sql.concat(Sql.concat(suspects.traces(), suspects.rewrites()), rearrangements());
    List<Observation> all = observe(offered);
    Set<Integer> borneOut =
        all.stream()
            .map(cell -> cell.hints().indexOf(Observation.Hint.RIGHT))
            .collect(Collectors.toSet());
    List<Integer> used =
        Util.range(offered.size()).stream()
            .filter(hint -> hint < suspects.traces().size() || borneOut.contains(hint))
            .toList();
    this.hints = Sql.map(used, offered::get);
    this.precedents =
        new Precedents(
            all.stream()
                .map(
                    cell ->
                        new Observation(
                            cell.own(),
                            cell.group(),
                            cell.observed(),
                            cell.truth(),
                            cell.isWrong(),
                            used.stream().map(cell.hints()::get).toList()))
                .toList());
    this.observations = precedents.leftOut();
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
  public String pins() {
    return pins.get();
  }

  /**
   * A query of the other cells that some world may change. Each has its {@code id}, its value
   * {@code x}, whether it {@code is_flagged}, its {@code class}, its {@code lot} on the circle of
   * {@link Arcs}, the {@code seed} of its draws, and its hints.
   *
   * <p>The cells of a group with no reviewed row share their draws, since they have one true value.
   */
  public String cells(Arcs arcs, long seed) {
    String cell = "r." + Sql.column(column);
    String salt = Chance.salt(seed, table.drawName(column));
    String groups =
        Lookup.load(
            engine,
            List.of(Map.entry("g", ColumnType.BIGINT), Map.entry("v", type)),
            precedents.groups());
    String values =
        Lookup.load(
            engine, List.of(Map.entry("x", type), Map.entry("v", type)), precedents.values());
    boolean hasGroups = !habits().determinants().isEmpty();
    boolean hasValues = !precedents.values().isEmpty();
    List<String> items =
        new ArrayList<>(List.of("r.id", cell + " AS x", table.flag(column) + " AS is_flagged"));
    items.add(classOf(hasGroups, hasValues) + " AS class");
    String owner =
        hasGroups
            ? "CASE WHEN known.g IS NULL THEN coalesce("
                + suspects.group()
                + ", r.id) ELSE r.id END"
            : "r.id";
    items.add(dialect.hash(owner, salt) + " AS seed");
    items.add(
        hasGroups || hasValues
            ? "CASE%s%s END AS hint0"
                .formatted(
                    hasGroups ? " WHEN known.g IS NOT NULL THEN known.v" : "",
                    hasValues
                        ? " WHEN mended.x IS NOT NULL THEN mended.v ELSE " + cell
                        : " ELSE " + cell)
            : cell + " AS hint0");
    Ord.forEach(
        hints, (hint, i) -> items.add("coalesce(%s, %s) AS hint%d".formatted(hint, cell, i + 1)));
    String classed =
        "SELECT %s FROM %s AS r%s%s%s"
            .formatted(
                Sql.list(items),
                table.rowsAsDrawn(Sql.concat(habits().determinants(), List.of(column))),
                suspects.joins(),
                hasGroups
                    ? " LEFT JOIN %s AS known ON known.g = %s".formatted(groups, suspects.group())
                    : "",
                hasValues
                    ? " LEFT JOIN %s AS mended ON mended.x = %s".formatted(values, cell)
                    : "");
    String lot =
        dialect.uniform(
            hasGroups ? dialect.hash("seed", dialect.canonical("x", type)) : "id",
            Chance.salt(seed, table.drawName(column) + " lot"));
    return "SELECT c.*, %s FROM (SELECT * FROM (SELECT *, %s AS lot FROM (%s) AS classed) AS placed WHERE %s) AS c LEFT JOIN %s AS pin ON pin.id = c.id WHERE pin.id IS NULL"
        .formatted(
            Sql.list(
                Util.range(1 + hints.size()),
                hint -> "NOT " + dialect.agree("c.hint" + hint, "c.x") + " AS has" + hint),
            lot,
            classed,
            arcs.mayCover(dialect),
            pins());
  }

  /** The names of the columns of {@link #cells}. */
  public List<String> cellColumns() {
    return Sql.concat(
        List.of("id", "x", "class", "lot", "seed"),
        Util.range(1 + hints.size()).stream()
            .flatMap(hint -> Stream.of("has" + hint, "hint" + hint))
            .toList());
  }

  Map<CellClass, ErrorRates.Tally> tallies() {
    List<CellClass> classes = new ArrayList<>(suspects.classes());
    checks.forEach(check -> classes.add(CellClass.failing(check)));
    for (boolean isFlagged : List.of(false, true)) {
      if (!habits().determinants().isEmpty()) {
        classes.addAll(List.of(CellClass.confirmed(isFlagged), CellClass.contradicted(isFlagged)));
      }
      if (!precedents.values().isEmpty()) {
        classes.add(CellClass.recurring(isFlagged));
      }
    }
    return Maps.toMap(
        classes, own -> new ErrorRates.Tally(own.kind(), count(own, true), count(own, false)));
  }

  private List<String> rearrangements() {
    Map<String, String> corrections = new LinkedHashMap<>();
    for (ReviewedRow row : sample.rows()) {
      ReviewedRow.Cell cell = row.cells().get(column);
      String observed = row.observed().get(column);
      if (cell != null && cell.isWrong() && cell.truth() != null && observed != null) {
        corrections.put(observed, cell.truth());
      }
    }
    return Rewrite.appliesTo(table, column)
        ? Sql.map(
            Rearrangement.learn(corrections), each -> each.sql(dialect, "r." + Sql.column(column)))
        : List.of();
  }

  private long count(CellClass own, boolean isWrong) {
    return observations.stream()
        .filter(cell -> cell.own().equals(own) && cell.isWrong() == isWrong)
        .count();
  }

  private String classOf(boolean hasGroups, boolean hasValues) {
    StringBuilder branches = new StringBuilder("CASE");
    for (boolean isFlagged : List.of(true, false)) {
      String flag = (isFlagged ? "" : "NOT ") + table.flag(column) + " AND ";
      if (hasGroups) {
        branches.append(
            CellClass.confirmed(isFlagged)
                .when(
                    flag
                        + "known.g IS NOT NULL AND "
                        + dialect.agree("known.v", "r." + Sql.column(column))));
        branches.append(CellClass.contradicted(isFlagged).when(flag + "known.g IS NOT NULL"));
      }
      if (hasValues) {
        branches.append(CellClass.recurring(isFlagged).when(flag + "mended.x IS NOT NULL"));
      }
    }
    checks.forEach(check -> branches.append(CellClass.failing(check).when(check.failed())));
    return branches + suspects.branches() + " END";
  }

  private List<Observation> observe(List<String> offered) {
    String cell = "r." + Sql.column(column);
    String truth = "r.t" + column;
    List<String> items =
        new ArrayList<>(List.of("r." + RowTests.NUMBER, "CASE" + suspects.branches() + " END"));
    items.addAll(Sql.map(List.of(suspects.group(), cell, truth), dialect::text));
    offered.forEach(
        hint ->
            items.add(
                "CASE WHEN %1$s IS NULL OR %1$s = %2$s THEN 'SILENT' WHEN %1$s = %3$s THEN 'RIGHT' ELSE 'WRONG' END"
                    .formatted(hint, cell, truth)));
    Map<Integer, CellClass> classes = Maps.uniqueIndex(suspects.classes(), CellClass::number);
    Map<Integer, Observation> byLooks = new TreeMap<>();
    engine.list(
        "SELECT %s FROM %s AS r%s"
            .formatted(Sql.list(Sql.asColumns(items)), sample.relation(), suspects.joins()),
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
                  !Objects.equals(row.getString(4), row.getString(5)),
                  outcomes));
          return true;
        });
    List<Observation> all = new ArrayList<>();
    byLooks.forEach(
        (number, seen) ->
            sample
                .failed(number, checks)
                .filter(known -> sample.rows().get(number).speaksOf(column))
                .map(failed -> failed.isEmpty() ? seen.own() : CellClass.failing(failed.get(0)))
                .ifPresent(
                    own ->
                        all.add(
                            new Observation(
                                own,
                                seen.group(),
                                seen.observed(),
                                seen.truth(),
                                seen.isWrong(),
                                seen.hints()))));
    return all;
  }

  private String loadPins() {
    Map<String, List<@Nullable String>> byId = new LinkedHashMap<>();
    for (ReviewedRow row : sample.rows()) {
      ReviewedRow.Cell cell = row.cells().get(column);
      if (row.speaksOf(column) && requireNonNull(cell).isHeld()) {
        String id = row.today().orElseThrow().id();
        byId.merge(
            id,
            Arrays.asList(id, cell.truth(), Boolean.toString(cell.isWrong())),
            (earlier, later) -> row.isUnchanged() ? later : earlier);
      }
    }
    return Lookup.load(
        engine,
        List.of(
            Map.entry("id", ColumnType.BIGINT),
            Map.entry("v", type),
            Map.entry("is_wrong", ColumnType.BOOLEAN)),
        List.copyOf(byId.values()));
  }
}
