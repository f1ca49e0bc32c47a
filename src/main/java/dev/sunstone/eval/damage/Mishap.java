package dev.sunstone.eval.damage;

import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** A kind of error that can strike a cell or a row. */
public record Mishap(Kind kind, BigDecimal factor) {
  public static final Mishap NULL = new Mishap(Kind.NULL, BigDecimal.ONE);
  public static final Mishap SWAP = new Mishap(Kind.SWAP, BigDecimal.ONE);

  /** Cents for dollars. */
  public static final Mishap HUNDREDFOLD = new Mishap(Kind.SCALE, BigDecimal.valueOf(100));

  public static final Mishap WRONG_SIGN = new Mishap(Kind.SCALE, BigDecimal.ONE.negate());
  public static final Mishap TYPO = new Mishap(Kind.TYPO, BigDecimal.ONE);
  public static final Mishap DUPLICATE = new Mishap(Kind.DUPLICATE, BigDecimal.ONE);
  public static final Mishap DROP = new Mishap(Kind.DROP, BigDecimal.ONE);

  /** What happens to that which is struck. */
  public enum Kind {
    NULL,
    SWAP,
    SCALE,
    TYPO,
    DUPLICATE,
    DROP
  }

  public static Mishap parse(Text text) {
    String name = StringUtils.substringBefore(text.value(), ":").strip();
    String factor = StringUtils.substringAfter(text.value(), ":").strip();
    Kind kind =
        Kind.values()[
            Names.find(
                text.withValue(name),
                Sql.map(List.of(Kind.values()), each -> each.name().toLowerCase(Locale.ROOT)),
                "unknown error")];
    if (kind == Kind.SCALE
        ? !factor.matches("[-+]?(\\d{1,12}(\\.\\d{1,12})?|\\.\\d{1,12})")
        : !factor.isEmpty()) {
      throw Problem.input(
          text.place(),
          "`"
              + text
              + "` is no error. Only `scale` has a factor, and it needs one, as in scale:100 or"
              + " scale:0.01.");
    }
    return new Mishap(kind, kind == Kind.SCALE ? new BigDecimal(factor) : BigDecimal.ONE);
  }

  /** Whether it can happen to a cell of this type. */
  public boolean suits(ColumnType type) {
    return !strikesRows()
        && (kind != Kind.SCALE || type.isNumeric())
        && (kind != Kind.TYPO || type.isText());
  }

  public boolean strikesRows() {
    return kind == Kind.DUPLICATE || kind == Kind.DROP;
  }

  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT)
        + (kind == Kind.SCALE ? ":" + factor.stripTrailingZeros().toPlainString() : "");
  }
}
