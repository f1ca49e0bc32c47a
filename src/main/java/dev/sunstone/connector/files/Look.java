package dev.sunstone.connector.files;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.sunstone.connector.TextCells;

/** What a cell's text looks like. The first that matches counts. */
enum Look {
  /** A double holds it exactly. */
  INTEGER("-?(0|[1-9]\\d{0,14})"),
  LONG("-?[1-9]\\d{15,37}"),
  /** Digits that a number would not keep: after a plus, with leading zeros, or too many. */
  CODE("[+-]?(\\d+|0\\d+\\.\\d+)"),
  /** 1.234 has a decimal point or a thousands separator. */
  POINT_EITHER_WAY("[+-]?[1-9]\\d{0,2}\\.\\d{3}"),
  POINT_THOUSANDS("[+-]?" + TextCells.grouped('.')),
  /** Programs write an exponent with a sign or after a fraction, so 12E3 may be a code. */
  BARE_EXPONENT("\\d+[eE]\\d+"),
  POINT_DECIMAL(TextCells.NUMBER),
  BOOLEAN("(?i:true|false)"),
  DATE(TextCells.ISO_DATE),
  TIMESTAMP(TextCells.ISO_DATE + TextCells.ISO_TIME),
  ZONED(TextCells.ISO_DATE + TextCells.ISO_TIME + "(Z| ?[+-]\\d\\d(:?\\d\\d)?)"),
  COMMA_EITHER_WAY("[+-]?[1-9]\\d{0,2},\\d{3}"),
  COMMA_DECIMAL("[+-]?(\\d+|" + TextCells.grouped('.') + "),\\d+([eE][+-]?\\d+)?"),
  COMMA_THOUSANDS("[+-]?" + TextCells.grouped(',')),
  COMMA_THOUSANDS_AND_FRACTION("[+-]?" + TextCells.grouped(',') + "\\.\\d+"),
  LOCAL_DATE(
      "(\\d\\d?[/. -](\\d\\d?|[A-Za-z]{3,9})[/. -]\\d{4}|\\d{4}[/.]\\d\\d?[/.]\\d\\d?|[A-Za-z]{3,9}"
          + " \\d\\d?,? \\d{4})( \\d.*)?"),
  SHORT_DATE("\\d\\d?[/-](\\d\\d?|[A-Za-z]{3,9})[/-]\\d\\d( \\d.*)?|\\d\\d\\.\\d\\d\\.\\d\\d"),
  TEXT("(?s).+");

  static final ImmutableSet<Look> NUMBERS =
      Sets.immutableEnumSet(
          INTEGER,
          LONG,
          POINT_EITHER_WAY,
          POINT_THOUSANDS,
          BARE_EXPONENT,
          POINT_DECIMAL,
          COMMA_EITHER_WAY,
          COMMA_DECIMAL,
          COMMA_THOUSANDS,
          COMMA_THOUSANDS_AND_FRACTION);

  static final ImmutableSet<Look> DATES =
      Sets.immutableEnumSet(DATE, TIMESTAMP, ZONED, LOCAL_DATE, SHORT_DATE);

  private final String pattern;

  Look(String pattern) {
    this.pattern = pattern;
  }

  String pattern() {
    return pattern;
  }

  /** SQL for whether a text has this look, or an earlier one that it includes. */
  String matches(String text) {
    return TextCells.matchesWhole(text, pattern);
  }
}
