package dev.sunstone.catalog;

import dev.sunstone.frontend.text.SqlText;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A database behind a JDBC URL. */
public interface Database {
  List<String> schemas();

  String defaultSchema();

  /** The tables and views of a schema, which the product's SQL calls {@code shownAs}. */
  List<Table> tables(String schema, String shownAs);

  /** The first part of a three-part name, where the engine is to accept one. */
  default String catalogName() {
    return "memory";
  }

  /** Schemas of the engine that hold this database's own functions. */
  default List<String> functionPath() {
    return List.of();
  }

  default Map<String, String> macros() {
    return Map.of();
  }

  /** Nothing if they are DuckDB's own. */
  default Optional<Rules> rules() {
    return Optional.empty();
  }

  /** Whether a schema is best not listed until some SQL names it. */
  default boolean listsSlowly() {
    return false;
  }

  default void close() {}

  /**
   * A view's definition without its semicolon, and with schemas under the names that the product
   * uses.
   */
  static String asProductSql(String stored, Map<String, String> shownAs) {
    return SqlText.withQualifiers(stored.replaceFirst(";\\s*$", ""), shownAs);
  }
}
