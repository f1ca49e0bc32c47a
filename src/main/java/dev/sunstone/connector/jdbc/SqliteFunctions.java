package dev.sunstone.connector.jdbc;

import dev.sunstone.connector.TextCells;
import dev.sunstone.frontend.text.StandIns;
import dev.sunstone.sql.ColumnType;
import java.util.Optional;
import java.util.Set;

/** SQLite's LIKE, casts and functions in the embedded engine, where the two differ. */
final class SqliteFunctions {
  static final StandIns STAND_INS =
      new StandIns(
          NullOnFailure.unaryAnd("log", "upper", "lower", "date"),
          Set.of("max", "min"),
          SqliteFunctions::affinity);

  /** Both have these, and no macro makes them agree. A cast is one that got no stand-in. */
  static final Set<String> OTHERWISE =
      Set.of("cast", "format", "hex", "json_extract", "json_type", "typeof", "unicode");

  /** SQLite knows the case of ASCII letters alone, and reads as much of a text as is a number. */
  private static final String MACROS =
      """
      CREATE MACRO source$cast_text(x) AS CASE typeof(x)
        WHEN 'BOOLEAN' THEN CAST(TRY_CAST(x AS INTEGER) AS VARCHAR)
        WHEN 'DOUBLE' THEN regexp_replace(CAST(x AS VARCHAR), '^(-?\\d)e', '\\1.0e')
        ELSE CAST(x AS VARCHAR) END;
      CREATE MACRO source$cast_real(x) AS CASE WHEN typeof(x) IN ('DOUBLE', 'BIGINT', 'BOOLEAN') THEN TRY_CAST(x AS DOUBLE)
        WHEN x IS NOT NULL THEN coalesce(TRY_CAST(regexp_extract(CAST(x AS VARCHAR), '^\\s*[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?') AS DOUBLE), 0) END;
      CREATE MACRO source$whole(x) AS coalesce(TRY_CAST(x AS BIGINT),
        CASE sign(TRY_CAST(x AS DOUBLE)) WHEN 1 THEN 9223372036854775807 WHEN -1 THEN -9223372036854775807 - 1 ELSE 0 END);
      CREATE MACRO source$cast_integer(x) AS CASE WHEN x IS NULL THEN NULL
        WHEN typeof(x) IN ('BIGINT', 'BOOLEAN') THEN TRY_CAST(x AS BIGINT)
        WHEN typeof(x) = 'DOUBLE' THEN source$whole(trunc(TRY_CAST(x AS DOUBLE)))
        ELSE source$whole(regexp_extract(CAST(x AS VARCHAR), '^\\s*[+-]?\\d+')) END;
      CREATE MACRO source$cast_numeric(x VARCHAR) AS source$cast_real(x), (x) AS x;
      CREATE MACRO source$log(x) AS source$log10(x);
      CREATE MACRO source$lower(x) AS translate(source$cast_text(x), 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', 'abcdefghijklmnopqrstuvwxyz');
      CREATE MACRO source$upper(x) AS translate(source$cast_text(x), 'abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ');
      CREATE MACRO "~~"(x, pattern) AS system.main."~~"(source$lower(x), source$lower(pattern));
      CREATE MACRO "!~~"(x, pattern) AS NOT (x LIKE pattern);
      CREATE MACRO like_escape(x, pattern, mark) AS system.main.like_escape(source$lower(x), source$lower(pattern), source$lower(mark));
      CREATE MACRO not_like_escape(x, pattern, mark) AS NOT like_escape(x, pattern, mark);
      CREATE MACRO source$max(a, b) AS source$greatest(a, b);
      CREATE MACRO source$min(a, b) AS source$least(a, b);
      CREATE MACRO source$date(x VARCHAR) AS CAST(CASE WHEN lower(x) = 'now' THEN current_date ELSE %s END AS DATE), (x) AS CAST(x AS DATE)\
      """;

  private SqliteFunctions() {}

  static String macros() {
    return NullOnFailure.MACROS
        + MACROS.formatted(TextCells.PLAIN.parse("x", ColumnType.TIMESTAMP));
  }

  /**
   * Whatever a type is called, SQLite casts to one of five, by the first of these rules that fits.
   */
  private static Optional<String> affinity(String type) {
    if (type.contains("int")) {
      return Optional.of("integer");
    }
    if (type.matches("(?s).*(char|clob|text).*")) {
      return Optional.of("text");
    }
    // SQLite would make a number of a date, but Sunstone's own conditions cast to these types too.
    if (type.matches("(?s).*(blob|date|time|bool|uuid).*")) {
      return Optional.empty();
    }
    return Optional.of(type.matches("(?s).*(real|floa|doub).*") ? "real" : "numeric");
  }
}
