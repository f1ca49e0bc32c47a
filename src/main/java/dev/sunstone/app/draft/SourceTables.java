package dev.sunstone.app.draft;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.sunstone.analysis.Inspection;
import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.Constraints;
import dev.sunstone.catalog.Table;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Product;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Sql;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/** Drafts a product from a source alone: its catalogue, and a profile of its data. */
final class SourceTables {
  private static final int MOST_TABLES = 100;

  private final Source source;
  private final Draft draft;
  private final Map<Table, Profile> profiles = new LinkedHashMap<>();

  private SourceTables(Source source, Draft draft) {
    this.source = source;
    this.draft = draft;
  }

  static Draft draft(Origin origin, String name, List<Text> only) {
    Draft draft = origin.draft(name);
    draft.note(
        "The checks are guesses from today's data. Keep those that should hold, and put your own"
            + " queries under `outputs`.");
    try (Inspection inspection = origin.open(origin.read(draft))) {
      new SourceTables(inspection.source(), draft).add(only);
    }
    dropUnfelt(origin, draft);
    return draft;
  }

  /**
   * A check on cells that no port reads changes no number. A `reference` may, once it blames the
   * parent.
   */
  private static void dropUnfelt(Origin origin, Draft draft) {
    Product product = origin.read(draft);
    Set<List<String>> read = new HashSet<>();
    try (Inspection inspection = origin.open(product)) {
      Catalog catalog = inspection.source().catalog();
      product.ports().stream()
          .flatMap(inspection::columnsRead)
          .forEach(
              column ->
                  read.add(
                      List.of(
                          String.join(".", Origin.nameOf(column.table().table(), catalog)),
                          column.name())));
    } catch (Problem unplanned) {
      // With no plan nothing is known to be unread, and trying the checks out shows any fault.
      unplanned.rethrowIfOutage();
      return;
    }
    draft.inputs.forEach(
        (table, input) -> {
          Predicate<DraftCheck> isUnfelt =
              check ->
                  !check.columns().isEmpty()
                      && !check.fields().containsKey("to")
                      && check.columns().stream()
                          .noneMatch(column -> read.contains(List.of(table, column)));
          input.doubtful.removeIf(isUnfelt);
          for (DraftCheck check : input.checks.stream().filter(isUnfelt).toList()) {
            input.checks.remove(check);
            draft.leaveOut(table + " " + check.yaml(), "no port reads that column");
          }
        });
  }

  private void add(List<Text> only) {
    List<Table> chosen =
        only.isEmpty()
            ? List.copyOf(source.catalog().tables())
            : only.stream().map(source.catalog()::table).distinct().toList();
    List<Table> views = only.isEmpty() ? chosen.stream().filter(Table::isView).toList() : List.of();
    if (chosen.isEmpty() || chosen.size() - views.size() > MOST_TABLES) {
      throw Problem.option(
          "--source",
          chosen.isEmpty()
              ? "the source has no table that this login can see. Check the URL and the login."
              : "the source has over "
                  + MOST_TABLES
                  + " tables, and each would be read whole. Name those that matter with --only.");
    }
    source.copy(table -> Util.range(table.columns().size()));
    chosen.stream()
        .filter(table -> !views.contains(table))
        .forEach(table -> attempt(table, () -> profile(table)));
    profiles.keySet().forEach(this::addReferences);
    views.forEach(view -> attempt(view, () -> show(view)));
    if (draft.ports.isEmpty()) {
      profiles.keySet().forEach(table -> draft.show(Origin.nameOf(table, source.catalog())));
    }
  }

  /**
   * One file that is ambiguous, or one table that the login may not read, leaves the others of use.
   */
  private void attempt(Table table, Runnable work) {
    try {
      work.run();
    } catch (Problem problem) {
      if (!problem.getMessage().contains("lacks a privilege")) {
        problem.rethrowIfOfSource();
      }
      draft.inputs.remove(name(table));
      draft.leaveOut(
          (table.isView() ? "view " : "table ") + name(table),
          StringUtils.removeStart(problem.getMessage(), "table " + table + ": "));
    }
  }

