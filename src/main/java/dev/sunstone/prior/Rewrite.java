package dev.sunstone.prior;

import com.google.common.collect.ImmutableList;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Dialect;
import dev.sunstone.sql.Sql;

/** A way in which dirt keeps a trace of a text's true value. The likelier ones come first. */
public enum Rewrite {
  /** Stray spaces. */
  TRIMMED(1e-3),
  /** {@code 12.0 oz} for 12. */
  SHORT_NUMBER(2e-3),
  /** {@code $1.50} for 1.50. */
  NUMBER(5e-5),
  LOWER_CASE(3e-4),
  UPPER_CASE(3e-4),
  /** {@code Reno NV} for Reno. */
  LAST_WORD_DROPPED(1e-4);

  /** What exports and people write for NULL, in lower case. */
  public static final ImmutableList<String> PLACEHOLDERS =
      ImmutableList.of("", "n/a", "#n/a", "na", "null", "none", "nan", "nil", "-", "--", "?");

  private static final String BEFORE = "^[^0-9A-Za-z.+-]*";
  private static final String AFTER = "([^0-9.,:/-][^0-9]*)?$";

  /** The prior of its result, where no unflagged cell holds that. */
  final double unseen;

  Rewrite(double unseen) {
    this.unseen = unseen;
  }

  /** Whether a column's text can be taken apart without losing how it compares. */
  public static boolean appliesTo(LabelledTable table, int column) {
    return table.columns().get(column).type().isText()
        && (table.table().isView() || !table.table().isCollated(column));
  }

  static String isPlaceholder(String text) {
    return "lower(trim(%s)) IN (%s)".formatted(text, Sql.list(PLACEHOLDERS, Sql::string));
  }

  /** The rewritten text, or NULL if this does not fit it. */
  public String of(Dialect dialect, String text) {
    String trimmed = "trim(replace(replace(%s, chr(160), ' '), '  ', ' '))".formatted(text);
    return "nullif(%s, '')"
        .formatted(
            switch (this) {
              case TRIMMED -> trimmed;
              case SHORT_NUMBER ->
                  "coalesce(nullif(%s, ''), %s)"
                      .formatted(
                          dialect.firstGroup(trimmed, BEFORE + "(-?[0-9]+)([.]0*)?" + AFTER),
                          dialect.firstGroup(
                              trimmed, BEFORE + "(-?[0-9]+[.][0-9]*[1-9])0*" + AFTER));
              case NUMBER -> dialect.firstGroup(trimmed, BEFORE + "(-?[0-9]+([.][0-9]+)?)" + AFTER);
              case LOWER_CASE -> "lower(" + trimmed + ")";
              case UPPER_CASE -> "upper(" + trimmed + ")";
              case LAST_WORD_DROPPED -> dialect.firstGroup(trimmed, "^(.*[^ ,]),? +[^ ]+$");
            });
  }

  /** Whether its result can be believed although no other cell holds it. */
  boolean standsAlone() {
    return this == TRIMMED || this == SHORT_NUMBER || this == NUMBER;
  }
}
