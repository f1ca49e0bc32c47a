package dev.sunstone.connector;

import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expands {@code ${NAME}} in connection fields. */
public final class Environment {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

  private Environment() {}

  public static Text expand(Text text) {
    return text.withValue(
        VARIABLE
            .matcher(text.value())
            .replaceAll(
                match -> {
                  String value = System.getenv(match.group(1));
                  if (value == null) {
                    throw Problem.input(
                        text.place(),
                        "the environment variable " + match.group(1) + " is not set. Export it.");
                  }
                  return Matcher.quoteReplacement(value);
                }));
  }
}
