package dev.sunstone.frontend.text;

import java.util.Optional;
import java.util.Set;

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

  public static boolean isVolatile(String function) {
    return VOLATILE.contains(function);
  }

  /** The first function in the SQL that changes from call to call. */
  public static Optional<String> volatileFunction(String sql) {
    return SqlText.called(sql).filter(VOLATILE::contains).findFirst();
  }

  /** Whether a condition depends on its own row alone, so that it is cheap and safe to repeat. */
  public static boolean isRowWise(String condition) {
    return volatileFunction(condition).isEmpty()
        && Tokens.of(condition).stream().noneMatch(token -> token.is("from"));
  }
}
