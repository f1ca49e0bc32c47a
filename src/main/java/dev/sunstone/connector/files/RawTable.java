package dev.sunstone.connector.files;

import java.util.List;
import java.util.Set;

/**
 * A file's rows in the engine, before its texts have types.
 *
 * @param relation an item of a FROM clause, with the columns by position
 * @param untyped the columns whose text is to be given the type that it plainly has
 * @param isStored whether the relation is a table, which is dropped once it is typed
 * @param commaSeparates whether a comma stood between its cells
 */
record RawTable(
    String relation,
    List<String> names,
    Set<Integer> untyped,
    boolean isStored,
    boolean commaSeparates) {}
