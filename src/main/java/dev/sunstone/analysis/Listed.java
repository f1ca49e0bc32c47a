package dev.sunstone.analysis;

import dev.sunstone.analysis.assess.Assessment;
import java.util.Optional;

/**
 * The result of {@code rows} or {@code figures} for a port: its estimate, and its list unless it
 * failed.
 */
public record Listed<T>(Assessment estimate, Optional<T> rows) {}
