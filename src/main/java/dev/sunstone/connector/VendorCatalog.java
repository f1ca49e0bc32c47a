package dev.sunstone.connector;

import dev.sunstone.problem.Problem;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How a {@link Vendor} tells of its tables. A default is the standard's way, or knows nothing. */
public interface VendorCatalog {
  default Listing listing(Session session) {
    return session.ask(JdbcListing::read);
  }

  default boolean hasConstraints() {
    return true;
  }

  /** The conditions of a table's CHECK constraints. */
  default List<String> checkConstraints(Session session, String schema, String table) {
    return List.of();
  }

  /** The names of a table's indexes that have a WHERE clause, if the driver does not tell. */
  default List<String> partialIndexes(Session session, String table) {
    return List.of();
  }

  /** The columns that can hold no NULL, though the driver says that they can. */
  default List<String> alwaysFilled(Session session, String table) {
    return List.of();
  }

  default Optional<ViewDefinition> view(Session session, String schema, String view) {
    try {
      return ViewDefinition.standard(session, schema, view);
    } catch (Problem noSuchCatalogue) {
      return Optional.empty();
    }
  }

  /** The expression of each of a table's generated columns, with standard quotes. */
  default Map<String, String> generatedColumns(Session session, String schema, String table) {
    return Map.of();
  }

  /** The columns that the login may read, if those are some and not all. */
  default Optional<List<String>> grantedColumns(Session session, String schema, String table) {
    return Optional.empty();
  }

  /** A table of which the view may see other rows than the login does. */
  default Optional<String> seenOtherwise(Session session, String schema, String view) {
    return Optional.empty();
  }

  /** The conditions of the policies that choose which of a table's rows the login sees. */
  default Optional<String> policies(Session session, String tableSql) {
    return Optional.empty();
  }

  default Inheritance inheritance(Session session) {
    return new Inheritance();
  }

  /** The name of what stores a table, if that has no snapshot. */
  default Optional<String> unversionedStorage(Session session, String schema, String table) {
    return Optional.empty();
  }
}
