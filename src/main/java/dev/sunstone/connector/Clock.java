package dev.sunstone.connector;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import dev.sunstone.sql.Sql;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Has a run read the current time once, by putting constants in place of the clocks. */
public final class Clock {
  private static final ImmutableMap<String, String> TYPES =
      ImmutableMap.of(
          "now", "TIMESTAMPTZ",
          "get_current_timestamp", "TIMESTAMPTZ",
          "transaction_timestamp", "TIMESTAMPTZ",
          "current_date", "DATE",
          "today", "DATE",
          "current_localtimestamp", "TIMESTAMP",
          "get_current_time", "TIMETZ",
          "current_localtime", "TIME");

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

  /** Stops the clock for statements that run in the engine's current schema. */
  public static void stop(EmbeddedEngine engine, Instant now) {
    String moment = Sql.cast(Sql.string(now.toString()), "TIMESTAMPTZ");
    engine.run(
        TYPES.entrySet().stream()
            .map(
                f ->
                    "CREATE MACRO %s() AS %s"
                        .formatted(
                            Sql.name(f.getKey()),
                            Sql.cast(
                                f.getValue().equals("TIME")
                                    ? Sql.cast(moment, "TIMESTAMP")
                                    : moment,
                                f.getValue())))
            .collect(joining("; ")));
  }
}
