package dev.sunstone.frontend;

import dev.sunstone.sql.Column;
import dev.sunstone.sql.Relation;
import java.util.List;

/**
 * A piece of SQL that has no plan, and can only be run.
 *
 * @param reason why it has none
 * @param text the SQL, which reads each input by its name
 * @param runnable the same over the observed data
 */
public record OpaqueSql(
    String reason,
    String text,
    Relation runnable,
    List<Column> columns,
    List<Input> inputs,
    Mentions mentions) {
  /** A port or a CTE that it reads, by its spelling in the text and with the database's columns. */
  public record Input(String spelling, Definition definition, List<Column> columns) {}
}
