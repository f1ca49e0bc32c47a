package dev.sunstone.source;

import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Tokens;
import java.util.List;
import java.util.Map;

/** A database behind a JDBC URL. */
interface Database {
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

  default void close() {}

  /**
   * A view's definition without its semicolon, and with its schema under the name that the
   * product's SQL uses.
   */
  static String asProductSql(String stored, String schema, String shownAs) {
    String definition = stored.replaceFirst(";\\s*$", "");
    return Tokens.rewrite(
        definition,
        token ->
            token.isName() && token.name().equals(schema) && definition.startsWith(".", token.end())
                ? Sql.name(shownAs)
                : token.text());
  }
}
