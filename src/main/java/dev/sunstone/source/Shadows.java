package dev.sunstone.source;

import dev.sunstone.engine.RemoteEngine;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.TableNames;
import dev.sunstone.sql.Token;
import dev.sunstone.sql.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.util.Util;

/**
 * Points a query's tables at other relations, without parsing it. A plain name is shadowed by a
 * WITH entry, so the database itself settles what each name means. A qualified one is replaced.
 */
final class Shadows {
  private static final Set<String> BEFORE_A_TABLE =
      Set.of("from", "join", ",", "(", "only", "table", "lateral");

  private final Catalog catalog;
  private final RemoteEngine engine;
  private final List<String> searchPath;
  private final String catalogName;

  Shadows(Catalog catalog, RemoteEngine engine, List<String> searchPath, String catalogName) {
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
  String cast(String sql, String schema, Function<Table, String> relation) {
    List<Token> tokens = Tokens.of(sql);
    Map<Token, String> edits = new HashMap<>();
    Set<Table> named = new LinkedHashSet<>();
    for (int at = 0; at < tokens.size(); at++) {
      if (!tokens.get(at).isName() || word(tokens, at - 1).equals(".")) {
        continue;
      }
      List<Token> parts = new ArrayList<>(List.of(tokens.get(at)));
      for (int dot = at + 1; word(tokens, dot).equals(".") && dot + 1 < tokens.size(); dot += 2) {
        parts.add(tokens.get(dot + 1));
      }
      if (parts.size() == 1 && mayBeTable(tokens, at)) {
        catalog.resolve(List.of(parts.get(0).name()), schema).ifPresent(named::add);
      } else if (parts.size() > 1) {
        qualified(tokens, at, parts, relation, edits);
      }
    }
    List<String> shadows = new ArrayList<>();
    for (Table table : named) {
      String rows = relation.apply(table);
      if (!(table instanceof InPlaceTable own
          && rows.equals(own.ownName())
          && isFoundUnaided(own))) {
        shadows.add(
            engine.dialect().withItem(Sql.name(table.name()), "SELECT * FROM " + rows, false));
      }
    }
    return engine
        .dialect()
        .with(shadows, Tokens.rewrite(sql, token -> edits.getOrDefault(token, token.text())));
  }

  /** Edits [catalog.]schema.table, or the same before a column. */
  private void qualified(
      List<Token> tokens,
      int at,
      List<Token> parts,
      Function<Table, String> relation,
      Map<Token, String> edits) {
    List<String> names = Sql.map(parts, Token::name);
    int length = names.size() > 2 && names.get(0).equalsIgnoreCase(catalogName) ? 3 : 2;
    Optional<Table> table = catalog.resolve(names.subList(0, length), "");
    if (table.isEmpty() || (names.size() == length && !mayBeTable(tokens, at))) {
      return;
    }
    int last = at + 2 * (length - 1);
    String name = Sql.name(table.get().name());
    Util.range(at, last).forEach(i -> edits.put(tokens.get(i), ""));
    if (names.size() > length) {
      edits.put(tokens.get(last), name);
      return;
    }
    String rows = relation.apply(table.get());
    boolean hasAlias = TableNames.isAlias(tokens, last + 1);
    edits.put(
        tokens.get(last), hasAlias || rows.endsWith("." + name) ? rows : rows + " AS " + name);
  }

  private static boolean mayBeTable(List<Token> tokens, int at) {
    return BEFORE_A_TABLE.contains(word(tokens, at - 1));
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

  private static String word(List<Token> tokens, int at) {
    return Tokens.lowerCase(tokens, at);
  }
}
