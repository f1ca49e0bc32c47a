package dev.sunstone.product;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.sunstone.dbt.DbtProject;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;
import org.apache.commons.lang3.StringUtils;

/**
 * Chooses ports by dbt's selectors. Words apart add up, and those joined by commas must all hold.
 *
 * @param base what {@code state:modified} compares with
 */
public record Selector(Product product, Optional<Product> base) {
  private static final Pattern TERM =
      Pattern.compile("(?:(\\d{0,6})(\\+))?(?:(\\w+):)?(.+?)(?:(\\+)(\\d{0,6}))?");

  /** Fails if one of its words matches no port. */
  public Set<Output> select(Text selector) {
    Set<Output> chosen = new HashSet<>();
    for (String word : Splitter.onPattern("\\s+").omitEmptyStrings().split(selector.value())) {
      chosen.addAll(
          Splitter.on(',')
              .splitToStream(word)
              .map(term -> term(selector.withValue(term)))
              .reduce(Sets::intersection)
              .orElseThrow());
    }
    return chosen;
  }

  private Set<Output> term(Text term) {
    Matcher parts = TERM.matcher(term.value());
    if (!parts.matches()) {
      throw Problem.input(term.place(), "a comma needs a selector on each side, and no space.");
    }
    String wanted = parts.group(4);
    String method = requireNonNullElse(parts.group(3), wanted.contains("/") ? "path" : "name");
    Set<Output> matched =
        method.equals("state") ? modified(term, wanted) : matching(term, method, wanted);
    SetMultimap<Output, Output> parents = parents();
    return Sets.union(
        parts.group(2) == null ? matched : reach(matched, parents, parts.group(1)),
        parts.group(5) == null
            ? matched
            : reach(matched, Multimaps.invertFrom(parents, HashMultimap.create()), parts.group(6)));
  }

  private Set<Output> matching(Text term, String method, String wanted) {
    Function<Output, List<String>> values =
        switch (method) {
          case "name" -> port -> List.of(port.name());
          case "tag" -> port -> node(term, port).map(DbtProject.Node::tags).orElse(List.of());
          case "path" ->
              port ->
                  node(term, port).stream()
                      .flatMap(own -> own.files().stream())
                      .flatMap(Selector::withFolders)
                      .toList();
          default ->
              throw Problem.input(
                  term.place(),
                  "`"
                      + method
                      + ":` is no selector here. Use a name, tag:, path: or state:modified.");
        };
    String glob = StringUtils.removeEnd(StringUtils.removeStart(wanted, "./"), "/");
    Predicate<String> matches =
        value -> FilenameUtils.wildcardMatch(value, glob, IOCase.INSENSITIVE);
    Set<Output> matched =
        product.ports().stream()
            .filter(port -> values.apply(port).stream().anyMatch(matches))
            .collect(Collectors.toSet());
    if (matched.isEmpty()) {
      List<String> known =
          product.ports().stream().flatMap(port -> values.apply(port).stream()).distinct().toList();
      throw Problem.input(
          term.place(),
          "no port has the %s `%s`. %s".formatted(method, wanted, Names.nearest(wanted, known)));
    }
    return matched;
  }

  /** A port is modified if it is new, or its SQL or its checks differ. */
  private Set<Output> modified(Text term, String wanted) {
    if (!wanted.equals("modified") || base.isEmpty()) {
      throw Problem.input(
          term.place(),
          "the only state is `state:modified`, and it needs the --base of `compare`.");
    }
    DeclaredChecks ours = DeclaredChecks.of(product);
    DeclaredChecks theirs = DeclaredChecks.of(base.get());
    Set<String> rechecked =
        Stream.of(ours.without(theirs), theirs.without(ours), ours.changedFrom(theirs))
            .flatMap(List::stream)
            .map(DeclaredChecks.Name::subject)
            .collect(Collectors.toSet());
    // A source is no port, so those that read it stand for it.
    return product.ports().stream()
        .filter(
            port ->
                rechecked.contains(port.name())
                    || TableNames.all(port.sql().value()).stream()
                        .anyMatch(
                            table ->
                                rechecked.contains(Util.last(table)) && portOf(table).isEmpty())
                    || base.get()
                        .portCalled(port.name())
                        .filter(own -> own.sql().value().equals(port.sql().value()))
                        .isEmpty())
        .collect(Collectors.toSet());
  }

  private Optional<DbtProject.Node> node(Text term, Output port) {
    if (product.dbt() == null) {
      throw Problem.input(
          term.place(),
          "tags and paths come from dbt, and this product has no `dbt`. Select by name.");
    }
    return product.dbt().holding(Product.PORTS, port.name());
  }

  private SetMultimap<Output, Output> parents() {
    SetMultimap<Output, Output> parents = HashMultimap.create();
    for (Output port : product.ports()) {
      TableNames.all(port.sql().value())
          .forEach(name -> portOf(name).ifPresent(parent -> parents.put(port, parent)));
    }
    return parents;
  }

  private Optional<Output> portOf(List<String> name) {
    return name.size() == 1 || name.get(0).equalsIgnoreCase(Product.PORTS)
        ? product.portCalled(Util.last(name))
        : Optional.empty();
  }

  private static Set<Output> reach(
      Set<Output> start, SetMultimap<Output, Output> next, String steps) {
    Set<Output> reached = new HashSet<>(start);
    int left = steps.isEmpty() ? Integer.MAX_VALUE : Integer.parseInt(steps);
    while (left > 0
        && reached.addAll(reached.stream().flatMap(port -> next.get(port).stream()).toList())) {
      left--;
    }
    return reached;
  }

  private static Stream<String> withFolders(String file) {
    return Stream.iterate(
        FilenameUtils.separatorsToUnix(file),
        path -> !path.isEmpty(),
        path -> path.substring(0, Math.max(0, path.lastIndexOf('/'))));
  }
}
