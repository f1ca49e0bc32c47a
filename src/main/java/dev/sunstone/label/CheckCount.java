package dev.sunstone.label;

/** How many of the {@code rows} that a check looks at it flags. */
public record CheckCount(String name, long flagged, long rows) {}
