package dev.sunstone.product;

import dev.sunstone.problem.Text;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where the data is: a folder, a JDBC URL or a Calcite model file.
 *
 * @param base the folder that relative paths start from
 */
public record SourceSpec(Text location, Path base, @Nullable Text user, @Nullable Text password) {
  /**
   * The source that an option names. It has this one's login, and starts from the working folder.
   */
  public SourceSpec replacedBy(Text option) {
    return new SourceSpec(option, Path.of(""), user, password);
  }

  @Override
  public String toString() {
    // The location may hold a password too.
    return "the source at " + location.place();
  }
}
