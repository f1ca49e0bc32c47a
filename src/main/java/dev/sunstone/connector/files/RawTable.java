package dev.sunstone.connector.files;

import dev.sunstone.sql.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A file's rows in the engine, before its texts have types.
 *
 * @param relation an item of a FROM clause, with the columns by position
 * @param stored the tables behind it, which are dropped once it is typed
 */
record RawTable(String relation, List<Field> fields, List<String> stored, Origin origin) {
  /** Starts the text of a workbook's error cell, until that is moved to {@link #errors}. */
  static final String ERROR = "\uE000";

  /** What is known of a column's cells. */
  enum Trait {
    /** They are texts, to be given the type that they plainly have. */
    UNTYPED,
    /** A workbook saved some as numbers. */
    NUMBERS,
    /** A workbook saved some as text that a number would spell otherwise, such as 1.10. */
    SPELLED,
    /** Some are a workbook's errors, such as #N/A. */
    ERRORS
  }

  record Field(String name, Set<Trait> traits) {}

  /** Where the texts came from, which says something of their decimal mark. */
  enum Origin {
    SEMICOLONS,
    OTHER_SEPARATORS,
    COMMAS,
    WORKBOOK,
    /** Files of several of these kinds, which need not write their numbers alike. */
    MIXED,
    /** JSON and Parquet, whose numbers never have a decimal comma. */
    TYPED;

    boolean favoursPoint() {
      return this == COMMAS || this == WORKBOOK || this == TYPED;
    }
  }

  List<String> names() {
    return Sql.map(fields, Field::name);
  }

  boolean has(int column, Trait trait) {
    return fields.get(column).traits.contains(trait);
  }

  /** Whether a workbook says that the column is text, whatever it looks like. */
  boolean isSavedAsText(int column) {
    return (origin == Origin.WORKBOOK && !has(column, Trait.NUMBERS)) || has(column, Trait.SPELLED);
  }

  /** The hidden column with the errors of a column that has some. */
  static String errors(int column) {
    return "error" + column;
  }

  /** The table with a NULL for each error cell, whose text is then in {@link #errors}. */
  RawTable withErrorsApart() {
    List<String> items = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      String cell = Sql.column(i);
      String isError = "starts_with(%s, %s)".formatted(cell, Sql.string(ERROR));
      items.add(
          has(i, Trait.ERRORS)
              ? "CASE WHEN %s THEN substr(%s, 2) END AS %s, CASE WHEN NOT %1$s THEN %2$s END AS %2$s"
                  .formatted(isError, cell, errors(i))
              : cell);
    }
    return new RawTable(
        "(SELECT " + Sql.list(items) + " FROM " + relation + ")", fields, stored, origin);
  }

  /** A path as DuckDB's readers take it, with nothing in it read as a wildcard. */
  static String literal(Path file) {
    return Sql.string(file.toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]"));
  }
}
