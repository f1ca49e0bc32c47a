package dev.sunstone.assess;

import dev.sunstone.count.Counts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node of a port's explanation.
 *
 * @param counts null where they were not computed
 * @param note a sentence on how the node changes the counts, if it does
 */
public record PlanNode(
    int id,
    String operator,
    String detail,
    @Nullable Counts counts,
    @Nullable String note,
    List<PlanNode> inputs) {}
