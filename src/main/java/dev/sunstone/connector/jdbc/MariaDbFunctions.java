package dev.sunstone.connector.jdbc;

import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.StandIns;
import java.util.Optional;
import java.util.Set;

/** MariaDB's and MySQL's casts and functions in the embedded engine, where the two differ. */
final class MariaDbFunctions {
  static final StandIns STAND_INS =
      new StandIns(
          NullOnFailure.unaryAnd("concat"),
          Set.of("concat", "greatest", "least"),
          MariaDbFunctions::castTo);

  /** Both have these, and no macro makes them agree. */
  static final Set<String> OTHERWISE =
      SqlText.names(
          "format variance stddev bit_and bit_or bit_count microsecond ascii ord chr regexp_replace"
              + " json_value json_array json_object json_keys json_merge_patch json_pretty");

  /**
   * A week's mode says whether it starts on Monday (1), whether it counts on across a year's end
   * (2), and whether its first or its fourth day decides its year (4). That day is its anchor.
   */
  static final String MACROS =
      NullOnFailure.MACROS
          + """
          CREATE MACRO length(x) AS strlen(CAST(x AS VARCHAR));
          CREATE MACRO log(x) AS source$ln(x), (base, x) AS source$ln(x) / nullif(source$ln(base), 0);
          CREATE MACRO weekday(x) AS isodow(x) - 1;
          CREATE MACRO dayofweek(x) AS isodow(x) % 7 + 1;
          CREATE MACRO source$anchor(x, mode) AS CAST(x AS DATE)
            + CAST(CASE WHEN mode % 8 IN (1, 3, 4, 6) THEN 3 ELSE 0 END - (isodow(CAST(x AS DATE)) - mode % 2) % 7 AS INTEGER);
          CREATE MACRO source$week(x, mode) AS (6 + CASE WHEN mode & 2 = 2 THEN dayofyear(source$anchor(x, mode))
            ELSE dayofyear(CAST(x AS DATE)) + (source$anchor(x, mode) - CAST(x AS DATE)) END) // 7;
          CREATE MACRO source$yearweek(x, mode) AS 100 * year(source$anchor(x, mode)) + source$week(x, mode | 2);
          CREATE MACRO week(x) AS source$week(x, 0), (x, mode) AS source$week(x, mode);
          CREATE MACRO yearweek(x) AS source$yearweek(x, 0), (x, mode) AS source$yearweek(x, mode);
          CREATE MACRO source$cast_char(x) AS CASE WHEN typeof(x) = 'BOOLEAN' THEN CAST(TRY_CAST(x AS INTEGER) AS VARCHAR)
            WHEN typeof(x) IN ('DOUBLE', 'FLOAT') THEN regexp_replace(CAST(x AS VARCHAR), '\\.0$|\\+', '')
            WHEN starts_with(typeof(x), 'DECIMAL') THEN regexp_replace(CAST(x AS VARCHAR), '^(-?)\\.', '\\10.')
            ELSE CAST(x AS VARCHAR) END;
          CREATE MACRO source$cast_signed(x VARCHAR) AS CAST(CASE WHEN x IS NOT NULL
            THEN coalesce(nullif(regexp_extract(x, '^\\s*[+-]?\\d+'), ''), '0') END AS BIGINT), (x) AS CAST(x AS BIGINT);
          CREATE MACRO source$cast_decimal(x) AS CAST(x AS DECIMAL(10, 0));
          CREATE MACRO source$concat(x) AS source$cast_char(x), (before, x) AS before || source$cast_char(x);
          CREATE MACRO "~~"(x, pattern) AS like_escape(x, pattern, '\\');
          CREATE MACRO "!~~"(x, pattern) AS not_like_escape(x, pattern, '\\')\
          """;

  private MariaDbFunctions() {}

  private static Optional<String> castTo(String type) {
    return type.matches("signed(\\s+int(eger)?)?|int(eger)?")
        ? Optional.of("signed")
        : Optional.of(type).filter(plain -> plain.matches("char|decimal"));
  }
}
