package dev.sunstone.frontend.dialect;

import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.text.Span;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.sql.Sql;
import java.util.Locale;

/**
 * Turns a function in a FROM clause that lists values into a sub-query with that function in its
 * select list. So {@code t, unnest(t.l) u} becomes {@code t, LATERAL (SELECT unnest(t.l)) u}.
 */
final class TableFunctions {
  private TableFunctions() {}

  static String asSubQueries(String sql, Vocabulary vocabulary) {
    Span all = Span.of(sql);
    Edits edits = new Edits(all);
    for (int at : TableNames.functions(sql)) {
      String name = all.name(at).toLowerCase(Locale.ROOT);
      int end = all.closer(at + 1);
      if (name.matches("unnest|generate_series|range") && !all.word(end + 1).equals("with")) {
        boolean hasAlias = TableNames.isAlias(all.tokens(), end + 1);
        String column =
            hasAlias && vocabulary.dialect().has(Dialect.Capability.NAMES_COLUMN_BY_ALIAS)
                ? all.name(end + (all.word(end + 1).equals("as") ? 2 : 1))
                : name;
        boolean readsRow =
            all.word(at - 1).matches(",|join")
                && all.inside(at + 1).tokens().stream()
                    .anyMatch(token -> token.isName() && !token.text().matches("\\d.*"));
        // Where the function gives a list in a select list, it has to be unnested there.
        boolean givesRows = vocabulary.generatesRows(name);
        String start = "(SELECT " + (givesRows ? "" : "unnest(") + Sql.name(name);
        edits.replace(at, (readsRow ? "LATERAL " : "") + start);
        String alias = hasAlias ? "" : " AS " + Sql.name(name);
        edits.replace(end, (givesRows ? ")" : "))") + " AS " + Sql.name(column) + ")" + alias);
      }
    }
    return edits.apply();
  }
}
