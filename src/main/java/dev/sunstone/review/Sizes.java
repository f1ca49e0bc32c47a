package dev.sunstone.review;

import static dev.sunstone.review.Lookup.V;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Range;
import com.google.common.primitives.Doubles;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * Sorts a column's numbers or dates into bands by how far they lie from the usual ones. Each band
 * reaches three times as far as the one before, so that a value just past a bound and one a hundred
 * times as large never share one.
 *
 * @param quantiles the least unflagged value, the quartiles, the ninth decile and the greatest
 */
record Sizes(ColumnType type, List<Double> quantiles) {
  private static final int BANDS = 8;
  private static final double STEP = 3;
  private static final double SECONDS_IN_A_DAY = 86_400;

  static Sizes of(Engine engine, ColumnType type, Relation donors) {
    Expr place = col("place");
    Relation ranked =
        select(V, Op.CUME_DIST.of().over(orderBy(V)).as(place))
            .from(select(number(type, V).as(V)).from(donors))
            .where(Op.IS_FINITE.of(V));
    Exprs quantiles =
        each(
            List.of(0.0, 0.25, 0.5, 0.75, 0.9, 1.0),
            share -> min(when(place.ge(lit(BigDecimal.valueOf(share))), V)));
    return new Sizes(type, Doubles.asList(engine.summarise(select(quantiles).from(ranked))));
  }

  /** A test for each band, of which the first that a cell meets is its own. */
  Map<CellClass, Expr> bands(Expr cell) {
    double first = quantiles.get(1);
    double third = quantiles.get(3);
    double spread =
        third > first
            ? third - first
            : type.isNumeric() ? Math.max(1, Math.abs(third)) / STEP : SECONDS_IN_A_DAY;
    List<Double> reaches = Sql.map(Util.range(BANDS), band -> spread * Math.pow(STEP, band + 1));
    NavigableSet<Double> lows = new TreeSet<>(Sql.map(reaches, reach -> first - reach));
    if (type.isNumeric() && first > 0) {
      // Among positive numbers, one in too large a unit lies near, and so do 0 and a wrong sign.
      double fence = first / Math.max(STEP, Math.pow(third / first, 1.5));
      Stream.of(fence, fence / 10).filter(low -> type.isReal() || low > 10).forEach(lows::add);
      lows.addAll(List.of(Double.MIN_NORMAL, 0.0));
    }
    Expr number = number(type, cell);
    Map<CellClass, Expr> tests = new LinkedHashMap<>();
    for (double low : lows) {
      CellClass own = CellClass.ofSize(tests.size() - lows.size(), shown(low));
      if (low == Double.MIN_NORMAL) {
        tests.put(new CellClass(own.number(), own.kind(), "0"), number.eq(0));
      } else {
        tests.put(own, number.lt(real(low)));
      }
    }
    for (int band = BANDS; band > 0; band--) {
      double high = third + reaches.get(band - 1);
      tests.put(CellClass.ofSize(band, shown(high)), number.gt(real(high)));
    }
    return tests;
  }

  private String shown(double bound) {
    if (type.isNumeric()) {
      return BigDecimal.valueOf(bound)
          .round(new MathContext(6))
          .stripTrailingZeros()
          .toPlainString();
    }
    LocalDateTime moment = LocalDateTime.ofEpochSecond((long) bound, 0, ZoneOffset.UTC);
    return (type.sql().equals("TIME") ? moment.toLocalTime() : moment.toLocalDate()).toString();
  }

  /** Where the column's values are cut into parts, in rising order. */
  List<Double> cuts() {
    return quantiles.subList(1, 5).stream().distinct().toList();
  }

  /**
   * Where a mended number may lie: among the unflagged ones or the given true ones, and within
   * twice the interquartile range of the quartiles, on a log scale if those are positive.
   */
  Optional<Range<Double>> usual(DoubleSummaryStatistics reviewed) {
    double first = quantiles.get(1);
    double third = quantiles.get(3);
    if (first >= third) {
      return Optional.empty();
    }
    double low = first > 0 ? first * Math.pow(first / third, 2) : first - 2 * (third - first);
    double high = first > 0 ? third * Math.pow(third / first, 2) : third + 2 * (third - first);
    return Optional.of(
        Range.closed(
            Math.max(low, Math.min(quantiles.get(0), reviewed.getMin())),
            Math.min(high, Math.max(quantiles.get(5), reviewed.getMax()))));
  }

  private static Expr number(ColumnType type, Expr value) {
    return (type.isNumeric() ? value : Op.EPOCH_SECONDS.of(value)).asDouble();
  }
}
