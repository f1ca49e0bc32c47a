package dev.sunstone.analysis.placement;

import dev.sunstone.product.Check;

/**
 * What the source's check no longer shows of where it came from.
 *
 * @param isScopedByPort whether its `where` is made of the port's filters alone, and so is not the
 *     user's to correct
 * @param isPartial whether it is a `unique` check that looks only at what repeats in the port
 * @param isWider whether it looks also at rows that do not reach the port
 * @param canFail false for a `fullness` check on a value that no NULL in the source would empty
 */
public record Moved(
    String port,
    Check declaration,
    boolean isScopedByPort,
    boolean isPartial,
    boolean isWider,
    boolean canFail) {}
