package dev.sunstone.source;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.frontend.text.ScalarQuery;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.Collections;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Keeps a check's sub-query from scanning its table for each row, in a source that is copied.
 * SQLite and MariaDB index a derived table of their own accord, but never a stored one. A LIMIT
 * that no table reaches keeps them from merging the one into the other.
 */
final class IndexedLookups {
  private IndexedLookups() {}

  /** The condition, with a derived table in each scalar sub-query that filters one by equality. */
  static Text in(Text condition, Catalog catalog) {
    ScalarQuery.Holes holes = ScalarQuery.in(condition.value());
    return condition.withValue(
        holes.around().fill(Sql.map(holes.queries(), sql -> Sql.enclose(indexed(sql, catalog)))));
  }

  private static String indexed(String sql, Catalog catalog) {
    Set<String> compared =
        ScalarQuery.of(sql).stream()
            .flatMap(query -> query.conjuncts().stream())
            .flatMap(conjunct -> conjunct.sides().stream())
            .flatMap(side -> SqlText.names(side).stream())
            .collect(Collectors.toSet());
    // A derived table has no rowid.
    if (compared.isEmpty()
        || TableNames.all(sql).size() > 1
        || !Collections.disjoint(SqlText.names(sql), Set.of("rowid", "_rowid_"))) {
      return sql;
    }
    return TableNames.replace(
        sql,
        name ->
            catalog
                .resolve(name, catalog.defaultSchema())
                .filter(table -> !isKeyedBy(table, compared))
                .map(table -> Sql.enclose(Dialect.standard().print(derived(table, sql)))));
  }

  private static boolean isKeyedBy(Table table, Set<String> names) {
    return table.primaryKey().stream()
        .limit(1)
        .anyMatch(column -> names.contains(column.toLowerCase(Locale.ROOT)));
  }

  private static Select derived(Table table, String sql) {
    Set<String> names = SqlText.names(sql);
    Exprs read =
        cols(
            Column.names(table.columns()).stream()
                .filter(column -> names.contains(CaseTwins.plain(column).toLowerCase(Locale.ROOT)))
                .toArray(String[]::new));
    return select(read.isEmpty() ? table.cells() : read).from(table.named()).limit(Long.MAX_VALUE);
  }
}
