package dev.sunstone.frontend;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.graph.Traverser;
import dev.sunstone.catalog.PortEntries;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Functions;
import dev.sunstone.frontend.scalar.OrderDependence;
import dev.sunstone.frontend.text.OpenPivot;
import dev.sunstone.frontend.text.Span;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.frontend.text.Token;
import dev.sunstone.frontend.text.Tokens;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Relation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What some SQL, its ports and its views may read and call, by their words. It may say too much,
 * never too little.
 *
 * <p>An alias can be spelled as any keyword. So the words of a whole port serve only to find the
 * tables and columns to ready, to rerun SQL, and for an open PIVOT. What a port does is for its
 * plan to tell.
 */
public final class Mentions {
  private final Source source;
  private final Set<String> texts = new LinkedHashSet<>();
  private final Set<String> names = new HashSet<>();
  private final Set<String> functions = new LinkedHashSet<>();
  private final Set<String> ports = new HashSet<>();
  private final Set<Table> tables = new LinkedHashSet<>();

  /** Takes SQL that {@link Source#reach} has readied. */
  public Mentions(Source source, String sql) {
    this(source, sql, List.of());
  }

  /** Takes the names that a WITH clause around the SQL has. They hide the tables of those names. */
  Mentions(Source source, String sql, List<String> hiding) {
    this.source = source;
    List<String> read =
        source.ports().readBy(sql).stream().filter(entry -> !hiding.contains(entry)).toList();
    List<Table> own = new ArrayList<>();
    for (PortEntries.Entry entry : source.ports().below(read)) {
      ports.add(entry.name());
      read(source.reachedPort(entry.name()));
      own.addAll(source.catalog().namedIn(entry.sql()));
    }
    read(sql);
    own.addAll(tablesIn(source, sql, hiding));
    for (Table table :
        Traverser.<Table>forGraph(
                view -> source.expansion(view).map(source.catalog()::mentionedIn).orElse(List.of()))
            .breadthFirst(own)) {
      source.expansion(table).ifPresentOrElse(this::read, () -> tables.add(table));
    }
    tables.forEach(table -> table.generated().values().forEach(this::read));
  }

  private void read(String sql) {
    if (texts.add(sql)) {
      names.addAll(SqlText.names(sql));
      SqlText.called(sql).forEach(functions::add);
    }
  }

  static List<Table> tablesIn(Source source, String sql, Collection<String> hiding) {
    return source.catalog().namedIn(sql).stream()
        .filter(
            table ->
                hiding.stream().noneMatch(table.name()::equalsIgnoreCase)
                    || TableNames.in(sql).stream()
                        .flatMap(name -> name.parts().stream().skip(1))
                        .anyMatch(table.name()::equalsIgnoreCase))
        .toList();
  }

  /** The tables, with each view that is expanded replaced by its own. */
  public Set<Table> tables() {
    return tables;
  }

  /** Whether it reads the port of this entry, at any depth. */
  public boolean readsPort(String entry) {
    return ports.contains(entry);
  }

  /** The names of the functions, in lower case. */
  public Set<String> functions() {
    return functions;
  }

  /** The string literals, with their quotes, and the parameters. */
  public Stream<String> strings() {
    return texts.stream().flatMap(SqlText::strings);
  }

  /** Whether this is among the names and keywords, in any letter case. */
  public boolean has(String word) {
    return names.contains(word.toLowerCase(Locale.ROOT));
  }

  /** The first function that changes from call to call. */
  public Optional<String> volatileFunction() {
    return functions.stream().filter(Volatility::isVolatile).findFirst();
  }

  /** The first word that suggests a choice among rows. */
  public Optional<String> openChoice() {
    return texts.stream().flatMap(text -> openChoice(Span.of(text)).stream()).findFirst();
  }

  /** A way in which the SQL may read one of these tables other than by its name, if it has one. */
  public Optional<String> hiddenRead(Predicate<Table> matters) {
    Deque<String> waiting = new ArrayDeque<>(texts);
    Set<String> macros = new HashSet<>();
    while (!waiting.isEmpty()) {
      List<Token> tokens = Tokens.of(waiting.pop());
      for (int i = 0; i < tokens.size(); i++) {
        String name = tokens.get(i).name().toLowerCase(Locale.ROOT);
        boolean isCall = Tokens.lowerCase(tokens, i + 1).equals("(");
        // PostgreSQL also calls a function that follows a dot, and one that an operator stands for.
        name = tokens.get(i).kind() == Token.Kind.SYMBOL ? operator(tokens, i) : name;
        boolean mayCall =
            isCall
                || tokens.get(i).kind() == Token.Kind.SYMBOL
                || Tokens.lowerCase(tokens, i - 1).equals(".");
        String macro = mayCall ? source.macros().get(name) : null;
        if (((isCall || macro != null)
                && Functions.runsText(name, SqlText.names(Objects.toString(macro, ""))))
            || namesFile(tokens, i)
            || (macro != null && new Mentions(source, macro).tables.stream().anyMatch(matters))) {
          return Optional.of(tokens.get(i).isName() ? tokens.get(i).text() : name);
        }
        if (macro != null && macros.add(name)) {
          waiting.push(macro);
        }
      }
    }
    return Optional.empty();
  }

  private static String operator(List<Token> tokens, int first) {
    return tokens.subList(first, Tokens.operatorEnd(tokens, first)).stream()
        .map(Token::text)
        .collect(Collectors.joining());
  }

  private static boolean namesFile(List<Token> tokens, int at) {
    String name = tokens.get(at).name().toLowerCase(Locale.ROOT);
    return name.startsWith("$source")
        || (at > 0
            && Stream.of("from", "join", ",").anyMatch(tokens.get(at - 1)::is)
            && (name.matches(".*\\.(csv|tsv|parquet|json|duckdb|db)(\\.gz)?'?")
                || (name.matches("csv|json|parquet|orc|delta")
                    && Tokens.lowerCase(tokens, at + 1).equals("."))));
  }

  private static Optional<String> openChoice(Span all) {
    for (int i = 0; i + 1 < all.size(); i++) {
      String next = all.word(i + 1);
      // A function may follow a dot.
      String word = next.equals("(") ? all.word(i) : all.keyword(i);
      if ((word.matches("limit|offset|fetch|tablesample|positional") && !next.equals("0"))
          || (next.equals("(") && OrderDependence.mattersTo(word))) {
        return Optional.of(word.toUpperCase(Locale.ROOT));
      }
      if ((word + " " + next).matches("distinct on|using sample")) {
        return Optional.of((word + " " + next).toUpperCase(Locale.ROOT));
      }
    }
    return Optional.empty();
  }

  /**
   * Whether it has a PIVOT whose columns are the values that the data happens to hold. Only the
   * words can tell: Calcite cannot parse one, and its plan has today's columns written out.
   */
  public boolean hasOpenPivot() {
    return source.engine().dialect().has(Dialect.Capability.PIVOTS_AS_TEXT)
        && texts.stream().anyMatch(OpenPivot::isIn);
  }

  /**
   * Holds the SQL to today's columns, which an open PIVOT would change from world to world.
   *
   * @param today gives the SQL as it runs on the observed data
   */
  public UnaryOperator<Relation> holdingColumns(Supplier<Relation> today) {
    if (!hasOpenPivot()) {
      return UnaryOperator.identity();
    }
    List<String> columns = Column.names(source.engine().describe(selectAll(today.get())));
    return rows -> new Relation.ByName(rows, columns);
  }
}
