package dev.sunstone.check;

import java.util.List;

/**
 * What a column's true values were drawn given.
 *
 * @param given entries that {@code given} takes, and none for the whole column
 * @param isDeclared whether the product file gave them
 */
public record ColumnPrior(String table, String column, List<String> given, boolean isDeclared) {}
