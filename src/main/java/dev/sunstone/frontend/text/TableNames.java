package dev.sunstone.frontend.text;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Finds the names that stand for tables in SQL of any dialect, from its words alone. */
public final class TableNames {
  /** The schema in which SQL finds the ports. */
  public static final String PORTS = "ports";

  private static final Set<String> END_OF_FROM =
      Set.of(
          "where",
          "group",
          "having",
          "window",
          "qualify",
          "order",
          "limit",
          "offset",
          "fetch",
          "for",
          "union",
          "intersect",
          "except",
          "minus");
  private static final Set<String> JOIN_WORDS =
      Set.of(
          "join",
          "inner",
          "left",
          "right",
          "full",
          "cross",
          "natural",
          "semi",
          "anti",
          "asof",
          "positional",
          "on",
          "using",
          "tablesample",
          "lateral",
          "pivot",
          "unpivot",
          "sort",
          "cluster",
          "distribute",
          "select");

  private final List<Token> tokens;
  private final Deque<Level> levels = new ArrayDeque<>(List.of(new Level()));
  private final Map<Token, String> edits = new HashMap<>();
  private final List<Integer> functions = new ArrayList<>();
  private final Function<List<String>, Optional<String>> relation;

  /** What is known inside one pair of parentheses. */
  private static final class Level {
    final Set<String> withNames = new HashSet<>();
    boolean isQuery;
    boolean inFrom;
    boolean wantsTable;
    boolean inWith;
    boolean isRecursive;
    @Nullable String beingDefined;
  }

  private TableNames(String sql, Function<List<String>, Optional<String>> relation) {
    this.tokens = Tokens.of(sql);
    this.relation = relation;
  }

  /**
   * The SQL with tables replaced by what {@code relation} gives for the parts of their names. Each
   * keeps its alias.
   */
  public static String replace(String sql, Function<List<String>, Optional<String>> relation) {
    TableNames names = new TableNames(sql, relation);
    IntStream.range(0, names.tokens.size()).forEach(names::visit);
    return Tokens.rewrite(sql, token -> names.edits.getOrDefault(token, token.text()));
  }

