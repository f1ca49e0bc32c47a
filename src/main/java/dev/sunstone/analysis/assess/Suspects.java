package dev.sunstone.analysis.assess;

import java.util.Optional;

/** The result of {@code rows} for a port: its estimate, and its rows unless it failed. */
public record Suspects<T>(Assessment estimate, Optional<T> rows) {}
