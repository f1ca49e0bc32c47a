package dev.sunstone.app.report;

import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.problem.Doubt;
import dev.sunstone.sql.Sql;
import java.util.List;

/** What a report says of the ports that are in doubt. */
public final class DoubtText {
  static final String CANNOT_TELL = "cannot tell";

  private DoubtText() {}

  /** One doubt often reaches many ports, and is said once. */
  public static List<String> of(Assessment result) {
    return of(result, true);
  }

  /** A message may quote a cell, so without {@code showsData} its code stands for it. */
  static List<String> of(Assessment result, boolean showsData) {
    return Sql.map(
        result.doubts().asMap().entrySet(),
        each ->
            "Cannot tell for %s: %s"
                .formatted(Phrases.named(each.getValue()), reason(each.getKey(), showsData)));
  }

  static List<String> of(PortResult port, boolean showsData) {
    return Sql.map(port.doubts(), doubt -> CANNOT_TELL + ": " + reason(doubt, showsData));
  }

  private static String reason(Doubt doubt, boolean showsData) {
    return showsData
        ? doubt.message()
        : doubt.code() + ". The reason is in the command's messages.";
  }
}
