package dev.sunstone.connector;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.sunstone.sql.Sql;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Has a run read the current time once, by putting constants in place of the clocks. */
public final class Clock {

  /** A call of a clock, or else a string or a quoted name, which holds none. */
  private static final Pattern CALL =
      Pattern.compile(
          "(?i)(?<![\\w.`])(current_date\\b|(?:current_|local)timestamp\\b|(?:now|curdate)(?=\\s*\\())(?:\\s*\\(\\s*\\d*\\s*\\))?"
              + "|'(?:[^']++|'')*+'|`[^`]*+`|\"[^\"]*+\"");

  private Clock() {}

  /**
   * A statement with a constant for each call of a clock, for an engine that has no macros.
   *
   * @param localType that of a moment with no zone
   */
  public static String stoppedIn(String sql, String moment, String localType) {
    return CALL.matcher(sql)
        .replaceAll(
            call ->
                switch (Ascii.toLowerCase(Strings.nullToEmpty(call.group(1)))) {
                  case "current_timestamp", "now" -> moment;
                  case "current_date", "curdate" -> Sql.cast(moment, "DATE");
                  case "localtimestamp" -> Sql.cast(moment, localType);
                  default -> Matcher.quoteReplacement(call.group());
                });
  }
}
