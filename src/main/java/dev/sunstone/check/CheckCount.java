package dev.sunstone.check;

import org.jspecify.annotations.Nullable;

/**
 * How many of the {@code rows} that a check looks at it flags.
 *
 * @param upstream the product that has the check, unless it is the one being assessed
 */
public record CheckCount(String name, long flagged, long rows, @Nullable String upstream) {}
