package dev.sunstone.check;

import org.jspecify.annotations.Nullable;

/**
 * How many of the {@code rows} that a check looks at it flags.
 *
 * @param upstream the product that has the check, unless it is the one being assessed
 * @param missingFrom the table that lacks the {@code flagged} rows, if the check finds rows that
 *     are absent
 * @param unfoundIn the column or table, if these are errors that no check finds, and their number
 *     an estimate
 */
public record CheckCount(
    String name,
    long flagged,
    long rows,
    @Nullable String upstream,
    @Nullable String missingFrom,
    @Nullable String unfoundIn) {
  CheckCount of(Gap gap) {
    return new CheckCount(name, gap.count(), rows, upstream, gap.table().toString(), null);
  }
}
