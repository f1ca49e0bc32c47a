package dev.sunstone.analysis;

import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.problem.Problem;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One product file of a mesh, with its estimate or the error that stopped it.
 *
 * @param upstream the names of the products whose ports it reads itself
 */
public record MeshEntry(
    Path file, List<String> upstream, @Nullable Assessment estimate, @Nullable Problem error) {
  /**
   * Failed products come first, then those in doubt, and then the weakest. One with no rows comes
   * last.
   */
  double rank() {
    if (estimate == null || estimate.hasFailedPort()) {
      return -2;
    }
    return Objects.requireNonNullElse(estimate.quality(), estimate.isInDoubt() ? -1.0 : 2.0);
  }
}
