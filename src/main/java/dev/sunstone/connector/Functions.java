package dev.sunstone.connector;

import dev.sunstone.frontend.text.SqlText;
import java.util.Map;
import java.util.Set;

/**
 * What planning must know of an engine's functions, by their names in lower case.
 *
 * @param generators those that give several rows for one
 * @param bodies the definitions of users' own functions, where they can be read
 */
public record Functions(
    Set<String> aggregates, Set<String> generators, Map<String, String> bodies) {
  /** Whether a macro aggregates its caller's rows. */
  public static boolean aggregates(String body, Set<String> aggregates) {
    return !SqlText.names(body).contains("select")
        && SqlText.called(body).anyMatch(aggregates::contains);
  }

  /** Whether a function, with these words in its body, reads what a string names. */
  public static boolean runsText(String function, Set<String> body) {
    return body.contains("execute")
        || function.matches(
            "read_\\w+|\\w+_scan|query|query_table|\\w+_to_xml|dblink|crosstab\\d?|ts_stat|identifier");
  }
}
