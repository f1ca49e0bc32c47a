package dev.sunstone.source;

import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.InPlaceTable;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.frontend.text.TableReferences;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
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
        TableReferences.replace(
            sql,
            catalogName,
            name -> catalog.resolve(List.of(name), schema).ifPresent(named::add),
            names ->
                catalog
                    .resolve(names, "")
                    .map(
                        table ->
                            new TableReferences.Target(table.name(), () -> relation.apply(table))));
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
