package dev.sunstone.analysis.assess;

import dev.sunstone.connector.EngineFault;
import dev.sunstone.eval.split.Unsplittable;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.problem.Problem;
import java.util.function.Supplier;

/** A method cannot give a number that deserves trust. */
final class Declined extends Exception {
  private static final long serialVersionUID = 1L;

  Declined(String reason) {
    super(reason);
  }

  /** The port's own SQL has already run on the observed data, so a failure here is not its own. */
  static <T> T attempt(Supplier<T> method) throws Declined {
    try {
      return method.get();
    } catch (Unsplittable e) {
      throw new Declined(e.reason());
    } catch (Unplannable e) {
      throw new Declined(e.reason());
    } catch (Problem failure) {
      failure.rethrowIfOfSource();
      throw new Declined(
          EngineFault.isAboutValues(failure)
              ? drawnValueFailed(failure)
              : "the engine refused the plan's SQL (" + failure.getMessage() + ")");
    }
  }

  static String drawnValueFailed(Problem failure) {
    return EngineFault.isAboutValues(failure)
        ? "the port runs on the observed data, but a drawn value caused it to fail ("
            + failure.getMessage()
            + ")"
        : failure.getMessage();
  }
}
