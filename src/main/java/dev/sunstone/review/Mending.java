package dev.sunstone.review;

import static java.util.stream.Collectors.joining;

import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * What a column's wrong cells should be. The hints are tried in turn, each with the chance that the
 * review gives it. If none is taken, the prior's draw stands, as far as the {@link Tilt} lets it.
 */
public final class Mending {
  /** A class's own cells outweigh the column's once it has this many. */
  private static final double COLUMN_WEIGHT = 2;

  private final Engine engine;
  private final Dialect dialect;
  private final ColumnType type;
  private final List<Observation> wrong;
  private final int hints;
  private final Tilt tilt;
  private final Map<CellClass, List<Observation>> unexplained;

  Mending(Engine engine, ColumnType type, Suspects suspects, List<Observation> cells, int hints) {
    this.engine = engine;
    this.dialect = engine.dialect();
    this.type = type;
    this.hints = hints;
    this.wrong = cells.stream().filter(Observation::isWrong).toList();
    List<Observation> left =
        wrong.stream().filter(cell -> !cell.hints().contains(Observation.Hint.RIGHT)).toList();
    this.unexplained =
        left.stream()
            .collect(
                Collectors.groupingBy(Observation::own, LinkedHashMap::new, Collectors.toList()));
    this.tilt = new Tilt(type, suspects.cuts(), left, suspects.habits().values() <= 8);
  }

  /**
   * A query of the {@code id}, the world and the true value {@code v} of each wrong cell.
   *
   * @param draws given a number of worlds, a query of {@link ColumnReview#cells} in each, with a
   *     value drawn from the prior
   */
  public String edits(Arcs arcs, IntFunction<String> draws, int worlds, long seed, String name) {
    Map<Integer, double[]> drawn = unexplained.isEmpty() ? Map.of() : binCounts(draws);
    List<String> names = new ArrayList<>(Sql.map(Util.range(hints), hint -> "takes" + hint));
    names.addAll(
        Sql.concat(Sql.map(Util.range(tilt.bins()), bin -> "keeps" + bin), "slots", "corrections"));
    List<List<@Nullable String>> slots = new ArrayList<>();
    unexplained.forEach(
        (own, cells) ->
            addSlots(
                slots, own, 0, cells.stream().<@Nullable String>map(Observation::truth).toList()));
    String parameters =
        arcs.load(
            engine,
            names,
            (own, world) -> {
              Chance chance = new Chance(seed, name + " mending " + own.number(), world);
              List<Observation> corrected = unexplained.getOrDefault(own, List.of());
              List<Double> numbers = new ArrayList<>();
              Util.range(hints).forEach(hint -> numbers.add(trust(own, hint, chance)));
              Tilt.InWorld bent =
                  tilt.in(corrected, drawn.getOrDefault(own.number(), new double[0]), chance);
              addSlots(slots, own, world, bent.replacements());
              numbers.addAll(bent.kept());
              numbers.addAll(
                  List.of((double) bent.replacements().size(), (double) corrected.size()));
              return numbers;
            });
    String corrections =
        Lookup.load(
            engine,
            List.of(
                Map.entry("class", Lookup.INTEGER),
                Map.entry("world", Lookup.INTEGER),
                Map.entry("slot", Lookup.INTEGER),
                Map.entry("v", type)),
            slots);
    return select(draws.apply(worlds), parameters, corrections);
  }

  /**
   * A draw that a hint has just been refused for gives way to any correction, which world 0 lists.
   */
  private String select(String draws, String parameters, String corrections) {
    List<Integer> all = Util.range(hints);
    String taken =
        all.stream()
            .map(
                hint ->
                    " WHEN d.has%1$d AND %2$s < p.takes%1$d THEN %1$d"
                        .formatted(hint, uniform(hint)))
            .collect(joining("", "CASE", " END"));
    String isRefused =
        Sql.or(
            Sql.concat(
                Sql.map(
                    all,
                    hint ->
                        "(d.has%d AND %s)"
                            .formatted(hint, dialect.agree("d.drawn", "d.hint" + hint))),
                dialect.agree("d.drawn", "d.x")));
    String kept =
        Util.range(tilt.bins()).stream()
            .map(bin -> " WHEN " + bin + " THEN p.keeps" + bin)
            .collect(joining("", "CASE " + tilt.binOf(dialect, "d.drawn"), " END"));
    return """
    SELECT id, world, v FROM (
      SELECT w.id, w.world, w.x, CASE %s WHEN c.slot IS NOT NULL AND NOT %s THEN c.v ELSE w.drawn END AS v
      FROM (
        SELECT d.*, %s AS taken, p.slots, p.corrections, %s AS pick,
          CASE WHEN %s THEN 0 WHEN %s >= %s THEN d.world END AS listed
        FROM (%s) AS d JOIN %s AS p ON p.class = d.class AND p.world = d.world WHERE %s) AS w
      LEFT JOIN %s AS c ON c.class = w.class AND c.world = w.listed
        AND c.slot = CAST(floor(w.pick * CASE WHEN w.listed = 0 THEN w.corrections ELSE w.slots END) AS INTEGER)) AS mended
    WHERE NOT %s\
    """
        .formatted(
            all.stream()
                .map(hint -> " WHEN w.taken = %1$d THEN w.hint%1$d".formatted(hint))
                .collect(joining()),
            dialect.agree("c.v", "w.x"),
            taken,
            uniform(hints),
            isRefused,
            uniform(hints + 1),
            kept,
            draws,
            parameters,
            Arcs.covers(),
            corrections,
            dialect.agree("v", "x"));
  }

  /** The prior's own draws take the positive numbers. */
  private String uniform(int decision) {
    return dialect.uniform("d.seed", ColumnType.BIGINT.cast("-(d.world * 64 + " + decision + ")"));
  }

  private double trust(CellClass own, int hint, Chance chance) {
    List<Observation> offered =
        wrong.stream()
            .filter(
                cell ->
                    cell.hints().get(hint) != Observation.Hint.SILENT
                        && !cell.hints().subList(0, hint).contains(Observation.Hint.RIGHT))
            .toList();
    Predicate<Observation> isRight = cell -> cell.hints().get(hint) == Observation.Hint.RIGHT;
    List<Observation> alike = offered.stream().filter(cell -> cell.own().equals(own)).toList();
    double mean = (offered.stream().filter(isRight).count() + 0.5) / (offered.size() + 1);
    long right = alike.stream().filter(isRight).count();
    return chance.beta(
        COLUMN_WEIGHT * mean + right, COLUMN_WEIGHT * (1 - mean) + alike.size() - right);
  }

  private Map<Integer, double[]> binCounts(IntFunction<String> draws) {
    Map<Integer, double[]> counts = new HashMap<>();
    engine.list(
        "SELECT class, bin, %s FROM (SELECT class, %s AS bin FROM (%s) AS draws) AS binned GROUP BY class, bin"
            .formatted(dialect.real("count(*)"), tilt.binOf(dialect, "drawn"), draws.apply(8)),
        row ->
            counts
                    .computeIfAbsent(row.getInt(1), absent -> new double[tilt.bins()])[
                    row.getInt(2)] =
                row.getDouble(3));
    return counts;
  }

  private static void addSlots(
      List<List<@Nullable String>> slots, CellClass own, int world, List<@Nullable String> values) {
    for (int slot = 0; slot < values.size(); slot++) {
      slots.add(
          Arrays.asList(
              Integer.toString(own.number()),
              Integer.toString(world),
              Integer.toString(slot),
              values.get(slot)));
    }
  }
}
