package dev.sunstone.frontend.text;

import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.util.Util;

/**
 * Finds what may be a table's name in SQL of any dialect. It finds too many rather than too few.
 */
public final class TableReferences {
  private static final Set<String> BEFORE_A_TABLE =
      Set.of("from", "join", ",", "(", "only", "table", "lateral");

  private TableReferences() {}

  /** A table's own name, and the relation that is to stand for it. */
  public record Target(String name, Supplier<String> rows) {}

  /**
   * Replaces each [catalog.]schema.table, and takes the schema off it before a column.
   *
   * @param plain hears of each name of one part
   */
  public static String replace(
      String sql,
      String catalog,
      Consumer<String> plain,
      Function<List<String>, Optional<Target>> qualified) {
    List<Token> tokens = Tokens.of(sql);
    Map<Token, String> edits = new HashMap<>();
    for (int at = 0; at < tokens.size(); at++) {
      if (!tokens.get(at).isName() || Tokens.lowerCase(tokens, at - 1).equals(".")) {
        continue;
      }
      List<String> names = new ArrayList<>(List.of(tokens.get(at).name()));
      for (int dot = at + 1;
          Tokens.lowerCase(tokens, dot).equals(".") && dot + 1 < tokens.size();
          dot += 2) {
        names.add(tokens.get(dot + 1).name());
      }
      boolean mayBeTable = BEFORE_A_TABLE.contains(Tokens.lowerCase(tokens, at - 1));
      int length = names.size() > 2 && names.get(0).equalsIgnoreCase(catalog) ? 3 : 2;
      if (names.size() == 1 && mayBeTable) {
        plain.accept(names.get(0));
      }
      Optional<Target> table =
          names.size() > length || (names.size() == length && mayBeTable)
              ? qualified.apply(names.subList(0, length))
              : Optional.empty();
      if (table.isPresent()) {
        int last = at + 2 * (length - 1);
        String name = Sql.name(table.get().name);
        String rows = names.size() > length ? name : table.get().rows.get();
        Util.range(at, last).forEach(i -> edits.put(tokens.get(i), ""));
        edits.put(
            tokens.get(last),
            names.size() > length
                    || TableNames.isAlias(tokens, last + 1)
                    || rows.endsWith("." + name)
                ? rows
                : rows + " AS " + name);
      }
    }
    return Tokens.rewrite(sql, token -> edits.getOrDefault(token, token.text()));
  }
}
