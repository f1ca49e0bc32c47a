package dev.sunstone.problem;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Matches names in any letter case, and suggests the nearest when none matches. */
public final class Names {
  private static final int MOST_LISTED = 12;
  private static final int MOST_NEAR = 5;

  private Names() {}

  /** The positions of the names that {@code wanted} may mean. An exact match wins. */
  public static List<Integer> matches(String wanted, List<String> names) {
    List<Integer> exact = positions(names, wanted::equals);
    return exact.isEmpty() ? positions(names, wanted::equalsIgnoreCase) : exact;
  }

  /**
   * The position of the one name that {@code wanted} means.
   *
   * @param lacks how the error starts, such as "table orders has no column"
   */
  public static int find(Text wanted, List<String> names, String lacks) {
    List<Integer> found = matches(wanted.value(), names);
    if (found.size() == 1) {
      return found.get(0);
    }
    if (found.isEmpty()) {
      throw Problem.input(
          wanted.place(), lacks + " `" + wanted + "`. " + suggestion(wanted.value(), names));
    }
    throw Problem.input(
        wanted.place(),
        "`%s` is ambiguous: it matches %s. Spell it exactly, or give one of them another name."
            .formatted(wanted, found.stream().map(names::get).collect(joining(" and "))));
  }

  /** As {@link #find}, for the one of some named things. */
  public static <T> T pick(Text wanted, List<T> all, Function<T, String> name, String lacks) {
    return all.get(find(wanted, all.stream().map(name).toList(), lacks));
  }

  /** A sentence that names the nearest of {@code names}, or lists them when none is near. */
  public static String suggestion(String wanted, Collection<String> names) {
    if (names.isEmpty()) {
      return "There are none to choose from.";
    }
    String nearest = Collections.min(names, Comparator.comparingInt(n -> distance(wanted, n)));
    if (distance(wanted, nearest) <= Math.max(2, Math.max(wanted.length(), nearest.length()) / 2)) {
      return "Did you mean `" + nearest + "`?";
    }
    return "Choose from: "
        + names.stream().distinct().limit(MOST_LISTED).collect(joining(", "))
        + (names.size() > MOST_LISTED ? ", ..." : ".");
  }

  /** A sentence with the few that are nearest, those that hold the wanted text first. */
  public static String nearest(String wanted, Collection<String> names) {
    String part = wanted.replace("*", "");
    return names.isEmpty()
        ? suggestion(wanted, names)
        : names.stream()
            .sorted(
                Comparator.<String, Boolean>comparing(
                        name -> !StringUtils.containsIgnoreCase(name, part))
                    .thenComparingInt(name -> distance(part, name)))
            .limit(MOST_NEAR)
            .collect(joining(", ", "The nearest are: ", "."));
  }

  private static int distance(String a, String b) {
    return LevenshteinDistance.getDefaultInstance()
        .apply(a.toLowerCase(Locale.ROOT), b.toLowerCase(Locale.ROOT));
  }

  private static List<Integer> positions(List<String> names, Predicate<String> test) {
    return IntStream.range(0, names.size()).filter(i -> test.test(names.get(i))).boxed().toList();
  }
}
