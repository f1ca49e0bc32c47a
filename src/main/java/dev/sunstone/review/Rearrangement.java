package dev.sunstone.review;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/**
 * A correction that builds the true text from the words of the observed one, as {@code Smith, Ann}
 * becomes {@code Ann Smith}, or a date's parts change places. It is learned from reviewed pairs.
 *
 * @param words how many a text must have
 */
record Rearrangement(int words, List<Piece> pieces) {
  private static final String GAP = "[ /.,:;_()-]";
  private static final String WORD = "[^ /.,:;_()-]+";
  private static final Pattern WORDS = Pattern.compile(WORD);
  private static final Pattern PARTS = Pattern.compile(WORD + "|" + GAP + "+");
  private static final int MOST_WORDS = 5;
  private static final int MOST_READINGS = 500;
  private static final int MOST_LEARNED = 3;

  /** How a piece is made. */
  enum Form {
    WORD,
    WITHOUT_ZEROS,
    TWO_DIGITS,
    LITERAL
  }

  /** A word of the observed text in some form, or else a {@code literal}. */
  record Piece(Form form, int word, String literal) {
    String of(List<String> words) {
      return switch (form) {
        case WORD -> words.get(word);
        case WITHOUT_ZEROS -> StringUtils.stripStart(words.get(word), "0");
        case TWO_DIGITS -> StringUtils.leftPad(words.get(word), 2, '0');
        case LITERAL -> literal;
      };
    }

    Expr of(Expr text) {
      String pattern = "^%s*%s(%s)".formatted(GAP, ("(?:" + WORD + GAP + "+)").repeat(word), WORD);
      Expr own = Op.FIRST_GROUP.of(text, lit(pattern));
      return switch (form) {
        case WORD -> own;
        case WITHOUT_ZEROS -> Op.WITHOUT_LEADING_ZEROS.of(own);
        case TWO_DIGITS -> Op.CONCAT.of(when(Op.LENGTH.of(own).eq(1), lit("0"), lit("")), own);
        case LITERAL -> lit(literal);
      };
    }
  }

  /** Those that each account for at least two of the corrections, from observed to true text. */
  static List<Rearrangement> learn(Map<String, String> corrections) {
    SetMultimap<Rearrangement, String> explained = LinkedHashMultimap.create();
    corrections.forEach(
        (observed, truth) ->
            readings(observed, truth).forEach(reading -> explained.put(reading, observed)));
    List<Rearrangement> learned = new ArrayList<>();
    Set<String> done = new HashSet<>();
    ToIntFunction<Rearrangement> gain = each -> Sets.difference(explained.get(each), done).size();
    while (learned.size() < MOST_LEARNED) {
      Optional<Rearrangement> best =
          explained.keySet().stream()
              .max(Comparator.comparingInt(gain))
              .filter(each -> gain.applyAsInt(each) > 1);
      if (best.isEmpty()) {
        break;
      }
      learned.add(best.get());
      done.addAll(explained.get(best.get()));
    }
    return learned;
  }

  /** The rearranged text, or NULL if it has another number of words. */
  Expr of(Expr text) {
    return when(
        text.matches(GAP + "*" + (WORD + GAP + "+").repeat(words - 1) + WORD + GAP + "*"),
        Op.CONCAT.of(each(pieces, piece -> piece.of(text))));
  }

  private static List<Rearrangement> readings(String observed, String truth) {
    List<String> words = WORDS.matcher(observed).results().map(MatchResult::group).toList();
    List<String> parts = PARTS.matcher(truth).results().map(MatchResult::group).toList();
    if (words.isEmpty() || words.size() > MOST_WORDS || parts.size() > 2 * MOST_WORDS) {
      return List.of();
    }
    List<List<Piece>> choices = parts.stream().map(part -> pieces(words, part)).toList();
    return choices.stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b) > 100 * MOST_READINGS
        ? List.of()
        : Lists.cartesianProduct(choices).stream()
            .filter(pieces -> pieces.stream().anyMatch(piece -> piece.form != Form.LITERAL))
            .limit(MOST_READINGS)
            .map(pieces -> new Rearrangement(words.size(), List.copyOf(pieces)))
            .toList();
  }

  private static List<Piece> pieces(List<String> words, String part) {
    List<Piece> fitting =
        (StringUtils.isNumeric(part)
                ? Stream.of(Form.WORD, Form.WITHOUT_ZEROS, Form.TWO_DIGITS)
                : Stream.of(Form.WORD))
            .flatMap(
                form -> Util.range(words.size()).stream().map(word -> new Piece(form, word, "")))
            .filter(piece -> piece.of(words).equals(part))
            .toList();
    return fitting.isEmpty() ? List.of(new Piece(Form.LITERAL, 0, part)) : fitting;
  }
}
