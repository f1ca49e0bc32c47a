package dev.sunstone.catalog;

import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.frontend.text.Name;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.frontend.text.ParsedSql;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.StandIns;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Input;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Respells a product's SQL for the database that holds its tables. Only names change: each gets the
 * database's own letter case, and a table becomes its restricted rows or its view's SELECT.
 *
 * @param wholeSource the database, if the source is just its URL and so has its names
 */
public record RemoteSql(
    Catalog catalog,
    Map<Table, Input> inputs,
    Parameters parameters,
    @Nullable RemoteDatabase wholeSource) {

  /** SQL that one database can run, with the values of its placeholders. */
  public record Query(RemoteDatabase database, String sql, List<Object> values) {
    public RemoteTypes describe() {
      return database.describe(sql, values);
    }

    public Staged stage() {
      return database.stage(sql, values);
    }
  }

  /** As {@link #translate(String)}, for a query that Sunstone has built in the product's names. */
  public Optional<Query> translate(Select query) {
    return translate(Dialect.standard().print(query));
  }

  /** The query for its database, or nothing if no single remote database can run it. */
  public Optional<Query> translate(String given) {
    String sql = StandIns.undone(given);
    Set<Table> tables = new LinkedHashSet<>();
    collect(sql, catalog.defaultSchema(), tables);
    Set<RemoteDatabase> databases = new HashSet<>();
    Iterables.filter(tables, RemoteTable.class).forEach(table -> databases.add(table.database()));
    if (databases.size() != 1
        || tables.stream().anyMatch(t -> !(t instanceof RemoteTable || t instanceof ModelView))) {
      return Optional.empty();
    }
    RemoteDatabase database = databases.iterator().next();
    String respelled;
    try {
      respelled = new Respelling(database, tables).of(sql, catalog.defaultSchema(), Set.of());
    } catch (SqlParseException ownSyntax) {
      if (wholeSource == null || tables.stream().anyMatch(table -> where(table).isPresent())) {
        return Optional.empty();
      }
      respelled = SqlText.withoutComments(sql);
    }
    List<Object> values = new ArrayList<>();
    String marked =
        parameters.mark(
            respelled,
            name -> {
              Object value = requireNonNull(parameters.values().get(name));
              values.add(value);
              return database.vendor().placeholder(value);
            });
    return Optional.of(new Query(database, marked, values));
  }

  private void collect(String sql, String schema, Set<Table> tables) {
    for (Table table : readBy(sql, schema)) {
      if (tables.add(table)) {
        where(table)
            .ifPresent(where -> collect(restricted(table, where), catalog.defaultSchema(), tables));
        table.definition().ifPresent(definition -> collect(definition, table.schema(), tables));
      }
    }
  }

  /** SQL that Calcite cannot parse is passed on as it is, so all that it may read counts. */
  private List<Table> readBy(String sql, String schema) {
    List<Table> mentioned = catalog.mentionedIn(sql);
    try {
      List<Table> read =
          catalog.readBy(ParsedSql.parse(sql, reservedNames(mentioned)).text(), schema);
      // Twins that differ only in letter case are told apart later.
      return mentioned.stream()
          .filter(table -> read.stream().anyMatch(twin -> areTwins(twin, table)))
          .toList();
    } catch (SqlParseException ownSyntax) {
      return mentioned;
    }
  }

  private static boolean areTwins(Table one, Table other) {
    return one.schema().equals(other.schema()) && one.toString().equalsIgnoreCase(other.toString());
  }

  /** The names that the parser is to quote if it reserves them. */
  private static Set<String> reservedNames(Collection<Table> tables) {
    return Stream.concat(tables.stream().map(Table::toString), remoteColumns(tables).stream())
        .map(name -> name.toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }

  private static List<String> remoteColumns(Collection<Table> tables) {
    return tables.stream()
        .filter(Table::isRemote)
        .flatMap(table -> table.plainNames().stream())
        .toList();
  }

  private static Stream<SqlIdentifier> identifiers(@Nullable SqlNode node) {
    if (node instanceof SqlCall call) {
      return call.getOperandList().stream().flatMap(RemoteSql::identifiers);
    }
    if (node instanceof SqlNodeList list) {
      return list.stream().flatMap(RemoteSql::identifiers);
    }
    return node instanceof SqlIdentifier name ? Stream.of(name) : Stream.empty();
  }

  private static String restricted(Table table, String where) {
    return Dialect.standard()
        .print(
            select(table.isPartlyGranted() ? table.cells() : STAR)
                .from(table.named())
                .where(user(where)));
  }

  private Optional<String> where(Table table) {
    return Optional.ofNullable(inputs.get(table)).map(Input::where).map(Text::value);
  }

  private final class Respelling {
    private final RemoteDatabase database;
    private final Set<Table> tables;
    private final List<String> columns;

    Respelling(RemoteDatabase database, Set<Table> tables) {
      this.database = database;
      this.tables = tables;
      this.columns = remoteColumns(tables);
    }

    /** Respells SQL in which the tables of {@code whole} stand for all their rows. */
    String of(String sql, String schema, Set<Table> whole) throws SqlParseException {
      ParsedSql parsed = ParsedSql.parse(sql, reservedNames(tables));
      TreeMap<Integer, Edit> edits = new TreeMap<>(Comparator.reverseOrder());
      Map<Integer, Name> words = Maps.uniqueIndex(TableNames.in(parsed.text()), Name::start);
      for (SqlIdentifier name : identifiers(parsed.tree()).toList()) {
        Name word = words.get(parsed.start(name.getComponentParserPosition(0)));
        Optional<Table> table =
            word != null && word.isTable() ? resolve(name, schema) : Optional.empty();
        int last = name.names.size() - 1;
        if (word != null && table.isPresent()) {
          String alias = word.hasAlias() ? "" : " " + spell(name.names.get(last)).orElseThrow();
          int end = parsed.end(name.getComponentParserPosition(last));
          edits.put(word.start(), new Edit(end, relation(table.get(), whole) + alias));
          continue;
        }
        // A table now has an alias, which its schema must not qualify.
        int first = Math.max(0, last - 1);
        for (int i = first; i <= last; i++) {
          int start = parsed.start(name.getComponentParserPosition(i == first ? 0 : i));
          int end = parsed.end(name.getComponentParserPosition(i));
          spell(name.names.get(i)).ifPresent(spelled -> edits.put(start, new Edit(end, spelled)));
        }
      }
      StringBuilder text = new StringBuilder(parsed.text());
      edits.forEach((start, edit) -> text.replace(start, edit.end(), edit.text()));
      return text.toString();
    }

    private Optional<Table> resolve(SqlIdentifier name, String schema) {
      Optional<Table> found = catalog.resolve(name.names, schema);
      return tables.stream()
          .filter(twin -> found.isPresent() && twin.schema().equals(found.get().schema()))
          .filter(twin -> twin.toString().equals(Util.last(name.names)))
          .findFirst()
          .or(() -> found);
    }

    private String relation(Table table, Set<Table> whole) throws SqlParseException {
      Optional<String> where = where(table).filter(unused -> !whole.contains(table));
      if (where.isPresent()) {
        String kept = restricted(table, where.get());
        return Sql.enclose(of(kept, catalog.defaultSchema(), Sets.union(whole, Set.of(table))));
      }
      // A view of the database has to see its tables restricted, as every other reader does.
      Optional<String> definition = table.definition();
      boolean isExpanded =
          definition.isPresent()
              && (table instanceof ModelView
                  || (!inputs.containsKey(table)
                      && readsRestricted(definition.get(), table.schema())));
      return isExpanded
          ? Sql.enclose(of(definition.get(), table.schema(), whole))
          : ((RemoteTable) table).ownName();
    }

    private boolean readsRestricted(String sql, String schema) {
      Set<Table> below = new HashSet<>();
      collect(sql, schema, below);
      return below.stream().anyMatch(table -> where(table).isPresent());
    }

    private Optional<String> spell(String name) {
      if (name.startsWith(ParsedSql.PARAMETER_MARK)
          && parameters.declaredName(name.substring(1)).isPresent()) {
        return Optional.of(":" + name.substring(1));
      }
      String plain = CaseTwins.plain(name);
      List<String> among =
          Names.matches(plain, columns).isEmpty() ? Sql.map(tables, Table::toString) : columns;
      return Names.matches(plain, among).stream().findFirst().map(among::get).map(database::quote);
    }
  }

  private record Edit(int end, String text) {}
}
