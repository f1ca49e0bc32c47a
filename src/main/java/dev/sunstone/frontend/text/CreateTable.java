package dev.sunstone.frontend.text;

import com.google.common.collect.Iterables;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** Reads a CREATE TABLE statement, for databases whose catalogue has nothing but its text. */
public final class CreateTable {
  private CreateTable() {}

  /** In a column's definition, only a generated one has AS before a parenthesis. */
  public static Map<String, String> generatedColumns(String create) {
    List<Token> tokens = Tokens.of(create);
    Map<String, String> found = new LinkedHashMap<>();
    int open = Iterables.indexOf(tokens, token -> token.is("("));
    int end = open < 0 ? 0 : Tokens.closer(tokens, open);
    int first = open + 1;
    for (int at = first; at < end; at = Tokens.closer(tokens, at) + 1) {
      if (tokens.get(at).is(",")) {
        first = at + 1;
      } else if (tokens.get(at).is("(") && tokens.get(at - 1).is("as")) {
        found.put(
            name(tokens.get(first)),
            SqlText.withStandardQuotes(
                create.substring(
                    tokens.get(at).start(), tokens.get(Tokens.closer(tokens, at)).end())));
      }
    }
    return found;
  }

  /** SQLite also takes a name in single quotes. */
  private static String name(Token token) {
    return token.isName() ? token.name() : StringUtils.unwrap(token.text(), "'");
  }
}
