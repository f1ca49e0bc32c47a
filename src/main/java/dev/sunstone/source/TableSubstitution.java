package dev.sunstone.source;

import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.InPlaceTable;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.frontend.text.Name;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Points a query's tables at other relations, without parsing it. A plain name is shadowed by a
 * WITH entry, so the database itself settles what each name means. A qualified one is replaced.
 */
final class TableSubstitution {

  private final Catalog catalog;
  private final RemoteEngine engine;
  private final List<String> searchPath;
  private final String catalogName;

  TableSubstitution(
      Catalog catalog, RemoteEngine engine, List<String> searchPath, String catalogName) {
    this.catalog = catalog;
    this.engine = engine;
    this.searchPath = searchPath;
    this.catalogName = catalogName;
  }

  /**
   * The query for the database.
   *
   * @param schema where its plain names are looked for first
   * @param relation what a table stands for, which may be its own {@link Table#stored} name
   */
  String apply(String sql, String schema, Function<Table, String> relation) {
    Set<Table> named = new LinkedHashSet<>();
    String replaced =
        TableNames.rewrite(
            sql,
            name -> {
              if (name.parts().size() > 1) {
                return qualified(name, relation);
              }
              if (name.mayBeTable()) {
                catalog.resolve(name.parts(), schema).ifPresent(named::add);
              }
              return Optional.empty();
            });
    List<String> substitutes = new ArrayList<>();
    for (Table table : named) {
      String rows = relation.apply(table);
      if (!(table instanceof InPlaceTable own
          && rows.equals(own.ownName())
          && isFoundUnaided(own))) {
        substitutes.add(
            engine.dialect().withItem(Sql.name(table.name()), "SELECT * FROM " + rows, false));
      }
    }
    return engine.dialect().with(substitutes, replaced);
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
    return searchPath.stream()
        .flatMap(
            schema ->
                catalog.tables().stream()
                    .filter(
                        other ->
                            other instanceof InPlaceTable own && own.ownSchema().equals(schema)))
        .filter(other -> other.toString().equals(table.toString()))
        .findFirst()
        .filter(table::equals)
        .isPresent();
  }
}
