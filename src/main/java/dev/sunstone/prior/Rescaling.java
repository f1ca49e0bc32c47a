package dev.sunstone.prior;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Range;
import dev.sunstone.connector.Dialect;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A number in the wrong unit or with the wrong sign, as the factor that mends it. */
public record Rescaling(BigDecimal factor) {
  public static final ImmutableList<Rescaling> ALL =
      Stream.of("0.01", "100", "0.001", "1000", "0.1", "10", "-1")
          .map(factor -> new Rescaling(new BigDecimal(factor)))
          .collect(ImmutableList.toImmutableList());

  /** Larger numbers would overflow the decimal in which the product is exact. */
  private static final double LARGEST = 1e15;

  /**
   * The mended number, or NULL if it would leave a range or not be whole where it must be.
   *
   * @param range holds values of the type only
   */
  public String of(Dialect dialect, String number, ColumnType type, Range<Double> range) {
    String real = dialect.real(number);
    String scaled = real + " * " + dialect.number(factor.doubleValue());
    List<String> fits =
        new ArrayList<>(
            List.of(
                "%s BETWEEN %s AND %s"
                    .formatted(
                        scaled,
                        dialect.number(range.lowerEndpoint()),
                        dialect.number(range.upperEndpoint()))));
    if (!type.isReal() && factor.scale() > 0) {
      fits.add(
          "floor(%1$s / %2$s) * %2$s = %1$s"
              .formatted(real, BigDecimal.ONE.divide(factor).toPlainString()));
    }
    return "CASE WHEN abs(%s) < %s THEN CASE WHEN %s THEN %s END END"
        .formatted(
            real,
            dialect.number(LARGEST),
            Sql.and(fits),
            type.cast(Sql.cast(number, "DECIMAL(27, 9)") + " * " + factor.toPlainString()));
  }
}
