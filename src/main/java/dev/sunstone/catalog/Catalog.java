package dev.sunstone.catalog;

import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/** The tables of a source, and how names find them. */
public final class Catalog {
  private final List<Table> tables = new ArrayList<>();
  private final String defaultSchema;
  private final Map<String, PortTable> ports = new HashMap<>();
  private final Map<String, List<Table>> mentions = new HashMap<>();
  private String prefix = "";
  private PortEntries entries = new PortEntries();
  private final List<String> laterSchemas = new ArrayList<>();

  /** Listing a schema of a cluster is slow, so it waits until some SQL names the schema. */
  private final Map<String, Supplier<List<Table>>> unlisted = new HashMap<>();

  public Catalog(List<? extends Table> tables, String defaultSchema) {
    this.defaultSchema = defaultSchema;
    add(tables);
  }

  public List<Table> tables() {
    return tables;
  }

  public String defaultSchema() {
    return defaultSchema;
  }

  /** The schemas in which SQL inside {@code schema} looks for a table, in order. */
  public List<String> path(String schema) {
    return Sql.concat(List.of(schema, defaultSchema), laterSchemas);
  }

  /** The same tables, as the database that holds them all sees them. */
  public Catalog inPlace(RemoteEngine engine, RemoteDatabase database) {
    UnaryOperator<List<Table>> inPlace =
        some ->
            some.stream()
                .map(t -> t instanceof RemoteTable remote ? new InPlaceTable(remote, engine) : t)
                .toList();
    Catalog catalog = new Catalog(inPlace.apply(tables), defaultSchema);
    engine.searchPath().stream()
        .flatMap(schema -> Stream.ofNullable(database.schemaNames().get(schema)))
        .forEach(catalog.laterSchemas::add);
    unlisted.forEach((schema, list) -> catalog.listLater(schema, () -> inPlace.apply(list.get())));
    return catalog;
  }

  /**
   * Moves the tables to schemas that start with a prefix, which the names in {@link #table} leave
   * out.
   */
  Catalog under(String newPrefix) {
    tables.forEach(table -> table.moveUnder(newPrefix));
    Catalog moved = new Catalog(tables, newPrefix + defaultSchema);
    moved.prefix = newPrefix;
    return moved;
  }

  /** The same tables, without those that are added later. */
  Catalog copy() {
    Catalog copy = new Catalog(tables, defaultSchema);
    copy.unlisted.putAll(unlisted);
    return copy;
  }

  /** Lets generated SQL find a port's table. It takes the place of an earlier one. */
  public void hold(PortTable port) {
    ports.put(port.name(), port);
  }

  /** Has SQL that reads a port count as reading that port's tables. */
  public void follow(PortEntries known) {
    entries = known;
  }

  public void listLater(String schema, Supplier<List<Table>> list) {
    unlisted.put(schema.toLowerCase(Locale.ROOT), list);
  }

  /** The table that the product file calls {@code table} or {@code schema.table}. */
  public Table table(Text wanted) {
    list(wanted.value());
    List<Integer> qualified =
        Names.matches(prefix + wanted.value(), Sql.map(tables, t -> t.schema() + "." + t));
    return tables.get(
        qualified.size() == 1
            ? qualified.get(0)
            : Names.find(wanted, shortestNames(), "the source has no table"));
  }

  /** Each table's name, with its schema only where that is needed. */
  public List<String> shortestNames() {
    return Sql.map(
        tables, t -> t.schema().equals(defaultSchema) ? t.toString() : t.schema() + "." + t);
  }

  /** The table that SQL inside {@code schema} means by this compound name. */
  public Optional<Table> resolve(List<String> name, String schema) {
    if (name.size() == 2 && name.get(0).equals(PortTable.SCHEMA)) {
      return Optional.ofNullable(ports.get(name.get(1)));
    }
    List<String> searched = name.size() > 1 ? List.of(name.get(name.size() - 2)) : path(schema);
    return searched.stream()
        .flatMap(s -> tables.stream().filter(t -> t.schema().equalsIgnoreCase(s)))
        .filter(t -> t.name().equalsIgnoreCase(name.get(name.size() - 1)))
        .findFirst();
  }

  /** The tables that SQL inside a schema selects from, by its words. */
  public List<Table> readBy(String sql, String schema) {
    list(sql);
    return withPorts(sql)
        .flatMap(text -> TableNames.all(text).stream())
        .flatMap(name -> resolve(name, schema).stream())
        .distinct()
        .toList();
  }

  private Stream<String> withPorts(String sql) {
    return Stream.concat(entries.below(sql).stream().map(PortEntries.Entry::sql), Stream.of(sql));
  }

  /** The tables that an input's checks and its `where` look at, beside its own. */
  public List<Table> consultedBy(List<Text> sql, List<Check> checks) {
    Set<Table> read = new LinkedHashSet<>();
    sql.forEach(text -> read.addAll(readBy(text.value(), defaultSchema)));
    for (Check check : checks) {
      if (check.rule() instanceof Check.Reference rule) {
        rule.to()
            .forEach(
                to ->
                    read.add(
                        table(to.withValue(StringUtils.substringBeforeLast(to.value(), ".")))));
      }
    }
    return List.copyOf(read);
  }

  /**
   * The tables that any word of the SQL names: all that it reads, and perhaps more. A broken table
   * counts only if FROM names it, since a column or an alias may share its name.
   */
  public List<Table> mentionedIn(String sql) {
    Set<Table> all =
        withPorts(sql).flatMap(text -> namedIn(text).stream()).collect(Collectors.toSet());
    return tables.stream().filter(all::contains).toList();
  }

  /** The same without the tables that only its ports read. */
  public List<Table> namedIn(String sql) {
    list(sql);
    return mentions.computeIfAbsent(sql, this::findMentioned);
  }

  private List<Table> findMentioned(String sql) {
    Set<String> names = TableNames.candidates(sql);
    Set<List<String>> read = TableNames.all(sql);
    return tables.stream()
        .filter(
            t ->
                names.contains(t.toString().toLowerCase(Locale.ROOT))
                    || names.contains(t.name().toLowerCase(Locale.ROOT)))
        .filter(table -> read.stream().anyMatch(name -> mayMean(name, table)) || table.isReadable())
        .toList();
  }

  /** A plain name may be in a view's definition, and so mean a table of any schema. */
  private static boolean mayMean(List<String> name, Table table) {
    return table.toString().equalsIgnoreCase(CaseTwins.plain(Util.last(name)))
        && (name.size() == 1 || table.schema().equalsIgnoreCase(name.get(name.size() - 2)));
  }

  /** Has the tables listed of each schema that the SQL names. */
  public void list(String sql) {
    if (unlisted.isEmpty()) {
      return;
    }
    SqlText.names(sql).stream()
        .flatMap(name -> Stream.ofNullable(unlisted.remove(name)))
        .forEach(list -> add(list.get()));
  }

  void add(List<? extends Table> more) {
    tables.addAll(more);
    mentions.clear();
    more.forEach(table -> table.qualifyOutside(defaultSchema));
    for (List<? extends Table> sameSchema :
        more.stream().collect(Collectors.groupingBy(Table::schema)).values()) {
      List<String> names = CaseTwins.apart(Sql.map(sameSchema, Table::toString));
      for (int i = 0; i < names.size(); i++) {
        sameSchema.get(i).rename(names.get(i));
      }
    }
  }
}
