package dev.sunstone.connector;

import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.WithClause;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Prints one statement in a dialect. Nothing before the user's own query holds a line break, so an
 * engine's error names the user's line.
 */
final class SqlPrinter {
  static final Pattern PLAIN_NAME = Pattern.compile("[a-z]\\d*|id");

  private static final Pattern HOLE = Pattern.compile("%(?:(\\d+)\\$)?([s*t%])");

  private final Dialect dialect;
  private final Storage storage;
  private final IdentityHashMap<Relation, String> names = new IdentityHashMap<>();

  /** The WITH clause, with each entry after those that it reads. */
  private final List<String> entries = new ArrayList<>();

  /** The ports that have their own name there. The same port in another world cannot. */
  private final Set<String> ports = new HashSet<>();

  private boolean isInEntry;
  private int aliases;

  SqlPrinter(Dialect dialect, Storage storage) {
    this.dialect = dialect;
    this.storage = storage;
  }

  String statement(Relation rows) {
    String body = query(rows);
    if (rows instanceof Relation.UserQuery) {
      // Under a *, two columns of one name would fail or be renamed.
      return WithClause.prepend(entries, body);
    }
    return entries.isEmpty() || !StringUtils.startsWithAny(body, "SELECT ", "(SELECT ")
        ? dialect.with(entries, body)
        : "WITH " + Sql.list(entries) + " " + body;
  }

  String value(Expr value) {
    if (value instanceof Expr.Ref column) {
      return qualifier(column.alias()) + name(column.name());
    } else if (value instanceof Expr.Star star) {
      return qualifier(star.alias()) + "*";
    } else if (value instanceof Expr.Literal literal) {
      return literal(literal.value());
    } else if (value instanceof Expr.Call call) {
      return call(call);
    } else if (value instanceof Expr.Named named) {
      return value(named.value()) + " AS " + name(named.name());
    } else if (value instanceof Expr.SubQuery query) {
      return "(" + (query.rows() instanceof Select own ? select(own) : query(query.rows())) + ")";
    }
    Expr.User user = (Expr.User) value;
    return text(user.sql().fill(values(user.operands())));
  }

  private List<String> values(Exprs values) {
    return Sql.map(values, this::value);
  }

  private String call(Expr.Call call) {
    List<String> operands = values(call.operands());
    Iterator<String> next = operands.iterator();
    return HOLE.matcher(dialect.spelling(call.op(), operands.size(), call.type()))
        .replaceAll(
            hole ->
                Matcher.quoteReplacement(
                    switch (hole.group(2)) {
                      case "*" -> String.join(call.op().separator(), operands);
                      case "t" -> dialect.typeName(call.type());
                      case "%" -> "%";
                      default ->
                          hole.group(1) == null
                              ? next.next()
                              : operands.get(Integer.parseInt(hole.group(1)) - 1);
                    }));
  }

  private String literal(@Nullable Object value) {
    if (value instanceof String text) {
      return dialect.string(text);
    } else if (value instanceof Expr.WholePattern whole) {
      return dialect.string(dialect.wholePattern(whole.pattern()));
    }
    return value instanceof BigDecimal number
        ? number.toPlainString()
        : String.valueOf(value).toUpperCase(Locale.ROOT);
  }

  /** A query of the relation, wherever its rows are. */
  private String query(Relation rows) {
    return nameOf(rows, false)
        .map(name -> "SELECT * FROM " + aliased(name))
        .orElseGet(() -> definition(rows));
  }

  private String definition(Relation rows) {
    if (rows instanceof Select select) {
      return select(select);
    } else if (rows instanceof Relation.Union union) {
      return String.join(
          " UNION ALL ", Sql.map(union.branches(), each -> dialect.branch(query(each))));
    } else if (rows instanceof Relation.Except except) {
      return dialect.branch(query(except.left()))
          + " EXCEPT "
          + dialect.branch(query(except.right()));
    } else if (rows instanceof Relation.Values listed) {
      return dialect.values(
          Sql.map(listed.rows(), row -> Sql.list(values(row))),
          Sql.columns(listed.rows().get(0).size()));
    } else if (rows instanceof Relation.Series series) {
      return dialect.series(series.first(), series.last(), name(series.column()));
    } else if (rows instanceof Relation.UserQuery user) {
      return under(user.names(), text(user.sql() + "\n"));
    } else if (rows instanceof Relation.ByName named) {
      return dialect.byName(query(named.rows()), Sql.map(named.columns(), Sql::name));
    }
    return query(((Relation.Marked) rows).rows());
  }

  private String select(Select select) {
    Map<String, Relation> named = new LinkedHashMap<>();
    Storage.parts(select)
        .forEach(part -> named.putAll(part instanceof Expr.User user ? user.names() : Map.of()));
    StringBuilder from =
        new StringBuilder(select.from().isEmpty() ? "" : dialect.gap(false) + "FROM ")
            .append(Sql.list(select.from(), item -> from(item, !named.isEmpty())));
    String gap = dialect.gap(true);
    Select.Grouping grouping = select.grouping();
    return under(
        named,
        (grouping.distinct() ? "SELECT DISTINCT" : "SELECT")
            + gap
            + String.join("," + gap, Sql.map(select.items(), item -> item(item, from)))
            + from
            + conditions("WHERE", select.where())
            + Sql.clause("GROUP BY", values(grouping.keys()))
            + conditions("HAVING", grouping.having())
            + Sql.clause("ORDER BY", values(select.order().keys()))
            + dialect.range(select.order().limit(), select.order().offset()));
  }

