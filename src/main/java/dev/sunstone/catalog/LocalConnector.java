package dev.sunstone.catalog;

import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Warnings;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A kind of source that the embedded engine reads itself. */
public interface LocalConnector {
  /** The database behind a URL, if it is of this kind. Takes how many the run has opened. */
  default Optional<Database> attach(String url, int ordinal, Supplier<EmbeddedEngine> engine) {
    return Optional.empty();
  }

  /** The tables in a folder, if this kind has any there. */
  default List<Table> inFolder(
      Path folder, String schema, Place named, EmbeddedEngine engine, Warnings warnings) {
    return List.of();
  }
}
