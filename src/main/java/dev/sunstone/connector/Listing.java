package dev.sunstone.connector;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The schemas, tables and views of a remote database, by name. */
public interface Listing {
  /** What stands for the schema where a source has none. */
  String NO_SCHEMA = "main";

  /** A table or view. Its schema is null in a database that has none. */
  record Entry(@Nullable String ownSchema, String name, boolean isView) {
    public String schema() {
      return Objects.toString(ownSchema, NO_SCHEMA);
    }
  }

  List<String> schemas();

  boolean hasSchemas();

  List<Entry> in(String schema);

  /** Whether a schema is best not listed until some SQL names it. */
  default boolean isSlow() {
    return false;
  }
}
