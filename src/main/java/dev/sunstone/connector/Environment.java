package dev.sunstone.connector;

import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expands {@code ${NAME}} in connection fields. */
public final class Environment {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

  private Environment() {}

  public static Text expand(Text text) {
    Matcher variables = VARIABLE.matcher(text.value());
    return text.withValue(variables.replaceAll(found -> valueOf(found.group(1), text.place())));
  }

  private static String valueOf(String name, Place place) {
    String value = System.getenv(name);
    if (value == null) {
      throw Problem.input(place, "the environment variable " + name + " is not set. Export it.");
    }
    return Matcher.quoteReplacement(value);
  }
}
