package dev.sunstone.label;

import com.google.common.base.Suppliers;
import dev.sunstone.source.Dialect;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table that have a flag, stored by one pass over it. Counts and draws start here.
 */
final class FlaggedRows {
  private final LabelledTable table;
  private final Set<Integer> columns = new TreeSet<>();
  private final Supplier<Tally> tally = Suppliers.memoize(this::count);
  private @Nullable String stored;

  /** The table's rows and extra rows, the flagged cells of each column, and each check's count. */
  record Tally(long rows, long extra, Map<Integer, Long> cells, List<CheckCount> checks) {}

  FlaggedRows(LabelledTable table) {
    this.table = table;
  }

  Tally tally() {
    return tally.get();
  }

  void expect(Collection<Integer> wanted) {
    boolean grown = columns.addAll(wanted);
    for (int column : wanted) {
      grown |= columns.addAll(table.given(column));
    }
    if (grown) {
      stored = null;
    }
  }

  Set<Integer> expected() {
    return columns;
  }

  String with(Collection<Integer> wanted) {
    expect(wanted);
    if (stored == null) {
      stored = store();
    }
    return stored;
  }

  /** Draws need flagged rows told apart only from each other, which spares a pass over the key. */
  private String store() {
    if (!table.key().isEmpty()) {
      String byKey = store(Dialect.hash(Sql.map(table.key(), Sql::column)));
      if (table
          .engine()
          .exists(
              "SELECT 1 FROM "
                  + byKey
                  + " HAVING count(DISTINCT "
                  + LabelledTable.ID
                  + ") = count(*)")) {
        return byKey;
      }
      table.engine().drop(byKey);
    }
    return store(table.hashAndOrdinal("'flagged'"));
  }

  private String store(String identity) {
    List<String> failed =
        IntStream.range(0, table.checks().size()).mapToObj(LabelSql::failed).toList();
    List<String> items =
        new ArrayList<>(List.of(identity + " AS " + LabelledTable.ID, LabelledTable.EXTRA));
    items.addAll(Sql.map(columns, Sql::column));
    items.addAll(Sql.map(checkedColumns(), table::flag));
    items.addAll(failed);
    return table
        .engine()
        .store("SELECT " + Sql.list(items) + " FROM " + table.rows() + " WHERE " + Sql.or(failed));
  }

  private List<Integer> checkedColumns() {
    return IntStream.range(0, table.columns().size()).filter(table::isChecked).boxed().toList();
  }

  private Tally count() {
    List<BoundCheck> checks = table.checks();
    List<Integer> checked = checkedColumns();
    List<String> marks = new ArrayList<>();
    List<String> looks = new ArrayList<>();
    for (int i = 0; i < checks.size(); i++) {
      marks.add(LabelSql.failed(i));
      looks.add(
          checks.get(i).kind() == BoundCheck.Kind.DEPENDENCY
                  || checks.get(i).looksAt().equals("TRUE")
              ? "TRUE"
              : LabelSql.lookedAt(i));
    }
    marks.addAll(Sql.concat(Sql.map(checked, table::flag), LabelledTable.EXTRA));
    List<Long> flagged = countTrue(marks, with(List.of()));
    List<Long> looked =
        countTrue(
            Sql.concat(looks, "TRUE"),
            looks.stream().allMatch("TRUE"::equals) ? table.unlabelledRows() : table.rows());
    Map<Integer, Long> cells = new HashMap<>();
    checked.forEach(column -> cells.put(column, flagged.get(checks.size() + cells.size())));
    List<CheckCount> counts =
        IntStream.range(0, checks.size())
            .filter(i -> checks.get(i).kind() != BoundCheck.Kind.IMPLIED || flagged.get(i) > 0)
            .mapToObj(i -> new CheckCount(checks.get(i).name(), flagged.get(i), looked.get(i)))
            .toList();
    return new Tally(looked.get(checks.size()), flagged.get(flagged.size() - 1), cells, counts);
  }

  private List<Long> countTrue(List<String> conditions, String from) {
    return table
        .engine()
        .one(
            "SELECT "
                + Sql.list(
                    conditions,
                    condition ->
                        condition.equals("TRUE")
                            ? "count(*)"
                            : "count(*) FILTER (WHERE " + condition + ")")
                + " FROM "
                + from,
            row -> {
              List<Long> counts = new ArrayList<>();
              while (counts.size() < conditions.size()) {
                counts.add(row.getLong(counts.size() + 1));
              }
              return counts;
            });
  }
}
