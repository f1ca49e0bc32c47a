package dev.sunstone.frontend.text;

import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.Util;

/**
 * A query taken apart at its leading WITH clause, in any dialect.
 *
 * @param entries none if there is no such clause, or if its entries cannot be read one by one
 */
public record WithClause(boolean isRecursive, List<Entry> entries, String body) {
  /**
   * One common table expression.
   *
   * @param text all of it, as it was written
   */
  public record Entry(Token token, List<String> columns, String query, String text) {
    public String name() {
      return token.name();
    }

    /** The name with its quotes, if it has any. */
    public String spelling() {
      return token.text();
    }

    public boolean isNamedIn(Set<String> names) {
      return names.contains(name().toLowerCase(Locale.ROOT));
    }
  }

  public static WithClause of(String sql) {
    List<Token> tokens = Tokens.of(sql);
    WithClause none = new WithClause(false, List.of(), sql);
    if (Tokens.lowerCase(tokens, 0).equals("(") && Tokens.closer(tokens, 0) == tokens.size() - 1) {
      WithClause inner = of(sql.substring(tokens.get(0).end(), Util.last(tokens).start()));
      return inner.entries.isEmpty() ? none : inner;
    }
    if (!Tokens.lowerCase(tokens, 0).equals("with")) {
      return none;
    }
    boolean isRecursive = Tokens.lowerCase(tokens, 1).equals("recursive");
    List<Entry> entries = new ArrayList<>();
    int at = isRecursive ? 1 : 0;
    do {
      at = readEntry(sql, tokens, at + 1, entries);
    } while (Tokens.lowerCase(tokens, at).equals(","));
    boolean isWhole =
        Tokens.lowerCase(tokens, at).equals("(") || ReadOnlySql.startsQuery(tokens, at);
    return isWhole && !(isRecursive && readsAhead(entries))
        ? new WithClause(isRecursive, entries, sql.substring(tokens.get(at).start()))
        : none;
  }

  /** A query with more entries before its own. Each of its lines keeps its number. */
  public static String prepend(List<String> entries, String sql) {
    if (entries.isEmpty()) {
      return sql;
    }
    List<Token> tokens = Tokens.of(sql);
    if (tokens.get(0).is("with")) {
      int end = tokens.get(tokens.get(1).is("recursive") ? 1 : 0).end();
      return sql.substring(0, end) + " " + Sql.list(entries) + "," + sql.substring(end);
    }
    // PostgreSQL takes no second clause, even in parentheses.
    boolean hasOwn =
        tokens.stream()
            .dropWhile(token -> token.is("("))
            .limit(1)
            .anyMatch(token -> token.is("with"));
    return "WITH "
        + Sql.list(entries)
        + (hasOwn ? " SELECT * FROM " + Sql.enclose(sql) + " AS shown" : " " + sql);
  }

  /** The SQL with another query in each entry of this name, at any depth. */
  public static String changing(String sql, String name, UnaryOperator<String> change) {
    List<Token> tokens = Tokens.of(sql);
    String changed = sql;
    for (int at = tokens.size() - 3; at >= 0; at--) {
      if (tokens.get(at).is(name) && tokens.get(at + 1).is("as") && tokens.get(at + 2).is("(")) {
        int start = tokens.get(at + 2).end();
        int end = tokens.get(Tokens.closer(tokens, at + 2)).start();
        changed =
            changed.substring(0, start)
                + change.apply(sql.substring(start, end))
                + changed.substring(end);
      }
    }
    return changed;
  }

  /** Gives the position after the entry, or one past the end if there is none. */
  private static int readEntry(String sql, List<Token> tokens, int first, List<Entry> entries) {
    int at = first + 1;
    List<String> columns = List.of();
    if (Tokens.lowerCase(tokens, at).equals("(")) {
      int end = Tokens.closer(tokens, at);
      columns = tokens.subList(at, end).stream().filter(Token::isName).map(Token::name).toList();
      at = end + 1;
    }
    while (Tokens.lowerCase(tokens, at).matches("as|not|materialized")) {
      at++;
    }
    int last = Tokens.closer(tokens, at);
    if (!Tokens.lowerCase(tokens, at).equals("(") || last >= tokens.size()) {
      return tokens.size();
    }
    entries.add(
        new Entry(
            tokens.get(first),
            columns,
            sql.substring(tokens.get(at).end(), tokens.get(last).start()),
            sql.substring(tokens.get(first).start(), tokens.get(last).end())));
    return last + 1;
  }

  /** Under RECURSIVE, an entry may read a later one. */
  private static boolean readsAhead(List<Entry> entries) {
    Set<String> read = new HashSet<>();
    for (Entry entry : entries) {
      if (entry.isNamedIn(read)) {
        return true;
      }
      read.addAll(TableNames.plain(entry.query));
    }
    return false;
  }
}
