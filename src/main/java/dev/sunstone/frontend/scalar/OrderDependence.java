package dev.sunstone.frontend.scalar;

import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;

/** Which aggregate and window functions see the order in which their rows arrive. */
public final class OrderDependence {
  private static final Set<String> BY_POSITION =
      Set.of("row_number", "ntile", "lag", "lead", "first_value", "last_value", "nth_value");
  private static final Pattern BY_ARRIVAL =
      Pattern.compile(
          "any_value|arbitrary|first|last|list|array_agg|string_agg|listagg|group_concat|mode|xmlagg"
              + "|arg_?(min|max)(_null|_nulls_last)?|(min|max)_by|jsonb?_(object_)?agg\\w*"
              + "|json_group_(array|object)|collect_(list|set)");
  private static final Pattern BLIND =
      Pattern.compile(
          "count\\w*|(try_|kahan_|f)?(sum|avg)\\w*|\\$sum0|mean|min|max|median|product|every|any|some"
              + "|(bool|bit)_\\w+|std\\w*|var\\w+|corr|covar_\\w+|regr_\\w+|skewness|kurtosis\\w*"
              + "|(quantile|percentile)(_cont|_disc)?|histogram|entropy|mad|grouping|single_value"
              + "|approx_count_distinct|(dense_|percent_)?rank|cume_dist");

  private OrderDependence() {}

  /** Whether the function is known to give another result for another order. */
  public static boolean mattersTo(SqlOperator function) {
    // Calcite's own ANY_VALUE stands for a column that the group's key determines.
    return function.getKind() != SqlKind.ANY_VALUE
        && mattersTo(SourceAggregate.functionName(function));
  }

  /** The same, by a name in lower case. */
  public static boolean mattersTo(String function) {
    return BY_POSITION.contains(function) || BY_ARRIVAL.matcher(function).matches();
  }

  /** Whether a window's result depends on the order of the rows that it leaves tied. */
  public static boolean seesTies(RexOver call) {
    return call.getWindow().isRows() || mattersTo(call.getOperator());
  }

  /** A user's own aggregate is known neither to see the order nor to be blind to it. */
  public static boolean mayMatterTo(SqlOperator function) {
    return function.getKind() != SqlKind.ANY_VALUE
        && !BLIND.matcher(SourceAggregate.functionName(function)).matches();
  }

  /** Whether the function takes the values that it aggregates from a WITHIN GROUP. */
  public static boolean isOrderedSet(SqlOperator function) {
    return SourceAggregate.functionName(function).matches("percentile_(cont|disc)|mode");
  }

  /** Whether the function reads a row's place in its partition, and takes no frame. */
  public static boolean readsPlace(SqlOperator function) {
    return SourceAggregate.functionName(function).matches("row_number|ntile|lag|lead");
  }
}
