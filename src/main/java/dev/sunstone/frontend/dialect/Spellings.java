package dev.sunstone.frontend.dialect;

import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.Token;
import dev.sunstone.frontend.text.Tokens;
import dev.sunstone.sql.Sql;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;

/**
 * Respells DuckDB's and PostgreSQL's syntax, token by token, so that Calcite's grammar takes it.
 */
public final class Spellings {
  /** Stands for the ALL of GROUP BY ALL and ORDER BY ALL, which {@link Shorthands} expands. */
  static final String ALL = "$$all";

  /** {@code DISTINCT ON (k)} becomes a first select item that calls this. */
  static final String DISTINCT_ON = "$$distinct_on";

  /**
   * Starts a quoted name that holds a CAST's type as it was written, which Calcite would respell.
   */
  static final String TYPE = "$type ";

  /** Calcite's grammar gives these arguments of its own, so they are quoted into plain calls. */
  private static final Set<String> PLAIN_FUNCTIONS =
      Set.of(
          "date_trunc",
          "date_part",
          "datepart",
          "date_diff",
          "datediff",
          "date_add",
          "dateadd",
          "last_day",
          "left",
          "right",
          "if",
          "date",
          "time",
          "contains",
          "json_object",
          "json_array",
          "json_value",
          "json_exists",
          "json_type",
          "year",
          "month",
          "day",
          "hour",
          "minute",
          "second",
          "quarter",
          "week",
          "epoch",
          "round",
          "truncate",
          "first",
          "last",
          "unnest",
          "range");

  /** Calcite takes an ORDER BY inside these only as WITHIN GROUP. */
  private static final Set<String> ORDERED_AGGREGATES =
      Set.of("list", "first", "last", "any_value", "arbitrary", "listagg", "sum", "avg");

  /** Calcite would take these for the alias of the table before them, and join as usual. */
  private static final Set<String> UNKNOWN_JOINS = Set.of("semi", "anti", "positional", "asof");

  private static final Pattern UNIT =
      Pattern.compile("(year|quarter|month|week|day|hour|minute|(milli|micro)?second)s?");

  private final String sql;
  private final Parameters parameters;
  private final List<Token> tokens;
  private final Map<Token, String> edits = new HashMap<>();

  /** For each open parenthesis, the word before it. */
  private final Deque<String> openedBy = new ArrayDeque<>();

  private Spellings(String sql, Parameters parameters) {
    this.sql = sql;
    this.parameters = parameters;
    this.tokens = Tokens.of(sql);
  }

  public static String forCalcite(String sql, Parameters parameters) {
    Spellings spellings = new Spellings(sql, parameters);
    IntStream.range(0, spellings.tokens.size()).forEach(spellings::visit);
    return Tokens.rewrite(sql, token -> spellings.edits.getOrDefault(token, token.text()));
  }

  private void visit(int at) {
    String word = word(at);
    String next = word(at + 1);
    if (word.equals("(")) {
      openedBy.push(
          word(at - 2).equals("distinct") && word(at - 1).equals("on")
              ? DISTINCT_ON
              : word(at - 1));
    } else if (word.equals(")") && DISTINCT_ON.equals(openedBy.poll())) {
      replace(at, "),");
    } else if (word.equals("as") && String.valueOf(openedBy.peek()).matches("(try_)?cast")) {
      keepType(at + 1);
    } else if (word.equals("distinct") && next.equals("on")) {
      replace(at, "", Sql.name(DISTINCT_ON));
    } else if (PLAIN_FUNCTIONS.contains(word)
        && next.equals("(")
        && tokens.get(at).end() == tokens.get(at + 1).start()) {
      replace(at, Sql.name(word));
    } else if (UNKNOWN_JOINS.contains(word)
        && (next.equals("join")
            || word(at + 2).equals("join")
            || (word(at + 3).equals("join") && word(at + 2).equals("outer")))
        && !next.matches("[,)]")) {
      specialJoin(at);
    } else if (word.equals("order")
        && ORDERED_AGGREGATES.contains(String.valueOf(openedBy.peek()))) {
      replace(at, ") WITHIN GROUP (ORDER");
    } else if (word.matches("ignore|respect") && next.equals("nulls") && word(at + 2).equals(")")) {
      replace(at, ")", word, " NULLS");
    } else if (word.equals("all") && word(at - 1).equals("by")) {
      replace(at, Sql.name(ALL));
    } else if (word.equals("interval")
        && next.startsWith("'")
        && !UNIT.matcher(word(at + 2)).matches()) {
      replace(at, "CAST(", tokens.get(at + 1).text() + " AS " + Sql.name(TYPE + "INTERVAL") + ")");
    } else if (word.matches("limit|offset") && next.startsWith(":")) {
      // Calcite's grammar wants a number here, and a whole number is safe to write out.
      parameters
          .declaredName(next.substring(1))
          .map(parameters.values()::get)
          .filter(Integer.class::isInstance)
          .ifPresent(rows -> replace(at + 1, rows.toString()));
    } else if (word.equals("filter")
        && word(at - 1).equals(")")
        && next.equals("(")
        && !word(at + 2).equals("where")) {
      replace(at, "FILTER (WHERE ", "");
    } else if (word.matches("isnull|notnull") && !next.equals("(")) {
      replace(at, word.equals("isnull") ? "IS NULL" : "IS NOT NULL");
    } else if (word.equals("materialized") && next.equals("(")) {
      replace(word(at - 1).equals("not") ? at - 1 : at, "");
      replace(at, "");
    } else if (word.equals(",") && (next.equals("from") || next.equals(")"))) {
      replace(at, "");
    }
  }

  private void specialJoin(int at) {
    if (word(at).equals("positional") || word(at - 1).matches("right|natural|asof")) {
      throw new Unplannable(
          "the plan has no operator for " + word(at).toUpperCase(Locale.ROOT) + " JOIN");
    }
    if (word(at - 1).equals("left")) {
      replace(at - 1, "");
    }
    replace(at, SpecialJoins.mark(word(at)));
  }

  private void keepType(int first) {
    int last = first;
    for (int depth = 0;
        last + 1 < tokens.size() && (depth > 0 || !word(last + 1).equals(")"));
        last++) {
      depth += (word(last + 1).equals("(") ? 1 : 0) - (word(last + 1).equals(")") ? 1 : 0);
    }
    String type =
        SqlText.onOneLine(sql.substring(tokens.get(first).start(), tokens.get(last).end()));
    Util.range(first, last + 1).forEach(i -> replace(i, i == first ? Sql.name(TYPE + type) : ""));
  }

  private String word(int at) {
    return Tokens.lowerCase(tokens, at);
  }

  /** Replaces as many tokens as there are texts. */
  private void replace(int at, String... texts) {
    IntStream.range(0, texts.length).forEach(i -> edits.putIfAbsent(tokens.get(at + i), texts[i]));
  }
}
