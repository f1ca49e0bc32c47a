package dev.sunstone.prior;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.ImmutableList;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;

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

  static Expr isPlaceholder(Expr text) {
    return Op.LOWER.of(Op.TRIM.of(text)).in(each(PLACEHOLDERS, Dsl::lit));
  }

  /** The rewritten text, or NULL if this does not fit it. */
  public Expr of(Expr text) {
    Expr spaced = Op.REPLACE.of(text, Op.CHR.of(lit(160)), lit(" "));
    Expr trimmed = Op.TRIM.of(Op.REPLACE.of(spaced, lit("  "), lit(" ")));
    return unlessEmpty(
        switch (this) {
          case TRIMMED -> trimmed;
          case SHORT_NUMBER ->
              coalesce(
                  unlessEmpty(number(trimmed, "(-?[0-9]+)([.]0*)?")),
                  number(trimmed, "(-?[0-9]+[.][0-9]*[1-9])0*"));
          case NUMBER -> number(trimmed, "(-?[0-9]+([.][0-9]+)?)");
          case LOWER_CASE -> Op.LOWER.of(trimmed);
          case UPPER_CASE -> Op.UPPER.of(trimmed);
          case LAST_WORD_DROPPED -> Op.FIRST_GROUP.of(trimmed, lit("^(.*[^ ,]),? +[^ ]+$"));
        });
  }

  private static Expr number(Expr text, String pattern) {
    return Op.FIRST_GROUP.of(text, lit(BEFORE + pattern + AFTER));
  }

  private static Expr unlessEmpty(Expr text) {
    return Op.NULL_IF.of(text, lit(""));
  }

  /** Whether its result can be believed although no other cell holds it. */
  boolean standsAlone() {
    return this == TRIMMED || this == SHORT_NUMBER || this == NUMBER;
  }
}
