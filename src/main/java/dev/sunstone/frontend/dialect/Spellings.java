package dev.sunstone.frontend.dialect;

import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.frontend.text.Span;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.sql.Sql;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Respells DuckDB's and PostgreSQL's syntax, token by token, so that Calcite's grammar takes it.
 */
final class Spellings {
  /** Stands for the ALL of GROUP BY ALL and ORDER BY ALL, which {@link Shorthands} expands. */
  static final String ALL = "$$all";

  /** {@code DISTINCT ON (k)} becomes a first select item that calls this. */
  static final String DISTINCT_ON = "$$distinct_on";

  /** Calcite's grammar gives these arguments of its own, so they are quoted into plain calls. */
  private static final Pattern PLAIN_FUNCTIONS =
      Pattern.compile(
          "date_trunc|date_?(part|diff|add)|last_day|date|time|epoch"
              + "|year|quarter|month|week|day|hour|minute|second"
              + "|json_(object|array|value|exists|type)"
              + "|left|right|if|contains|round|truncate|first|last|unnest|range");

  /** Calcite takes an ORDER BY inside these only as WITHIN GROUP. */
  private static final Set<String> ORDERED_AGGREGATES =
      Set.of("list", "first", "last", "any_value", "arbitrary", "listagg", "sum", "avg");

  /** Calcite would take these for the alias of the table before them, and join as usual. */
  private static final Set<String> UNKNOWN_JOINS = Set.of("semi", "anti", "positional", "asof");

  private static final Pattern UNIT =
      Pattern.compile("(year|quarter|month|week|day|hour|minute|(milli|micro)?second)s?");

  private final Span all;
  private final Edits edits;
  private final Parameters parameters;

  /** For each open parenthesis, the word before it. */
  private final Deque<String> openedBy = new ArrayDeque<>();

  private Spellings(String sql, Parameters parameters) {
    this.all = Span.of(sql);
    this.edits = new Edits(all);
    this.parameters = parameters;
  }

  static String forCalcite(String sql, Parameters parameters) {
    Spellings spellings = new Spellings(sql, parameters);
    IntStream.range(0, spellings.all.size()).forEach(spellings::visit);
    return spellings.edits.apply();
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
      edits.replace(at, "),");
    } else if (word.equals("as") && String.valueOf(openedBy.peek()).matches("(try_)?cast")) {
      // Calcite would respell the type, and lacks some.
      Span type = all.after(at).until("\\)");
      edits.replace(at + 1, at + type.size(), Sql.name(SqlText.onOneLine(type.text())));
    } else if (word.equals("position") && next.equals("(")) {
      position(at + 1);
    } else if (word.equals("distinct") && next.equals("on")) {
      edits.replace(at, at + 1, Sql.name(DISTINCT_ON));
    } else if (PLAIN_FUNCTIONS.matcher(word).matches()
        && all.sql().startsWith("(", all.tokens().get(at).end())) {
      edits.replace(at, Sql.name(word));
    } else if (UNKNOWN_JOINS.contains(word)
        && (next.equals("join")
            || word(at + 2).equals("join")
            || (word(at + 3).equals("join") && word(at + 2).equals("outer")))
        && !next.matches("[,)]")) {
      specialJoin(at);
    } else if (word.equals("order")
        && ORDERED_AGGREGATES.contains(String.valueOf(openedBy.peek()))) {
      edits.replace(at, ") WITHIN GROUP (ORDER");
    } else if (word.matches("ignore|respect") && next.equals("nulls") && word(at + 2).equals(")")) {
      edits.replace(at, at + 2, ") " + word + " NULLS");
    } else if (word.equals("all") && word(at - 1).equals("by")) {
      edits.replace(at, Sql.name(ALL));
    } else if (word.equals("interval")
        && next.startsWith("'")
        && !UNIT.matcher(word(at + 2)).matches()) {
      edits.replace(at, at + 1, Sql.cast(all.name(at + 1), Sql.name("INTERVAL")));
    } else if (word.matches("limit|offset") && next.startsWith(":")) {
      // Calcite's grammar wants a number here, and a whole number is safe to write out.
      parameters
          .declaredName(next.substring(1))
          .map(parameters.values()::get)
          .filter(Integer.class::isInstance)
          .ifPresent(rows -> edits.replace(at + 1, rows.toString()));
    } else if (word.equals("filter")
        && word(at - 1).equals(")")
        && next.equals("(")
        && !word(at + 2).equals("where")) {
      edits.replace(at, at + 1, "FILTER (WHERE ");
    } else if (word.matches("isnull|notnull") && !next.equals("(")) {
      edits.replace(at, word.equals("isnull") ? "IS NULL" : "IS NOT NULL");
    } else if (word.equals("materialized") && next.equals("(")) {
      edits.replace(word(at - 1).equals("not") ? at - 1 : at, at, "");
    } else if (word.equals(",") && (next.equals("from") || next.equals(")"))) {
      edits.replace(at, "");
    }
  }

  private void specialJoin(int at) {
    if (word(at).equals("positional") || word(at - 1).matches("right|natural|asof")) {
      throw new Unplannable(
          "the plan has no operator for " + word(at).toUpperCase(Locale.ROOT) + " JOIN");
    }
    edits.replace(word(at - 1).equals("left") ? at - 1 : at, at, SpecialJoins.mark(word(at)));
  }

  /** Calcite takes no subscript before the IN of POSITION, and a {@code ::} has become one. */
  private void position(int open) {
    Span sought = all.inside(open).until("in");
    if (sought.find("\\[") < sought.size() && word(open + sought.size() + 1).equals("in")) {
      edits.replace(open, "(coalesce(");
      edits.replace(open + sought.size() + 1, ") IN");
    }
  }

  private String word(int at) {
    return all.word(at);
  }
}