  private void show(Table view) {
    String sql = Draft.allOf(List.of(view.schema(), view.name()));
    source.describe(new Text(sql, Place.option("view " + view)), source.reach(sql));
    draft.show(Origin.nameOf(view, source.catalog()));
  }

  private void profile(Table table) {
    Profile profile = new Profile(source, table);
    DraftInput input = draft.input(name(table));
    input.key.addAll(table.primaryKey());
    new Suggestions(profile, input).add();
    profiles.put(table, profile);
  }

  private void addReferences(Table table) {
    DraftInput input = draft.input(name(table));
    for (Constraints.ForeignKey key : table.constraints().foreignKeys()) {
      Origin.find(source.catalog(), key.table().get(0), key.table().get(1))
          .ifPresent(target -> input.add(reference(key, target)));
    }
    if (table.constraints().foreignKeys().isEmpty()) {
      profiles.keySet().stream()
          .filter(target -> !target.equals(table))
          .forEach(target -> guessReference(table, target));
    }
  }

  private DraftCheck reference(Constraints.ForeignKey key, Table target) {
    // SQLite lets a foreign key leave out the primary key, and its driver then repeats the first
    // column.
    long named = key.to().stream().filter(Predicate.not(Strings::isNullOrEmpty)).distinct().count();
    List<String> to = named < key.columns().size() ? target.primaryKey() : key.to();
    return DraftCheck.reference(
        "a foreign key", key.columns(), Sql.map(to, column -> name(target) + "." + column));
  }

  /**
   * A column is taken for a foreign key if it is named after a table or its key, and its values
   * mostly occur there.
   */
  private void guessReference(Table table, Table target) {
    Profile from = requireNonNull(profiles.get(table));
    Profile to = requireNonNull(profiles.get(target));
    List<String> key = draft.input(name(target)).key;
    for (int column : Util.range(key.size() == 1 ? from.width() : 0)) {
      int keyColumn = target.column(new Text(key.get(0), Place.option("source")));
      if (from.type(column).family() == to.type(keyColumn).family()
          && pointsAt(from.name(column), target.toString(), key.get(0))
          && !isOwnKey(table, from.name(column), target)) {
        long orphans = from.orphans(column, to, keyColumn);
        if (4 * orphans <= from.rowCount() && from.rowCount() > 0) {
          String evidence = from.share(orphans, "lack a match");
          List<String> parent = List.of(name(target) + "." + key.get(0));
          DraftCheck check = DraftCheck.reference(evidence, List.of(from.name(column)), parent);
          draft.input(name(table)).suggest(check, from.isRare(orphans));
        }
      }
    }
  }

  /**
   * As {@code billing_customer_id} points at {@code customers}, and {@code PULocationID} at {@code
   * LocationID}.
   */
  private static boolean pointsAt(String column, String table, String key) {
    String suffix = "_?(id|key|code|no)$";
    String own = column.toLowerCase(Locale.ROOT);
    String stem = own.replaceFirst(suffix, "");
    String keyStem =
        key.toLowerCase(Locale.ROOT).replaceFirst(suffix, "").replaceFirst("^[a-z]{1,2}_", "");
    String stems = Pattern.quote(stem) + "|" + Pattern.quote(stem.replaceFirst(".*_", ""));
    return stem.length() > 1
        && stem.length() < own.length()
        && ((keyStem.length() > 2 && stem.endsWith(keyStem))
            || table.toLowerCase(Locale.ROOT).matches("(.*_)?(" + stems + ")(e?s)?"));
  }

  private String name(Table table) {
    return String.join(".", Origin.nameOf(table, source.catalog()));
  }

  /**
   * Two tables with the same key each look like the other's parent. The one that is named after it
   * is.
   */
  private boolean isOwnKey(Table table, String column, Table target) {
    return draft.input(name(table)).key.equals(List.of(column))
        && !pointsAt(column, target.toString(), "");
  }
}
