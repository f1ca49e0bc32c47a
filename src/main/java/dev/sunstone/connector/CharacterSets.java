package dev.sunstone.connector;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sunstone.problem.Problem;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Lists the characters that one atom of a pattern matches. The embedded engine's RE2 is asked, so
 * that case folding and Unicode's classes are by its tables in every engine.
 */
final class CharacterSets {
  private static final Supplier<String> EVERY_CHARACTER =
      Suppliers.memoize(CharacterSets::everyCharacter);
  private static final Cache<String, List<Range>> KNOWN =
      CacheBuilder.newBuilder().maximumSize(1000).build();

  /** Code points, both included. */
  record Range(int first, int last) {}

  private CharacterSets() {}

  /** Takes the atom with its flags. */
  static List<Range> of(String atom) {
    return KNOWN.asMap().computeIfAbsent(atom, CharacterSets::ask);
  }

  static boolean isValid(String pattern) {
    try {
      runs("", pattern);
      return true;
    } catch (SQLException invalid) {
      return false;
    }
  }

  private static List<Range> ask(String atom) {
    try {
      return runs(EVERY_CHARACTER.get(), atom + "+");
    } catch (SQLException e) {
      throw Problem.source("a pattern could not be read: " + e.getMessage(), e);
    }
  }

  /** The first and last character of each match in a text. */
  private static List<Range> runs(String text, String pattern) throws SQLException {
    try (Connection connection = EmbeddedEngine.provider().connect();
        PreparedStatement statement =
            connection.prepareStatement(
                "SELECT unicode(run), unicode(right(run, 1)) FROM unnest(regexp_extract_all(?, ?))"
                    + " AS found(run)")) {
      statement.setString(1, text);
      statement.setString(2, pattern);
      return Engine.all(statement.executeQuery(), row -> new Range(row.getInt(1), row.getInt(2)));
    }
  }

  private static String everyCharacter() {
    int[] points =
        IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
            .filter(point -> Character.getType(point) != Character.SURROGATE)
            .toArray();
    return new String(points, 0, points.length);
  }
}
