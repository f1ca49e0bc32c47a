package dev.sunstone.source;

import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.InPlaceTable;
import dev.sunstone.catalog.PortTable;
import dev.sunstone.catalog.Table;
import dev.sunstone.frontend.text.Name;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Points a query's tables at other relations, without parsing it. A plain name is shadowed by a
 * WITH entry, so the database itself settles what each name means. A qualified one is replaced.
 */
record TableSubstitution(Catalog catalog, List<String> searchPath, String catalogName) {

  /**
   * The query for the database.
   *
   * @param schema where its plain names are looked for first
   * @param relation what a table stands for, which may be its own {@link Table#stored} name
   */
  Relation.UserQuery apply(
      Relation.UserQuery query, String schema, Function<Table, Relation> relation) {
    Set<String> hidden = SqlText.names(Sql.list(List.copyOf(query.names().keySet())));
    Map<String, Relation> names = new LinkedHashMap<>(query.names());
    Set<Table> plain = new LinkedHashSet<>();
    String replaced =
        TableNames.rewrite(
            query.sql(),
            name -> {
              if (name.parts().size() > 1) {
                return qualified(name, table -> spelled(table, relation.apply(table), names));
              }
              if (name.mayBeTable()
                  && !hidden.contains(name.parts().get(0).toLowerCase(Locale.ROOT))) {
                catalog.resolve(name.parts(), schema).ifPresent(plain::add);
              }
              return Optional.empty();
            });
    for (Table table : plain) {
      Relation rows = relation.apply(table);
      if (!(table instanceof InPlaceTable own && own.whole().equals(rows) && isFoundUnaided(own))) {
        names.put(Sql.name(table.name()), rows);
      }
    }
    return new Relation.UserQuery(replaced, names);
  }

  /** A name for a table's rows. It joins {@code names} unless the database has it already. */
  private String spelled(Table table, Relation rows, Map<String, Relation> names) {
    if (rows instanceof Relation.Table own) {
      return own.sql();
    }
    String entry = table instanceof PortTable port ? port.entry() : "";
    String name = Sql.name("$t" + catalog.tables().indexOf(table) + "_" + entry);
    names.put(name, rows);
    return name;
  }

  /** Replaces a [catalog.]schema.table, or takes the schema off it where it qualifies a column. */
  private Optional<String> qualified(Name name, Function<Table, String> relation) {
    List<String> parts = name.parts();
    int length = parts.size() > 2 && parts.get(0).equalsIgnoreCase(catalogName) ? 3 : 2;
    Optional<Table> found =
        parts.size() > length || name.mayBeTable()
            ? catalog.resolve(parts.subList(0, length), "")
            : Optional.empty();
    if (parts.size() > length) {
      return found.map(table -> Sql.name(table.name()) + "." + name.from(length));
    }
    return found.map(
        table -> {
          String rows = relation.apply(table);
          String own = Sql.name(table.name());
          return name.hasAlias() || rows.endsWith("." + own) ? rows : rows + " AS " + own;
        });
  }

  /** Whether the database takes the plain name for this table. */
  private boolean isFoundUnaided(InPlaceTable table) {
    List<InPlaceTable> namesakes =
        catalog.tables().stream()
            .filter(
                other -> other instanceof InPlaceTable && other.toString().equals(table.toString()))
            .map(InPlaceTable.class::cast)
            .toList();
    return searchPath.stream()
        .flatMap(schema -> namesakes.stream().filter(other -> other.ownSchema().equals(schema)))
        .limit(1)
        .anyMatch(table::equals);
  }
}
