package dev.sunstone.connector;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.sunstone.sql.CommonTable;
import dev.sunstone.sql.Condition;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Query;
import dev.sunstone.sql.Rows;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Prints a syntax tree as one statement, with a WITH entry for each common table that it reads. */
public final class SqlPrinter {
  private final Dialect dialect;
  private final Map<CommonTable, String> stored;
  private final Multiset<CommonTable> reads = HashMultiset.create();

  /** Each after those that it reads. */
  private final Map<CommonTable, String> declared = new LinkedHashMap<>();

  /** Takes the common tables that the engine holds already, each with its name there. */
  public SqlPrinter(Dialect dialect, Map<CommonTable, String> stored) {
    this.dialect = dialect;
    this.stored = stored;
  }

  /** An instance prints one statement. */
  public String statement(Query query) {
    String body = query(query);
    List<String> items =
        Sql.map(
            declared.entrySet(),
            entry ->
                dialect.withItem(
                    entry.getKey().name(), entry.getValue(), reads.count(entry.getKey()) > 1));
    return items.isEmpty() ? body : "WITH " + String.join(",\n", items) + "\n" + body;
  }

  /** The common tables that the statement read more than once, the lowest first. */
  public List<CommonTable> shared() {
    return declared.keySet().stream().filter(table -> reads.count(table) > 1).toList();
  }

  public String condition(Condition condition) {
    if (condition instanceof Condition.Exists exists) {
      return "EXISTS (" + query(exists.query()) + ")";
    } else if (condition instanceof Condition.Negated not) {
      return "NOT " + condition(not.operand());
    } else if (condition instanceof Condition.Junction junction) {
      List<String> operands = Sql.map(junction.operands(), this::condition);
      return junction.isAnd() ? Sql.and(operands) : Sql.or(operands);
    }
    return ((Condition.Scalar) condition).sql();
  }

  private String query(Query query) {
    if (query instanceof Select select) {
      return "SELECT "
          + Sql.list(
              select.items(),
              item -> item.value() + (item.alias() == null ? "" : " AS " + item.alias()))
          + Sql.clause("FROM", Sql.map(select.from(), this::from))
          + Sql.where(Sql.map(select.where(), this::condition))
          + Sql.clause("GROUP BY", select.groupBy());
    }
    return Sql.unionAll(((Query.Union) query).branches().stream().map(this::query).toList());
  }

  private String from(From from) {
    if (from instanceof From.Joined join) {
      return from(join.left())
          + " "
          + join.type()
          + " JOIN "
          + from(join.right())
          + " ON "
          + join.on();
    }
    From.Aliased item = (From.Aliased) from;
    return rows(item.rows()) + " AS " + item.alias();
  }

  private String rows(Rows rows) {
    if (rows instanceof CommonTable table) {
      if (!stored.containsKey(table) && reads.add(table, 1) == 0) {
        declared.put(table, query(table.query()));
      }
      return stored.getOrDefault(table, table.name());
    }
    return rows instanceof Query query ? "(" + query(query) + ")" : ((Rows.Given) rows).sql();
  }
}
