package dev.sunstone.prior;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Range;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import java.math.BigDecimal;
import java.util.stream.Stream;

/** A number in the wrong unit or with the wrong sign, as the factor that mends it. */
public record Rescaling(BigDecimal factor) {
  public static final ImmutableList<Rescaling> ALL =
      Stream.of("0.01", "100", "0.001", "1000", "0.1", "10", "-1")
          .map(factor -> new Rescaling(new BigDecimal(factor)))
          .collect(ImmutableList.toImmutableList());

  private static final ColumnType EXACT = new ColumnType("DECIMAL(27, 9)");

  /** Larger numbers would overflow the decimal in which the product is exact. */
  private static final double LARGEST = 1e15;

  /**
   * The mended number, or NULL if it would leave a range or not be whole where it must be.
   *
   * @param range holds values of the type only
   */
  public Expr of(Expr number, ColumnType type, Range<Double> range) {
    Expr real = number.asDouble();
    Expr scaled = real.times(real(factor.doubleValue()));
    Exprs fits =
        list(scaled.ge(real(range.lowerEndpoint())), scaled.le(real(range.upperEndpoint())));
    if (!type.isReal() && factor.scale() > 0) {
      Expr divisor = lit(BigDecimal.ONE.divide(factor));
      fits = fits.plus(Op.FLOOR.of(real.dividedBy(divisor)).times(divisor).eq(real));
    }
    return when(
        abs(real).lt(real(LARGEST)),
        when(and(fits), number.cast(EXACT).times(lit(factor)).cast(type)));
  }
}
