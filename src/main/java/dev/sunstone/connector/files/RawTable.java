package dev.sunstone.connector.files;

import dev.sunstone.sql.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * A file's rows in the engine, before its texts have types.
 *
 * @param relation an item of a FROM clause, with the columns by position
 * @param untyped the columns whose text is to be given the type that it plainly has
 * @param savedAsText the columns of a workbook in which no cell is a number
 * @param isStored whether the relation is a table, which is dropped once it is typed
 */
record RawTable(
    String relation,
    List<String> names,
    Set<Integer> untyped,
    Set<Integer> savedAsText,
    boolean isStored,
    Origin origin) {

  /** Where the texts came from, which says something of their decimal mark. */
  enum Origin {
    COMMAS,
    SEMICOLONS,
    OTHER_SEPARATORS,
    WORKBOOK,
    /** JSON and Parquet, whose numbers never have a decimal comma. */
    TYPED;

    boolean favoursPoint() {
      return this != SEMICOLONS && this != OTHER_SEPARATORS;
    }
  }

  /** A path as DuckDB's readers take it, with nothing in it read as a wildcard. */
  static String literal(Path file) {
    return Sql.string(file.toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]"));
  }
}
