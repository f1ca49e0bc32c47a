package dev.sunstone.frontend.scalar;

import com.google.common.base.Throwables;
import dev.sunstone.problem.Problem;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.commons.lang3.StringUtils;

/** The tracked plan cannot express this SQL. The database may still accept it. */
public final class Unplannable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Unplannable(String reason) {
    super(reason);
  }

  public Unplannable(String reason, Throwable cause) {
    super(reason, cause);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }

  /** Runs a step of Calcite's, and takes whatever it throws for a refusal. */
  public static <T> T guarding(Supplier<T> step) {
    try {
      return step.get();
    } catch (Unplannable | Problem | CancellationException e) {
      throw e;
    } catch (RuntimeException | AssertionError | StackOverflowError e) {
      // Calcite calls some visitors by reflection, and wraps what they throw.
      for (Throwable cause : Throwables.getCausalChain(e)) {
        Throwables.throwIfInstanceOf(cause, Unplannable.class);
        Throwables.throwIfInstanceOf(cause, CancellationException.class);
      }
      throw new Unplannable("Calcite cannot plan it (" + firstLine(e) + ")", e);
    }
  }

  public static String firstLine(Throwable e) {
    Throwable root = Throwables.getRootCause(e);
    String message = (e instanceof SqlParseException ? e : root).getMessage();
    return message == null
        ? root.getClass().getSimpleName()
        : StringUtils.abbreviate(message.lines().findFirst().orElse(""), 200);
  }
}
