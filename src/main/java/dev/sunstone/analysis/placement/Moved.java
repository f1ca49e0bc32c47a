package dev.sunstone.analysis.placement;

import dev.sunstone.product.Check;
import java.util.Optional;
import java.util.Set;

/**
 * What the source's check no longer shows of where it came from.
 *
 * @param isScopedByPort whether its `where` is made of the port's filters alone, and so is not the
 *     user's to correct
 * @param isPartial whether it is a `unique` check that looks only at what repeats in the port
 * @param isShown SQL for whether a row reaches the port, if the check looks at others too
 * @param deciding the table's columns that decide which rows reach the port
 */
public record Moved(
    String port,
    Check declaration,
    boolean isScopedByPort,
    boolean isPartial,
    Optional<String> isShown,
    Set<Integer> deciding) {}