  /** Every name, in lower case, but those that only give an alias or qualify another name. */
  public static Set<String> candidates(String sql) {
    List<Token> tokens = Tokens.of(sql);
    return IntStream.range(0, tokens.size())
        .filter(at -> tokens.get(at).isName())
        .filter(at -> !Tokens.lowerCase(tokens, at - 1).equals("as"))
        .filter(at -> !Tokens.lowerCase(tokens, at + 1).equals("."))
        .mapToObj(at -> tokens.get(at).name().toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }

  /** The positions among the tokens of the functions that stand where a table does. */
  public static List<Integer> functions(String sql) {
    TableNames names = new TableNames(sql, parts -> Optional.empty());
    IntStream.range(0, names.tokens.size()).forEach(names::visit);
    return names.functions;
  }

  /** The names of one part, in lower case, that stand where a table does. */
  public static Set<String> plain(String sql) {
    return all(sql).stream()
        .filter(parts -> parts.size() == 1)
        .map(parts -> parts.get(0).toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }

  /** The parts of each name that stands where a table does. */
  public static Set<List<String>> all(String sql) {
    Set<List<String>> names = new LinkedHashSet<>();
    replace(
        sql,
        parts -> {
          names.add(parts);
          return Optional.empty();
        });
    return names;
  }

  /** Whether the name follows a dot anywhere, and so may be that of a schema's table. */
  public static boolean isQualified(String sql, String name) {
    List<Token> tokens = Tokens.of(sql);
    return IntStream.range(1, tokens.size())
        .anyMatch(at -> tokens.get(at - 1).is(".") && tokens.get(at).name().equalsIgnoreCase(name));
  }

  /** Whether the token after a table's name gives it an alias. */
  public static boolean isAlias(List<Token> tokens, int at) {
    String word = Tokens.lowerCase(tokens, at);
    return at < tokens.size()
        && tokens.get(at).isName()
        && !END_OF_FROM.contains(word)
        && !JOIN_WORDS.contains(word);
  }

  /** Whether the SQL says ONLY before a table of this name. */
  public static boolean followsOnly(String sql, String table) {
    List<Token> tokens = Tokens.of(sql);
    return IntStream.range(0, tokens.size())
        .filter(i -> tokens.get(i).is("only"))
        .anyMatch(
            i ->
                tokens.stream()
                    .skip(i + 1L)
                    .limit(6)
                    .anyMatch(token -> token.name().equalsIgnoreCase(table)));
  }

  private void visit(int at) {
    Level level = levels.element();
    String word = word(at);
    boolean wanted = level.wantsTable;
    boolean startsQuery =
        at == 0
            || StringUtils.equalsAny(word(at - 1), "(", "union", "all", "intersect", "except")
            || level.inWith;
    level.wantsTable = false;
    if (word.equals("(")) {
      levels.push(new Level());
      levels.element().inFrom = wanted;
      levels.element().wantsTable = wanted;
    } else if (word.equals(")") && levels.size() > 1) {
      levels.pop();
      if (!word(at + 1).equals("as")) {
        endDefinition(levels.element());
      }
    } else if (word.equals("with") && startsQuery) {
      level.inWith = true;
      level.inFrom = false;
      level.isRecursive = word(at + 1).equals("recursive");
    } else if (StringUtils.equalsAny(word, "select", "values")) {
      level.isQuery = true;
      level.inFrom = false;
      level.inWith = false;
    } else if ((word.equals("from") && level.isQuery && !word(at - 1).equals("distinct"))
        || (StringUtils.equalsAny(word, "from", "table", "pivot", "unpivot")
            && startsQuery
            && !StringUtils.equalsAny(word(at - 2), "trim", "extract"))) {
      level.inFrom = true;
      level.inWith = false;
      level.wantsTable = true;
    } else if (level.inWith
        && tokens.get(at).isName()
        && StringUtils.equalsAny(word(at - 1), "with", "recursive", ",")
        && !word.equals("recursive")) {
      level.beingDefined = tokens.get(at).name().toLowerCase(Locale.ROOT);
      if (level.isRecursive) {
        endDefinition(level);
      }
    } else if (END_OF_FROM.contains(word) && !wanted) {
      level.inFrom = false;
    } else if (word.equals("join")
        || (word.equals(",") && level.inFrom)
        || (wanted && StringUtils.equalsAny(word, "lateral", "only"))) {
      level.wantsTable = true;
    } else if (wanted && tokens.get(at).isName()) {
      table(at);
    }
  }

  /** A name of a WITH clause means a table until its own definition has ended. */
  private static void endDefinition(Level level) {
    Optional.ofNullable(level.beingDefined).ifPresent(level.withNames::add);
    level.beingDefined = null;
  }

  private void table(int first) {
    List<String> parts = new ArrayList<>(List.of(tokens.get(first).name()));
    int last = first;
    while (word(last + 1).equals(".") && last + 2 < tokens.size()) {
      last += 2;
      parts.add(tokens.get(last).name());
    }
    if (word(first + 1).equals("(")) {
      functions.add(first);
    }
    String plain = parts.get(0).toLowerCase(Locale.ROOT);
    if (word(last + 1).equals("(")
        || (parts.size() == 1
            && levels.stream().anyMatch(level -> level.withNames.contains(plain)))) {
      return;
    }
    Optional<String> replacement = relation.apply(parts);
    if (replacement.isPresent()) {
      tokens.subList(first, last).forEach(token -> edits.put(token, ""));
      edits.put(
          tokens.get(last),
          replacement.get() + (isAlias(tokens, last + 1) ? "" : " AS " + tokens.get(last).text()));
    }
  }

  private String word(int at) {
    return Tokens.lowerCase(tokens, at);
  }
}
