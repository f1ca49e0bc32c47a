package dev.sunstone.prior;

import static dev.sunstone.prior.Terms.CHANCE;
import static dev.sunstone.prior.Terms.V;
import static dev.sunstone.prior.Terms.WEIGHT;
import static dev.sunstone.prior.Terms.X;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Range;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;

/**
 * The rescaled forms of a column's flagged numbers. Almost any number has one that looks right, so
 * a factor is believed as far as the numbers that it gives are spread as the unflagged ones are.
 */
record NearNumbers(Engine engine, ColumnType type, Relation cells, Relation donors) {
  private static final int PARTS = 4;
  private static final int FEWEST_DONORS = 8;

  /** These stand for "unknown". */
  private static final Exprs SENTINELS =
      each(List.of(0L, -1L, 99L, 999L, 9999L, 99999L, 999999L, -99L, -999L, -9999L), Dsl::lit);

  /** The unflagged numbers up to {@code top} that are in no earlier part. */
  private record Part(double bottom, double top, double count) {}

  /**
   * A query of {@code x}, a form {@code v}, its {@code weight}, and the {@code chance} that it is
   * true.
   */
  Optional<Relation> candidates() {
    List<Part> parts = parts();
    double all = parts.stream().mapToDouble(Part::count).sum();
    if (all < FEWEST_DONORS) {
      return Optional.empty();
    }
    Range<Double> range = Range.closed(parts.get(0).bottom, Util.last(parts).top);
    Exprs forms = each(Rescaling.ALL, rescaling -> rescaling.of(X, type, range));
    Select odd = selectAll(cells).where(not(X.asDouble().in(SENTINELS)));
    int size = parts.size();
    double[] counts =
        engine.summarise(
            select(each(Util.range(forms.size() * size), i -> countIf(col(i / size).eq(i % size))))
                .from(
                    odd.withItems(forms.map(form -> byPart(form, parts, Dsl::lit)).byPosition())));
    List<Relation> believed = new ArrayList<>();
    for (Ord<Expr> form : Ord.zip(forms)) {
      double[] own = Arrays.copyOfRange(counts, form.i * size, (form.i + 1) * size);
      // The emptiest part bounds how many cells the factor accounts for.
      double explained =
          IntStream.range(0, size)
              .mapToDouble(i -> withRoomForChance(own[i]) * all / parts.get(i).count)
              .reduce(Arrays.stream(own).sum(), Math::min);
      if (explained > 0) {
        Expr chance =
            byPart(
                V,
                parts,
                i -> {
                  double due = explained * parts.get(i).count / all;
                  double share = Math.min(1, withRoomForChance(due) / Math.max(1, own[i]));
                  return real(share * explained / (explained + 0.5));
                });
        believed.add(
            select(X, V, chance.times(real(explained * explained)).as(WEIGHT), chance.as(CHANCE))
                .from(odd.withItems(X, form.e.as(V)).distinct())
                .where(V.isNotNull()));
      }
    }
    return believed.isEmpty() ? Optional.empty() : Optional.of(unionAll(believed));
  }

  private static double withRoomForChance(double count) {
    return count + 2 * Math.sqrt(count) + 1;
  }

  /** The value for the part that a number lies in. */
  private static Expr byPart(Expr number, List<Part> parts, IntFunction<Expr> value) {
    Expr chosen = when(number.asDouble().isNotNull(), value.apply(parts.size() - 1));
    for (int i = parts.size() - 2; i >= 0; i--) {
      chosen = when(number.asDouble().le(real(parts.get(i).top)), value.apply(i), chosen);
    }
    return chosen;
  }

  private List<Part> parts() {
    Expr part = col("part");
    Relation placed =
        select(V, Op.CEIL.of(Op.CUME_DIST.of().over(orderBy(V)).times(PARTS)).as(part))
            .from(select(V.asDouble().as(V)).from(donors))
            .where(Op.IS_FINITE.of(V));
    return engine.list(
        select(min(V), max(V), count().asDouble()).from(placed).groupBy(part).orderBy(part),
        row -> new Part(row.getDouble(1), row.getDouble(2), row.getDouble(3)));
  }
}
