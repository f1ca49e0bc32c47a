package dev.sunstone.source;

import dev.sunstone.sql.Token;
import dev.sunstone.sql.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Tells from its words whether a piece of SQL gives the same answer each time. */
public final class Volatility {
  private static final Set<String> VOLATILE =
      Set.of(
          "random",
          "rand",
          "uuid",
          "uuidv4",
          "uuidv7",
          "gen_random_uuid",
          "nextval",
          "currval",
          "clock_timestamp");

  private Volatility() {}

  /** The first function in the SQL that changes from call to call. */
  public static Optional<String> volatileFunction(String sql) {
    List<Token> tokens = Tokens.of(sql);
    return IntStream.range(1, tokens.size())
        .filter(i -> tokens.get(i).is("("))
        .mapToObj(i -> tokens.get(i - 1).name().toLowerCase(Locale.ROOT))
        .filter(VOLATILE::contains)
        .findFirst();
  }

  /** Whether a condition depends on its own row alone, so that it is cheap and safe to repeat. */
  public static boolean isRowWise(String condition) {
    return volatileFunction(condition).isEmpty()
        && Tokens.of(condition).stream().noneMatch(token -> token.is("select") || token.is("from"));
  }
}
