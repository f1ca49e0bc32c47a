package dev.sunstone.analysis.whatif;

import java.util.List;
import dev.sunstone.problem.Problem;

/**
 * The result of {@code whatif}.
 *
 * @param findings the worst first
 * @param failures the ports that fail on today's data, and are left out
 */
public record Outlook(String product, boolean isDbt, double rate, long seed, List<Finding> findings, List<Problem> failures) {}
