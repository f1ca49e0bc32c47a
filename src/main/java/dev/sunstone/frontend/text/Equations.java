package dev.sunstone.frontend.text;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * Solves a condition for one cell: an equality with it, alone or under AND, or a bound on its
 * distance from a value. The condition may be in any dialect, so its words are read. A misreading
 * does no harm, since a solution counts only where the check then passes.
 *
 * @param isCell whether a name, in its parts, is that of the cell
 * @param term makes a value of a piece of the condition
 */
public record Equations(Predicate<List<String>> isCell, Function<String, Expr> term) {
  private static final Expr ZERO = lit(0);
  private static final String SUM = "[-+]";
  private static final String PRODUCT = "[*/]";
  private static final Set<String> EQUAL = Set.of("=", "==", "<=>", "is not distinct from");
  private static final Set<String> UNEQUAL = Set.of("<>", "!=", "is distinct from");

  /** The values that the condition states for the cell. */
  public List<Expr> solve(String condition) {
    return solve(Span.of(condition), true).toList();
  }

  private Stream<Expr> solve(Span given, boolean holds) {
    Span all = bare(given);
    for (String junction : List.of("or", "and")) {
      List<Integer> at = outermost(all, i -> all.keyword(i).equals(junction));
      if (!at.isEmpty()) {
        return junction.equals("and") != holds
            ? Stream.empty()
            : Stream.of(all.range(0, at.get(0)), all.after(at.get(0)))
                .flatMap(part -> solve(part, holds));
      }
    }
    int last = all.size() - 1;
    boolean isNegated = all.word(last - 1).equals("not");
    if (all.word(0).equals("not")) {
      return solve(all.after(0), !holds);
    } else if (all.word(last).matches("true|false")
        && all.word(last - (isNegated ? 2 : 1)).equals("is")) {
      return solve(
          all.range(0, last - (isNegated ? 2 : 1)),
          holds == (all.word(last).equals("true") != isNegated));
    }
    return outermost(
            all, i -> all.word(i).matches("[=<>!]|==|is") && !all.word(i - 1).matches("[->]"))
        .stream()
        .limit(1)
        .flatMap(at -> compare(all, at, holds));
  }

  private Stream<Expr> compare(Span all, int at, boolean holds) {
    boolean isWords = all.word(at).equals("is");
    int end = at + 1;
    while (all.word(end).matches(isWords ? "not|distinct|from" : "[=>]")) {
      end++;
    }
    String operator = String.join(isWords ? " " : "", Sql.map(Util.range(at, end), all::word));
    Span left = all.range(0, at);
    Span right = all.range(end, all.size());
    if ((holds ? EQUAL : UNEQUAL).contains(operator)) {
      return reads(left)
          ? isolate(left, right, UnaryOperator.identity())
          : isolate(right, left, UnaryOperator.identity());
    }
    Span smaller = bare(operator.startsWith("<") == holds ? left : right);
    boolean isDistance = smaller.word(0).equals("abs") && smaller.closer(1) == smaller.size() - 1;
    // A bound on the cell's own size, as in abs(amount) < 100, does not say that it is zero.
    return operator.matches("[<>]=?")
            && isDistance
            && !signs(bare(smaller.inside(1)), SUM).isEmpty()
        ? isolate(smaller.inside(1), ZERO)
        : Stream.empty();
  }

  /** The cell's value, if {@code side} equals what {@code inverse} makes of the other term. */
  private Stream<Expr> isolate(Span side, Span other, UnaryOperator<Expr> inverse) {
    return reads(other) || other.size() == 0
        ? Stream.empty()
        : isolate(side, inverse.apply(term.apply(other.text())));
  }

  private Stream<Expr> isolate(Span given, Expr value) {
    Span side = bare(given);
    if (side.size() > 0 && side.nameEnd(0) == side.size() - 1) {
      return reads(side) ? Stream.of(value) : Stream.empty();
    }
    for (String kind : List.of(SUM, PRODUCT)) {
      List<Integer> found = signs(side, kind);
      if (!found.isEmpty()) {
        return undo(side, Util.last(found), value);
      }
    }
    return side.word(0).equals("-") ? isolate(side.after(0), Op.NEGATE.of(value)) : Stream.empty();
  }

  /** The positions of such signs between two terms. */
  private static List<Integer> signs(Span all, String kind) {
    return outermost(
        all, i -> i > 0 && all.word(i).matches(kind) && !all.word(i - 1).matches("[-+*/]"));
  }

  private Stream<Expr> undo(Span side, int at, Expr value) {
    Span left = side.range(0, at);
    boolean isLeft = reads(left);
    // A date less a date is a number, to which no date can be added back.
    boolean isZero = value.equals(ZERO);
    UnaryOperator<Expr> inverse =
        other ->
            switch (side.word(at)) {
              case "+" -> value.minus(other);
              case "-" -> isZero ? other : isLeft ? value.plus(other) : other.minus(value);
              case "*" -> quotient(value, other);
              default -> isLeft ? value.times(other) : quotient(other, value);
            };
    return isLeft ? isolate(left, side.after(at), inverse) : isolate(side.after(at), left, inverse);
  }

  private static Expr quotient(Expr dividend, Expr divisor) {
    return dividend.asDouble().dividedBy(Op.NULL_IF.of(divisor.asDouble(), ZERO));
  }

  /** Inside a sub-query, the cell's name is most likely another table's column. */
  private boolean reads(Span part) {
    int at = 0;
    while (at < part.size()) {
      boolean isQuery = part.word(at).equals("(") && part.word(at + 1).matches("select|with");
      int last = isQuery ? part.closer(at) : part.nameEnd(at);
      List<String> name =
          part.range(at, Math.min(last + 1, part.size())).tokens().stream()
              .filter(Token::isName)
              .map(Token::name)
              .toList();
      if (!isQuery && !name.isEmpty() && !part.word(last + 1).equals("(") && isCell.test(name)) {
        return true;
      }
      at = last + 1;
    }
    return false;
  }

  /** The positions outside any brackets and any CASE that meet a test. */
  private static List<Integer> outermost(Span all, IntPredicate test) {
    List<Integer> found = new ArrayList<>();
    int cases = 0;
    for (int at = 0; at < all.size(); at = all.closer(at) + 1) {
      cases +=
          all.keyword(at).equals("case") ? 1 : cases > 0 && all.keyword(at).equals("end") ? -1 : 0;
      if (cases == 0 && test.test(at)) {
        found.add(at);
      }
    }
    return found;
  }

  private static Span bare(Span all) {
    boolean isEnclosed = all.word(0).equals("(") && all.closer(0) == all.size() - 1;
    return isEnclosed && !all.word(1).matches("select|with") ? bare(all.inside(0)) : all;
  }
}
