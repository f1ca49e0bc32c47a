package dev.sunstone.frontend.text;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** Reads a CREATE TABLE statement, for databases whose catalogue has nothing but its text. */
public final class CreateTable {
  private CreateTable() {}

  /** In a column's definition, only a generated one has AS before a parenthesis. */
  public static Map<String, String> generatedColumns(String create) {
    Span all = Span.of(create);
    Map<String, String> found = new LinkedHashMap<>();
    for (Span column : all.inside(all.find("\\(")).items()) {
      Span value = column.past("as");
      if (value.word(0).equals("(")) {
        found.put(
            name(column.tokens().get(0)),
            SqlText.withStandardQuotes(value.range(0, value.closer(0) + 1).text()));
      }
    }
    return found;
  }

  /** SQLite also takes a name in single quotes. */
  private static String name(Token token) {
    return token.isName() ? token.name() : StringUtils.unwrap(token.text(), "'");
  }
}
