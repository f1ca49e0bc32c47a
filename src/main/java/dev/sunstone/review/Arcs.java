package dev.sunstone.review;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Doubles;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Which cells of each class are wrong in each world. A cell has one place on a circle, and each
 * world takes the next arc, as long as its rate. Where errors are rare, one test then rules out
 * most cells for all worlds.
 */
public final class Arcs {
  /** Below this no table has a cell to take, and PostgreSQL refuses the smallest doubles. */
  private static final double NEGLIGIBLE = 1e-15;

  private final Map<CellClass, double[]> rates = new LinkedHashMap<>();
  private final Map<CellClass, double[]> starts = new HashMap<>();

  Arcs(
      Map<CellClass, ErrorRates.Tally> tallies,
      List<ErrorRates.InWorld> worlds,
      long seed,
      String name) {
    tallies.forEach(
        (own, tally) -> {
          double[] each = new double[worlds.size()];
          double[] from = new double[worlds.size() + 1];
          for (int world = 0; world < each.length; world++) {
            each[world] =
                worlds
                    .get(world)
                    .rate(tally, new Chance(seed, name + " rate " + own.number(), world + 1));
            each[world] = each[world] < NEGLIGIBLE ? 0 : each[world];
            from[world + 1] = from[world] + each[world];
          }
          rates.put(own, each);
          starts.put(own, from);
        });
  }

  /** Whether some world may take the cell with this {@code class} and {@code lot}. */
  public String mayCover(Dialect dialect) {
    return rates.keySet().stream()
        .map(
            own ->
                " WHEN "
                    + own.number()
                    + " THEN "
                    + dialect.number(Doubles.max(requireNonNull(starts.get(own)))))
        .collect(joining("", "lot < CASE class", " END"));
  }

  /** Whether the arc in a row {@code p} of a {@link #load}ed table takes the cell {@code d}. */
  public static String covers() {
    return "d.lot - p.start - floor(d.lot - p.start) < p.rate";
  }

  /** A relation of each {@code class} and {@code world} that has an arc. */
  public String load(Engine engine) {
    return load(engine, List.of(), (own, world) -> List.of());
  }

  /** The same, with more numbers for each. */
  String load(
      Engine engine, List<String> names, BiFunction<CellClass, Integer, List<Double>> more) {
    List<Map.Entry<String, ColumnType>> columns =
        new ArrayList<>(
            List.of(Map.entry("class", Lookup.INTEGER), Map.entry("world", Lookup.INTEGER)));
    Sql.concat(List.of("start", "rate"), names)
        .forEach(name -> columns.add(Map.entry(name, ColumnType.DOUBLE)));
    List<List<@Nullable String>> rows = new ArrayList<>();
    rates.forEach(
        (own, each) -> {
          for (int world = 0; world < each.length; world++) {
            if (each[world] > 0) {
              List<Number> row =
                  new ArrayList<>(
                      List.of(
                          own.number(),
                          world + 1,
                          requireNonNull(starts.get(own))[world] % 1,
                          each[world]));
              more.apply(own, world + 1)
                  .forEach(number -> row.add(number < NEGLIGIBLE ? 0 : number));
              rows.add(new ArrayList<>(Sql.map(row, Object::toString)));
            }
          }
        });
    return engine.store("SELECT * FROM " + Lookup.load(engine, columns, rows));
  }
}
