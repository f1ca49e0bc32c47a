package dev.sunstone.eval.repairs;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.review.TableReview;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * All that differs in the worlds of one reviewed table, where any cell may be wrong and any row
 * spurious.
 */
final class TableEdits {
  private final LabelledTable table;
  private final TableReview review;
  private final Engine engine;
  private final long seed;
  private final int worlds;
  private final Map<Integer, String> cells = new HashMap<>();
  private final Supplier<String> removals = Suppliers.memoize(this::drawRemovals);
  private final Map<Set<Integer>, String> copies = new LinkedHashMap<>();
  private final Map<List<Object>, EditedTable> variations = new HashMap<>();

  TableEdits(LabelledTable table, TableReview review, long seed, int worlds) {
    this.table = table;
    this.review = review;
    this.engine = table.engine();
    this.seed = seed;
    this.worlds = worlds;
  }

  boolean reach(int column) {
    return review.covers(column) || table.flaggedCells(column) > 0;
  }

  EditedTable in(List<Integer> columns, Batch batch) {
    return variations.computeIfAbsent(
        List.of(columns, batch),
        absent -> EditedTable.of(table, columns, edited(columns), batch, changes(columns, batch)));
  }

  /** As {@link EditedTable#changes}. */
  private String changes(List<Integer> columns, Batch batch) {
    List<String> flags = Sql.map(edited(columns), EditedTable::isEdited);
    String names =
        Sql.list(Sql.concat(Sql.concat(Sql.map(columns, Sql::column), flags), "id", "is_gone"));
    BiFunction<String, Integer, String> inBatch =
        (rows, offset) ->
            "SELECT %s, %s << CAST(world + %d AS INTEGER) AS bit FROM %s WHERE world BETWEEN %d AND %d AND %s"
                .formatted(
                    names,
                    Masks.only(0),
                    offset - batch.skipped(),
                    rows,
                    batch.skipped() + 1,
                    batch.skipped() + batch.count(),
                    Sql.or(Sql.concat(flags, "is_gone")));
    if (batch.apart().isEmpty()) {
      return engine.view(inBatch.apply(allCopies(columns), 0));
    }
    List<String> parts =
        batch.apart().stream()
            .filter(check -> check.gap().isEmpty() && check.reaches(table, columns))
            .map(
                check ->
                    inBatch.apply(Sql.derived(copiesUnder(check, columns)), batch.offset(check)))
            .toList();
    return engine.store(
        parts.isEmpty()
            ? inBatch.apply(allCopies(columns), 0) + " AND FALSE"
            : Sql.unionAll(parts));
  }

  /** Where the engine can keep them, one table serves every port. */
  private String allCopies(List<Integer> columns) {
    Set<Integer> wanted = new TreeSet<>(columns);
    if (engine.keepsRows()) {
      Optional<Set<Integer>> known =
          copies.keySet().stream().filter(held -> held.containsAll(columns)).findFirst();
      if (known.isPresent()) {
        return requireNonNull(copies.get(known.get()));
      }
      wanted.addAll(table.expectedColumns());
    }
    List<Integer> all = List.copyOf(wanted);
    return copies.computeIfAbsent(
        wanted, absent -> engine.store(copies(all, edited(all), true, "TRUE")));
  }

  /**
   * Only what one check flags is edited, or for the errors that no check finds, what none flags.
   */
  private String copiesUnder(TableCheck check, List<Integer> columns) {
    String unflagged =
        "NOT "
            + (check.flagsRows()
                ? LabelledTable.EXTRA
                : Sql.or(Sql.map(check.columns(), table::flag)));
    return copies(
        columns,
        edited(columns).stream().filter(check.columns()::contains).toList(),
        check.flagsRows(),
        check.isUnfound() ? unflagged : check.failed());
  }

  /**
   * Each row that meets a condition, in each world that edits one of some columns or {@code
   * removes} it.
   */
  private String copies(
      List<Integer> columns, List<Integer> edited, boolean removes, String condition) {
    Map<String, String> edits = new LinkedHashMap<>();
    draw(edited);
    edited.forEach(column -> edits.put("e" + column, cells.get(column)));
    if (removes) {
      edits.put("gone", removals.get());
    }
    List<String> items =
        new ArrayList<>(
            List.of(
                "r.id", "w.world", (removes ? "gone.id IS NOT NULL" : "FALSE") + " AS is_gone"));
    for (int column : columns) {
      boolean isEdited = edited.contains(column);
      items.add(
          (isEdited ? "CASE WHEN e%1$d.id IS NULL THEN r.%2$s ELSE e%1$d.v END AS %2$s" : "r.%2$s")
              .formatted(column, Sql.column(column)));
      items.add(
          (isEdited ? "e" + column + ".id IS NOT NULL" : "FALSE")
              + " AS "
              + EditedTable.isEdited(column));
    }
    return "SELECT %s FROM (SELECT DISTINCT id, world FROM (%s) AS edits) AS w JOIN (SELECT * FROM %s WHERE %s) AS r ON r.id = w.id%s"
        .formatted(
            Sql.list(items),
            Sql.unionAll(Sql.map(edits.values(), each -> "SELECT id, world FROM " + each)),
            table.rowsAsDrawn(columns),
            condition,
            edits.entrySet().stream()
                .map(
                    each ->
                        " LEFT JOIN %s AS %s ON %2$s.id = w.id AND %2$s.world = w.world"
                            .formatted(each.getValue(), each.getKey()))
                .collect(joining()));
  }

  private List<Integer> edited(List<Integer> columns) {
    return columns.stream().filter(this::reach).toList();
  }

  /**
   * Each step starts for all columns before one is waited for, so that the scans overlap the small
   * statements.
   */
  private void draw(List<Integer> columns) {
    List<Integer> wanted = columns.stream().filter(column -> !cells.containsKey(column)).toList();
    Map<Integer, Supplier<String>> selects =
        Maps.toMap(wanted, column -> new CellEdits(table, column, seed, worlds).start(review));
    Maps.toMap(wanted, column -> engine.storeAhead(requireNonNull(selects.get(column)).get()))
        .forEach((column, stored) -> cells.put(column, stored.get()));
  }

  private String drawRemovals() {
    return engine.store(review.rows().removals(review.arcsOfRows(seed, worlds), worlds, seed));
  }
}
