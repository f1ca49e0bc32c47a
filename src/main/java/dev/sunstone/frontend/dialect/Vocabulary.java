package dev.sunstone.frontend.dialect;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Functions;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.Token;
import dev.sunstone.frontend.text.Tokens;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Sql;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlUnresolvedFunction;

/** What the names in one query mean to the database. */
public final class Vocabulary {

  private final Source source;
  private final NullCollation nullOrder;
  private final Set<String> columns = new HashSet<>();
  private final Multiset<String> aliases = HashMultiset.create();

  /** Takes the tables and the WITH entries that the SQL may read. */
  public Vocabulary(
      Source source,
      NullCollation nullOrder,
      String sql,
      List<Table> tables,
      Map<String, RelDataType> entries) {
    this.source = source;
    this.nullOrder = nullOrder;
    entries.forEach(
        (name, entry) ->
            Sql.concat(entry.getFieldNames(), name)
                .forEach(word -> columns.add(word.toLowerCase(Locale.ROOT))));
    for (Table table : tables) {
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
    return source.parameters();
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

  NullCollation nullOrder() {
    return nullOrder;
  }

  Dialect dialect() {
    return source.engine().dialect();
  }

  boolean isAggregate(SqlCall call) {
    String function = call.getOperator().getName().toLowerCase(Locale.ROOT);
    Set<String> aggregates = source.engine().functions().aggregates();
    return call.getOperator() instanceof SqlFunction
        && (aggregates.contains(function)
            || function.matches("grouping(_id)?")
            || (call.getOperator() instanceof SqlUnresolvedFunction
                && Functions.aggregates(source.macros().getOrDefault(function, ""), aggregates)));
  }

  boolean generatesRows(String function) {
    return source.engine().functions().generators().contains(function);
  }

  /** Whether the function may have a query in it, through which no flag would be seen. */
  boolean readsTables(String function) {
    Set<String> words = SqlText.names(source.macros().getOrDefault(function, ""));
    return Functions.runsText(function, words)
        || words.containsAll(Set.of("select", "from"))
        || words.stream()
            .anyMatch(word -> !word.equals(function) && source.macros().containsKey(word));
  }
}
