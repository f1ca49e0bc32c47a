package dev.sunstone.connector;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import dev.sunstone.sql.Sql;
import java.time.Instant;

/** Reads the current time once, by shadowing the engine's clock functions with constants. */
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

  private Clock() {}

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
