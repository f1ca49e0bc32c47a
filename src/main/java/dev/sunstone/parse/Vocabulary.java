package dev.sunstone.parse;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.sunstone.source.Source;
import dev.sunstone.source.Table;
import dev.sunstone.sql.Parameters;
import dev.sunstone.sql.Token;
import dev.sunstone.sql.Tokens;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.jspecify.annotations.Nullable;

/** What the names in one query mean to the database. */
final class Vocabulary {
  /** Reading the engine's catalogue of functions is slow, and its answer never changes. */
  private static final AtomicReference<@Nullable Set<String>> AGGREGATES = new AtomicReference<>();

  private final Source source;
  private final Parameters parameters;
  private final Set<String> columns = new HashSet<>();
  private final Multiset<String> aliases = HashMultiset.create();

  Vocabulary(Source source, Parameters parameters, String sql) {
    this.source = source;
    this.parameters = parameters;
    for (Table table : source.catalog().mentionedIn(sql)) {
      columns.add(table.name().toLowerCase(Locale.ROOT));
      table.columns().forEach(column -> columns.add(column.name().toLowerCase(Locale.ROOT)));
    }
    List<Token> tokens = Tokens.of(sql);
    for (int i = 1; i < tokens.size(); i++) {
      if (tokens.get(i - 1).is("as")) {
        aliases.add(tokens.get(i).name().toLowerCase(Locale.ROOT));
      }
    }
  }

  Parameters parameters() {
    return parameters;
  }

  /** The names of the query's tables and of their columns, in lower case. */
  Set<String> columns() {
    return columns;
  }

  /** Whether a name that is an alias is also a table's column, or a sub-query's. */
  boolean mayBeColumn(String alias) {
    String name = alias.toLowerCase(Locale.ROOT);
    return columns.contains(name) || aliases.count(name) > 1;
  }

  boolean isAggregate(SqlCall call) {
    String function = call.getOperator().getName().toLowerCase(Locale.ROOT);
    return call.getOperator() instanceof SqlFunction
        && (builtInAggregates().contains(function)
            || function.matches("grouping(_id)?")
            || (call.getOperator() instanceof SqlUnresolvedFunction
                && aggregates(source.macros().getOrDefault(function, ""), builtInAggregates())));
  }

  private Set<String> builtInAggregates() {
    Set<String> known = AGGREGATES.get();
    if (known == null) {
      Set<String> found = new HashSet<>(List.of("percentile_cont", "percentile_disc"));
      Map<String, String> macros = new HashMap<>();
      source
          .engine()
          .list(
              "SELECT function_name, macro_definition FROM duckdb_functions() WHERE internal AND"
                  + " function_type IN ('aggregate', 'macro')",
              row ->
                  row.getString(2) == null
                      ? found.add(row.getString(1))
                      : macros.put(row.getString(1), row.getString(2)) == null);
      // One macro may be another's second name, as wavg is for weighted_avg.
      for (int round = 0; round < 2; round++) {
        found.addAll(
            List.copyOf(Maps.filterValues(macros, body -> aggregates(body, found)).keySet()));
      }
      known = Set.copyOf(found);
      AGGREGATES.set(known);
    }
    return known;
  }

  /** Whether a macro aggregates its caller's rows. */
  private static boolean aggregates(String body, Set<String> aggregates) {
    return Tokens.of(body).stream().noneMatch(token -> token.is("select"))
        && Tokens.called(body).anyMatch(aggregates::contains);
  }

  /**
   * Whether the function is a macro with a sub-query in it, through which no flag would be seen.
   */
  boolean readsTables(String function) {
    Set<String> words = Tokens.names(source.macros().getOrDefault(function, ""));
    return words.contains("select")
        || words.stream()
            .anyMatch(word -> !word.equals(function) && source.macros().containsKey(word));
  }
}
