package dev.sunstone.source;

import com.google.common.collect.Iterables;
import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import dev.sunstone.catalog.DatabaseTable;
import dev.sunstone.catalog.Table;
import dev.sunstone.frontend.text.Name;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.problem.Doubt;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Input;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/** Finds the tables whose rows show under another name, which their flags do not reach. */
public record CutOffFlags(Source source) {
  /**
   * One such table.
   *
   * @param reads whether a column of that name may show, or decide what does
   */
  public record CutOff(Table from, Predicate<String> reads, Doubt doubt) {}

  /** Takes a table or a view that is read as it is stored. */
  public List<CutOff> into(Table read) {
    boolean isInput = source.inputs().containsKey(read);
    Optional<String> origin = read.origin();
    if (origin.isPresent()) {
      Set<String> names = TableNames.candidates(origin.get());
      boolean readsAll =
          SqlText.hasStar(origin.get())
              || names.contains("natural")
              || names.contains("columns")
              || !Collections.disjoint(names, source.macros().keySet());
      String advice = isInput ? "Keep the checks on one of the two." : "Select from its tables.";
      Predicate<String> reads =
          column -> readsAll || names.contains(column.toLowerCase(Locale.ROOT));
      String message = "%s %s, and so hides any damage in %s. %s";
      return tablesIn(origin.get(), read.home())
          .flatMap(below -> Stream.concat(Stream.of(below), aliasesOf(below).stream()))
          .filter(below -> !below.equals(read))
          .map(
              below ->
                  cutOff(
                      below, reads, message.formatted(read, whyNotExpanded(read), below, advice)))
          .toList();
    }
    String message =
        "the definition of view %s cannot be read, so it may hide any damage in %s. Let the login"
            + " read it, or list the view under `inputs`.";
    return source.inputs().keySet().stream()
        .filter(input -> read.isView() && !isInput && input.upstream().equals(read.upstream()))
        .map(input -> cutOff(input, any -> true, message.formatted(read, input)))
        .toList();
  }

  private static CutOff cutOff(Table from, Predicate<String> reads, String message) {
    return new CutOff(from, reads, new Doubt("view-not-expanded", message));
  }

  /**
   * The inputs that have the cells of a table with no checks: a partition or its parent, the same
   * table in another product, and a view of it.
   */
  public List<Table> aliasesOf(Table table) {
    Input own = source.inputs().get(table);
    return own != null && !own.checks().isEmpty()
        ? List.of()
        : source.inputs().keySet().stream().filter(input -> isAlias(input, table)).toList();
  }

  private boolean isAlias(Table input, Table table) {
    return !input.equals(table)
        && (table.sharesRowsWith(input)
            || table.dataset().uri().equals(input.dataset().uri())
            || input.origin().stream()
                .flatMap(sql -> tablesIn(sql, input.home()))
                .anyMatch(table::equals));
  }

  /** Warns of a view whose rows may be others than those that the checks on its tables see. */
  void warnIfHidden(Table view) {
    Optional<String> why = view.otherRows();
    if (why.isPresent() || view.origin().isEmpty()) {
      source.origins.warnings.add(
          "view-not-expanded",
          "View %s %s, so the checks on its tables may not cover its rows. Select from those tables, or put checks on the view."
              .formatted(view, why.orElse("has a definition that cannot be read")));
    }
  }

  /** An input has the rows of its heirs, so ONLY would be ignored. */
  void refuseOnly(Text query) {
    for (String sql : Definitions.under(source, query.value())) {
      for (Table read : source.catalog().mentionedIn(sql)) {
        if (source.inputs().containsKey(read)
            && read instanceof DatabaseTable parent
            && parent.hasHeirs()
            && TableNames.in(sql).stream()
                .filter(Name::followsOnly)
                .anyMatch(name -> Util.last(name.parts()).equalsIgnoreCase(read.toString()))) {
          throw Problem.input(
              query.place(),
              "input %s has the rows of the tables that inherit from it, so ONLY cannot be applied. Check and read a view that says ONLY."
                  .formatted(read));
        }
      }
    }
  }

  private String whyNotExpanded(Table read) {
    if (!read.isView()) {
      return "is a view or a partition that was staged as a table";
    }
    return source.inputs().containsKey(read)
        ? "is a view under `inputs`, where it counts as a table"
        : read.otherRows()
            .map(why -> "is a view that " + why)
            .orElse(
                read.definition().isEmpty()
                    ? "is a materialised view"
                    : "is a view whose definition cannot be run here");
  }

  /** Those that the SQL selects from, and those that its functions may. */
  private Stream<Table> tablesIn(String sql, String schema) {
    Map<String, String> bodies = source.macros();
    SuccessorsFunction<String> calls =
        text -> SqlText.called(text).flatMap(name -> Stream.ofNullable(bodies.get(name))).toList();
    Set<Table> read = new LinkedHashSet<>(source.catalog().readBy(sql, schema));
    Iterables.skip(Traverser.forGraph(calls).breadthFirst(sql), 1)
        .forEach(body -> read.addAll(source.catalog().mentionedIn(body)));
    return read.stream();
  }
}
