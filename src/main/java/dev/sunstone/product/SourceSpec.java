package dev.sunstone.product;

import dev.sunstone.problem.Place;
import dev.sunstone.problem.Text;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Where the data is: a folder, a JDBC URL, a Calcite model file, or a caller's own connections.
 *
 * @param base the folder that relative paths start from
 * @param scratch where an engine may keep rows during a run
 */
public record SourceSpec(
    Text location,
    Path base,
    @Nullable Text user,
    @Nullable Text password,
    @Nullable Text scratch,
    @Nullable Callable<Connection> connections) {
  /** One with no login and no scratch. */
  public SourceSpec(Text location, Path base) {
    this(location, base, null, null, null, null);
  }

  public static SourceSpec of(Callable<Connection> connections) {
    return new SourceSpec(
        new Text("DataSource", Place.option("DataSource")),
        Path.of(""),
        null,
        null,
        null,
        connections);
  }

  /**
   * The source that an option names. It has this one's login and scratch, and starts from the
   * working folder.
   */
  public SourceSpec replacedBy(Text option) {
    return new SourceSpec(option, Path.of(""), user, password, scratch, null);
  }

  @Override
  public String toString() {
    // The location may hold a password too.
    return "the source at " + location.place();
  }
}
