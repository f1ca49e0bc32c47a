package dev.sunstone.frontend.text;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The one finder of tables. It reads SQL of any dialect by its words, and so before any parser. */
public final class TableNames {
  /** The schema in which SQL finds the ports. */
  public static final String PORTS = "ports";

  private static final Pattern END_OF_FROM =
      Pattern.compile(
          "where|group|having|window|qualify|order|limit|offset|fetch|for"
              + "|union|intersect|except|minus");
  private static final Pattern AFTER_A_TABLE =
      Pattern.compile(
          END_OF_FROM
              + "|join|inner|left|right|full|cross|natural|semi|anti|asof|positional|on|using"
              + "|tablesample|lateral|pivot|unpivot|sort|cluster|distribute|select");

  private final Span all;
  private final Deque<Level> levels = new ArrayDeque<>(List.of(new Level()));

  /** What is known inside one pair of brackets. */
  private static final class Level {
    final Set<String> withNames = new HashSet<>();
    boolean isQuery;
    boolean inFrom;
    boolean wantsTable;
    boolean inWith;
    boolean isRecursive;
    @Nullable String beingDefined;
  }

  private TableNames(Span all) {
    this.all = all;
  }

  /** Every name in the SQL, in order. Each can tell whether it is a table's. */
  public static List<Name> in(String sql) {
    Span all = Span.of(sql);
    TableNames reader = new TableNames(all);
    List<Name> names = new ArrayList<>();
    int last;
    for (int first = 0; first < all.size(); first = last + 1) {
      last = all.nameEnd(first);
      boolean isInFrom = reader.advance(first, last);
      if (all.tokens().get(first).isName()) {
        names.add(new Name(all, first, last, isInFrom));
      }
    }
    return names;
  }

  /** The SQL with what {@code replacement} gives for each name. Each line keeps its number. */
  public static String rewrite(String sql, Function<Name, Optional<String>> replacement) {
    Map<Token, String> edits = new HashMap<>();
    for (Name name : in(sql)) {
      replacement
          .apply(name)
          .ifPresent(
              text -> {
                name.all.range(name.first, name.last).tokens().forEach(each -> edits.put(each, ""));
                edits.put(name.all.tokens().get(name.last), text);
              });
    }
    return Tokens.rewrite(sql, token -> edits.getOrDefault(token, token.text()));
  }

  /** The SQL with what {@code relation} gives for each table's name. Each keeps its alias. */
  public static String replace(String sql, Function<List<String>, Optional<String>> relation) {
    return rewrite(
        sql,
        name ->
            Optional.of(name)
                .filter(Name::isTable)
                .flatMap(table -> relation.apply(table.parts()))
                .map(
                    rows ->
                        name.hasAlias()
                            ? rows
                            : rows + " AS " + name.from(name.parts().size() - 1)));
  }

  /** The SQL with only the last part of each such compound name that qualifies a column. */
  public static String withShortQualifiers(String sql, Predicate<List<String>> isTable) {
    return rewrite(
        sql,
        name ->
            IntStream.range(2, name.parts().size())
                .filter(length -> isTable.test(name.parts().subList(0, length)))
                .mapToObj(length -> name.from(length - 1))
                .findFirst());
  }

  /** The parts of each table's name. */
  public static Set<List<String>> all(String sql) {
    return in(sql).stream().filter(Name::isTable).map(Name::parts).collect(toImmutableSet());
  }

  /** The tables' names of one part, in lower case. */
  public static Set<String> plain(String sql) {
    return all(sql).stream()
        .filter(parts -> parts.size() == 1)
        .map(parts -> parts.get(0).toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }

  /** The last part of every name but an alias, in lower case. No table is missing from these. */
  public static Set<String> candidates(String sql) {
    return in(sql).stream()
        .filter(name -> name.first < name.last || !name.all.word(name.first - 1).equals("as"))
        .map(name -> name.all.name(name.last).toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }

  /** The positions among the tokens of the functions that stand where a table does. */
  public static List<Integer> functions(String sql) {
    return in(sql).stream().filter(Name::isTableFunction).map(name -> name.first).toList();
  }

  /** Whether the token after a table's name gives it an alias. */
  public static boolean isAlias(List<Token> tokens, int at) {
    return at < tokens.size()
        && tokens.get(at).isName()
        && !AFTER_A_TABLE.matcher(Tokens.keyword(tokens, at)).matches();
  }

  /**
   * Moves past a name or a sign, and tells whether a FROM clause reads it, and not a WITH entry.
   */
  private boolean advance(int at, int last) {
    Level level = levels.element();
    String word = at == last ? all.keyword(at) : "";
    boolean isName = all.tokens().get(at).isName();
    boolean wanted = level.wantsTable;
    level.wantsTable = false;
    if (StringUtils.equalsAny(word, "(", "[", "{")) {
      levels.push(new Level());
      levels.element().inFrom = wanted;
      levels.element().wantsTable = wanted;
    } else if (StringUtils.equalsAny(word, ")", "]", "}") && levels.size() > 1) {
      levels.pop();
      if (!all.word(at + 1).equals("as")) {
        endDefinition(levels.element());
      }
    } else if (word.equals("with") && all.mayStartQuery(at)) {
      level.inWith = true;
      level.inFrom = false;
      level.isRecursive = all.word(at + 1).equals("recursive");
    } else if (StringUtils.equalsAny(word, "select", "values")) {
      level.isQuery = true;
      level.inFrom = false;
      level.inWith = false;
    } else if (opensFrom(word, at, level)) {
      level.inFrom = true;
      level.inWith = false;
      level.wantsTable = true;
    } else if (isName && namesEntry(at, level)) {
      level.beingDefined = lowerCaseName(at);
      if (level.isRecursive) {
        endDefinition(level);
      }
    } else if (level.inFrom && !wanted && END_OF_FROM.matcher(word).matches()) {
      level.inFrom = false;
    } else if (word.equals("join")
        || (word.equals(",") && level.inFrom)
        || (wanted && StringUtils.equalsAny(word, "lateral", "only"))) {
      level.wantsTable = true;
    } else if (wanted && isName) {
      return at < last
          || all.word(at + 1).equals("(")
          || levels.stream().noneMatch(each -> each.withNames.contains(lowerCaseName(at)));
    }
    return false;
  }

  /** DuckDB lets a query start with FROM or PIVOT. FROM also stands inside some expressions. */
  private boolean opensFrom(String word, int at, Level level) {
    return (word.equals("from") && level.isQuery && !all.keyword(at - 1).equals("distinct"))
        || (StringUtils.equalsAny(word, "from", "table", "pivot", "unpivot")
            && (level.inWith ? !namesEntry(at, level) : all.mayStartQuery(at))
            && !all.word(at + 1).equals(",")
            && !StringUtils.equalsAny(all.word(at - 2), "trim", "extract"));
  }

  private boolean namesEntry(int at, Level level) {
    return level.inWith
        && StringUtils.equalsAny(all.word(at - 1), "with", "recursive", ",")
        && !all.word(at).equals("recursive");
  }

  /** A name of a WITH clause means a table until its own definition has ended. */
  private static void endDefinition(Level level) {
    Optional.ofNullable(level.beingDefined).ifPresent(level.withNames::add);
    level.beingDefined = null;
  }

  private String lowerCaseName(int at) {
    return all.name(at).toLowerCase(Locale.ROOT);
  }
}
