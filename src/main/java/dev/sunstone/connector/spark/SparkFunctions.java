package dev.sunstone.connector.spark;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import dev.sunstone.connector.Functions;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;

/** What planning must know of Spark's functions, and of the SQL functions of the current schema. */
final class SparkFunctions {
  /**
   * Spark's catalogue does not say which functions aggregate. One that is missed falls to rerun.
   */
  private static final Set<String> AGGREGATES =
      SqlText.names(
          """
          any any_value approx_count_distinct approx_percentile array_agg avg bit_and bit_or bit_xor
          bool_and bool_or collect_list collect_set corr count count_if covar_pop covar_samp every
          first first_value kurtosis last last_value listagg max max_by mean median min min_by mode
          percentile percentile_approx percentile_cont percentile_disc regr_avgx regr_avgy regr_count
          regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy skewness some std stddev
          stddev_pop stddev_samp string_agg sum try_avg try_sum var_pop var_samp variance\
          """);

  private static final Set<String> GENERATORS =
      SqlText.names(
          "explode explode_outer posexplode posexplode_outer inline inline_outer stack json_tuple"
              + " window session_window");

  private SparkFunctions() {}

  /** A function is described only once some SQL names it, since each takes a statement. */
  static Functions of(SparkSession session) {
    Set<String> own = ImmutableSet.copyOf(listed(session, ""));
    Map<String, String> bodies = new HashMap<>();
    return new Functions(
        AGGREGATES,
        GENERATORS,
        Maps.asMap(own, name -> bodies.computeIfAbsent(name, absent -> body(session, name))));
  }

  /** The names of users' functions, in the current schema or in that of an IN clause. */
  static List<String> listed(SparkSession session, String in) {
    return Sql.map(
        session.show("USER FUNCTIONS" + in, 1),
        name -> SqlText.lastPart(name).toLowerCase(Locale.ROOT));
  }

  /** Spark gives a SQL function's properties as JSON, in the line for its usage. */
  private static String body(SparkSession session, String function) {
    String described =
        String.join("\n", session.texts("DESCRIBE FUNCTION EXTENDED " + Sql.backquoted(function)));
    return StringEscapeUtils.unescapeJson(
        Pattern.compile("\"sqlFunction\\.(?:query|expression)\":\"((?:[^\"\\\\]++|\\\\.)*+)\"")
            .matcher(described)
            .results()
            .map(found -> found.group(1))
            .collect(joining("\n")));
  }
}
