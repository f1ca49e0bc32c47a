package dev.sunstone.connector;

import com.google.common.base.Throwables;
import dev.sunstone.problem.Problem;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the failure of a statement tells, in any engine. */
public final class EngineFault {
  public static final String SEVERAL_ROWS = "a scalar sub-query returned more than one row";

  private static final Pattern LINE = Pattern.compile("\nLINE (\\d+):");
  private static final Pattern DIALECT =
      Pattern.compile(
          "(?i)syntax.error|No function"
              + " matches|UNRESOLVED_ROUTINE|UNSUPPORTED_DATATYPE|\\b(function|type|operator) [^\\n"
              + "]*does not exist");

  private EngineFault() {}

  /** The line of the statement that the engine complained of, or 1. */
  public static int line(Problem problem) {
    Matcher line = LINE.matcher(String.valueOf(Throwables.getRootCause(problem).getMessage()));
    return line.find() ? Integer.parseInt(line.group(1)) : 1;
  }

  /** Whether a statement failed on its syntax, or on a function or a type that the engine lacks. */
  public static boolean isAboutDialect(Problem problem) {
    return DIALECT.matcher(problem.getMessage()).find();
  }

  /** Whether a statement was too complex, which is the standard's word. */
  static boolean isAboutSize(Problem problem) {
    return Throwables.getRootCause(problem) instanceof SQLException fault
        && "54001".equals(fault.getSQLState());
  }

  /** Whether a statement failed on a value that it met, and not for its form. */
  public static boolean isAboutValues(Problem problem) {
    return (Throwables.getRootCause(problem) instanceof SQLException fault
            && String.valueOf(fault.getSQLState()).matches("(21|22|P0).*"))
        || problem.getMessage().matches("(?s)(Conversion|Invalid Input|Out of Range) Error.*");
  }

  /**
   * What the work gives, or nothing if the database refuses its SQL or the login. An outage is
   * thrown.
   */
  public static <T> Optional<T> unlessRefused(Supplier<Optional<T>> work) {
    try {
      return work.get();
    } catch (Problem refused) {
      refused.rethrowIfOutage();
      return Optional.empty();
    }
  }

  /** Whether the work ends without such a refusal. */
  public static boolean isAccepted(Supplier<?> work) {
    return unlessRefused(() -> Optional.of(work.get())).isPresent();
  }
}
