package dev.sunstone.check;

import dev.sunstone.sql.Relation;

/**
 * The distributions of the true values of one column's flagged cells, as two relations. Cells share
 * distributions. A cell's own value is among its distribution's, and each reader leaves it out.
 *
 * @param cells one row for each flagged cell: the row's {@code id}, the observed value {@code x},
 *     and either a {@code distribution} or, where that is NULL, a {@code fresh} value
 * @param weights the columns {@code distribution, v, weight}, of which the last is whole
 * @param areAlike whether all the cells have one distribution, in which none has its own value, as
 *     is usual
 * @param mayHoldOwn whether a cell's own value may be among those of its distribution
 */
public record TrueValues(
    Relation cells, Relation weights, boolean hasFresh, boolean areAlike, boolean mayHoldOwn) {}