  /** An item of a select list, which may add a join to the FROM clause. */
  private String item(Expr item, StringBuilder from) {
    if (item instanceof Expr.Named named
        && named.value() instanceof Expr.Call call
        && call.op() == Op.EACH_OF) {
      List<String> ends = values(call.operands());
      String alias = Sql.name("$each" + aliases++);
      Optional<String> join = dialect.joinEachOf(ends.get(0), ends.get(1), alias);
      if (join.isPresent()) {
        from.append(from.isEmpty() ? " FROM (SELECT 1 AS one) AS one" : "").append(join.get());
        return alias + " AS " + name(named.name());
      }
    }
    return value(item);
  }

  private String conditions(String keyword, Exprs conditions) {
    return conditions.isEmpty()
        ? ""
        : dialect.gap(false) + keyword + " " + String.join(" AND ", values(conditions));
  }

  private String from(From item, boolean isNamed) {
    if (item instanceof From.Joined join) {
      String left = from(join.left(), isNamed);
      String right = from(join.right(), isNamed);
      return join.on().isEmpty() && join.type() == JoinRelType.INNER
          ? left + " CROSS JOIN " + right
          : left + " " + join.type() + " JOIN " + right + " ON " + value(Dsl.and(join.on()));
    }
    Relation rows = item instanceof From.Aliased own ? own.rows() : (Relation) item;
    String read = nameOf(rows, isNamed).orElseGet(() -> "(" + definition(rows) + ")");
    if (item instanceof From.Aliased own) {
      String columns = Sql.list(own.columns(), this::name);
      // Some databases that only get a check's condition refuse AS before a table's alias.
      return read
          + (rows instanceof Relation.Table && !read.startsWith("(") ? " " : " AS ")
          + name(own.alias())
          + (columns.isEmpty() ? "" : "(" + columns + ")");
    }
    return aliased(read);
  }

  /** PostgreSQL wants an alias on every sub-query. */
  private String aliased(String read) {
    return read.startsWith("(") ? read + " AS " + name("$" + aliases++) : read;
  }

  /**
   * A query with relations under the names by which the user's SQL reads them. Each is defined at
   * the top of the statement, where none of these names can take the place of one of its own.
   */
  private String under(Map<String, Relation> named, String query) {
    List<String> items = new ArrayList<>();
    named.forEach(
        (name, rows) -> {
          if (isPort(rows)
              && storage.stored(rows) instanceof Relation.Marked
              && !names.containsKey(rows)
              && ports.add(name)) {
            declare(rows, name);
          }
          String own = nameOf(rows, true).orElseThrow();
          if (!own.equals(name)) {
            items.add(entry(name, rows, "SELECT * FROM " + aliased(own), false));
          }
        });
    return dialect.with(items, query);
  }

  /** The name of its table or of its WITH entry, unless it is to be printed in place. */
  private Optional<String> nameOf(Relation rows, boolean needsName) {
    boolean isInline = storage.fate(rows) == Storage.Fate.INLINE;
    if (storage.stored(rows) instanceof Relation.Table table) {
      return Optional.of(table.sql());
    } else if (isInline && rows instanceof Relation.Marked marked && !isPort(rows)) {
      return nameOf(marked.rows(), needsName);
    } else if (!names.containsKey(rows) && (needsName || !isInline)) {
      declare(rows, Sql.name("$q" + aliases++));
    }
    return Optional.ofNullable(names.get(rows));
  }

  private void declare(Relation rows, String name) {
    boolean wasInEntry = isInEntry;
    isInEntry = true;
    String definition = definition(rows);
    isInEntry = wasInEntry;
    names.put(rows, name);
    entries.add(
        entry(name, rows, definition, storage.fate(rows).compareTo(Storage.Fate.NAMED) > 0));
  }

  private String entry(String name, Relation rows, String query, boolean isShared) {
    boolean takesHint = dialect.has(Dialect.Capability.SHARES_WITH_ENTRIES) && !isPort(rows);
    String hint = isShared ? "MATERIALIZED " : "NOT MATERIALIZED ";
    return name + " AS " + (takesHint ? hint : "") + "(" + query + ")";
  }

  private static boolean isPort(Relation rows) {
    return rows instanceof Relation.Marked marked
        && marked.computed() == Relation.Computed.AS_A_DEFINITION;
  }

  private String text(String usersOwn) {
    return isInEntry && usersOwn.contains("\n") ? SqlText.onOneLine(usersOwn) : usersOwn;
  }

  private String qualifier(String alias) {
    return alias.isEmpty() ? "" : name(alias) + ".";
  }

  private String name(String name) {
    return dialect.name(name);
  }
}
