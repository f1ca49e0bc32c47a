package dev.sunstone.eval.compare;

import com.google.common.collect.Maps;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.util.Util;

/**
 * What a partial repair leaves wrong, against the whole one. Counts add up over keys, so only the
 * keys that the partial repair touches are compared again, and its cost follows its own flags.
 */
public final class Remainder implements AutoCloseable {
  /** Floats that agree to eleven digits are one value, summed in two orders. */
  private static final String ROUNDED =
      "CASE WHEN %2$s AND %1$s <> 0 THEN round(ln(abs(%1$s)) * 1e11) END, CASE WHEN %2$s THEN"
          + " sign(%1$s) ELSE %1$s END";

  private final Engine engine;
  private final Dialect dialect;
  private final Shape wide;
  private final Digest wholeDigest;
  private final List<Counts> today;
  private final String whole;

  /**
   * One world after a partial repair.
   *
   * @param changes for some columns, what that adds to the sums of today's errors
   */
  public record Left(Counts counts, Map<Integer, CellErrors> changes) {}

  /**
   * Takes the rows of a batch of whole repairs.
   *
   * @param today the observed result's counts against each of them
   * @param sized the columns whose errors may be asked for
   */
  public Remainder(
      Engine engine, Shape shape, String masked, List<Counts> today, List<Integer> sized) {
    this.engine = engine;
    this.dialect = engine.dialect();
    this.wide = shape;
    this.wholeDigest = Digest.of(dialect, shape, sized);
    this.today = today;
    this.whole = engine.store(wholeDigest.unshared(dialect, new Masks(today.size()), masked));
  }

  /**
   * Each world of a batch that has the same repairs once for each of some checks, with the errors
   * of some columns.
   */
  public List<Left> after(Masks masks, String masked, List<Integer> sized) {
    int worlds = masks.references();
    Digest digest = Digest.of(dialect, wide, sized);
    Shape shape = digest.shape();
    List<String> columns = Sql.columns(shape.columns().size());
    List<String> key =
        Sql.map(shape.key().stream().filter(i -> !shape.isApproximate(i)).toList(), Sql::column);
    String partial = engine.store(digest.unshared(dialect, masks, masked));
    String before =
        engine.store(
            "SELECT t.world, w.observed, %s FROM (SELECT DISTINCT world, %s FROM %s) AS t JOIN %s AS w ON w.world = (t.world - 1) %% %d + 1 AND %s"
                .formatted(
                    Sql.list(
                        Sql.asColumns(
                            Sql.map(
                                Util.range(columns.size()),
                                i ->
                                    "w."
                                        + Sql.column(
                                            i < 2
                                                ? i
                                                : wholeDigest
                                                    .items()
                                                    .indexOf(digest.items().get(i)))))),
                    Sql.list(key),
                    partial,
                    whole,
                    today.size(),
                    dialect.agree("w", "t", key)));
    String both =
        "SELECT world + %d AS world, observed, %s FROM %s UNION ALL %s"
            .formatted(worlds, Sql.list(columns), before, left(shape.columns(), before, partial));
    List<Comparison.Wrong> touched =
        Comparison.ofUnshared(
            engine,
            shape,
            sized.stream().map(digest::positionOf).toList(),
            Unshared.listed(both),
            2 * worlds);
    List.of(before, partial).forEach(engine::drop);
    return Util.range(worlds).stream()
        .map(
            i ->
                new Left(
                    replaced(
                        today.get(i % today.size()),
                        touched.get(worlds + i).counts(),
                        touched.get(i).counts()),
                    Maps.toMap(
                        sized,
                        column ->
                            change(
                                touched.get(worlds + i).cells().get(digest.positionOf(column)),
                                touched.get(i).cells().get(digest.positionOf(column))))))
        .toList();
  }

  @Override
  public void close() {
    engine.drop(whole);
  }

  /** Partial minus whole is observed minus whole, less observed minus partial. */
  private String left(List<Column> columns, String before, String partial) {
    List<String> same = new ArrayList<>();
    List<String> cells = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      String cell = Sql.column(i);
      boolean isFloat = columns.get(i).type().isFloat();
      same.add(
          isFloat
              ? ROUNDED.formatted(dialect.real(cell), dialect.isFinite(dialect.real(cell)))
              : cell);
      cells.add(isFloat ? "min(" + cell + ") AS " + cell : cell);
    }
    String names = Sql.list(Sql.columns(columns.size()));
    String signed =
        "SELECT world, CASE WHEN observed THEN %d ELSE %d END AS side, " + names + " FROM %s";
    return """
    SELECT world, net > 0 AS observed, %s FROM (
      SELECT *, %s AS nth FROM (
        SELECT world, CAST(sum(side) AS BIGINT) AS net, %s FROM (%s) AS sides GROUP BY world, %s) AS netted
      WHERE net <> 0) AS repeated\
    """
        .formatted(
            names,
            dialect.eachOf("1", "abs(net)"),
            Sql.list(cells),
            Sql.unionAll(
                List.of(signed.formatted(1, -1, before), signed.formatted(-1, 1, partial))),
            Sql.list(same));
  }

  /** The reference is the same, so its rows that are neither different nor missed are similar. */
  private static Counts replaced(Counts all, Counts before, Counts after) {
    double different = all.different() - before.different() + after.different();
    double missed = all.missed() - before.missed() + after.missed();
    return new Counts(
        all.found() + all.missed() - different - missed,
        different,
        missed,
        all.extra() - before.extra() + after.extra());
  }

  /** The reference is the same, and so is its magnitude. */
  private static CellErrors change(CellErrors before, CellErrors after) {
    return new CellErrors(
        after.wrong() - before.wrong(),
        0,
        after.difference() - before.difference(),
        after.excess() - before.excess(),
        0,
        0);
  }
}
