package dev.sunstone.analysis.whatif;

import dev.sunstone.problem.Problem;
import java.util.List;

/**
 * The result of {@code whatif}.
 *
 * @param findings the worst first
 * @param failures the ports that fail on today's data, and are left out
 */
public record Outlook(
    String product, double rate, long seed, List<Finding> findings, List<Problem> failures) {}
