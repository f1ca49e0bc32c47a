package dev.sunstone.check;

import com.google.common.base.Suppliers;
import dev.sunstone.connector.Summary;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table that have a flag, stored by one pass over it. Counts and draws start here.
 */
final class FlaggedRows {
  private final LabelledTable table;
  private final Set<Integer> columns = new TreeSet<>();
  private final Supplier<Tally> tally = Suppliers.memoize(this::count);
  private @Nullable String stored;

  /**
   * The table's rows and extra rows, the flagged cells of each column, and each check's count.
   *
   * @param keyTellsApart whether each flagged row has a key of its own, with no NULL in it
   */
  record Tally(
      long rows,
      long extra,
      Map<Integer, Long> cells,
      List<CheckCount> checks,
      boolean keyTellsApart) {}

  FlaggedRows(LabelledTable table) {
    this.table = table;
  }

  Tally tally() {
    return tally.get();
  }

  /** Implied checks come last, so the others' counts are at their own positions. */
  List<CheckCount> counts() {
    List<CheckCount> counts = new ArrayList<>(tally().checks());
    table.gaps().forEach((at, gap) -> counts.set(at, counts.get(at).of(gap)));
    return counts;
  }

  void expect(Collection<Integer> wanted) {
    boolean grown = columns.addAll(wanted);
    if (!table.engine().keepsRows()) {
      grown |= columns.addAll(table.key());
    }
    for (int column : wanted) {
      grown |= columns.addAll(table.prior().declaredColumns(column));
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
    tally();
    if (stored == null) {
      stored = store();
    }
    return stored;
  }

  /**
   * Repairs need flagged rows told apart only from each other, which spares a pass over the key.
   */
  private String store() {
    return store(tally().keyTellsApart() ? keyId() : table.identity().hashAndOrdinal("'flagged'"));
  }

  private String keyId() {
    return "CASE WHEN %s THEN %s END"
        .formatted(
            Sql.and(Sql.map(table.key(), c -> Sql.column(c) + " IS NOT NULL")), table.keyHash());
  }

  private String store(String identity) {
    List<String> failed =
        IntStream.range(0, table.checks().size()).mapToObj(LabelSql::failed).toList();
    List<String> items =
        new ArrayList<>(List.of(identity + " AS " + LabelledTable.ID, LabelledTable.EXTRA));
    items.addAll(Sql.map(columns, Sql::column));
    items.addAll(Sql.map(checkedColumns(), table::flag));
    items.addAll(failed);
    checkedColumns().forEach(column -> table.strayText(column).ifPresent(items::add));
    return table
        .engine()
        .store(
            "SELECT "
                + Sql.list(items)
                + " FROM "
                + table.rows()
                + " WHERE "
                + table.failsAnyCheck());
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
    looks.add("TRUE");
    boolean mayRepeat = !table.key().isEmpty() && !table.keyIsPrimary();

    String id = table.engine().keepsRows() ? LabelledTable.ID : keyId();
    List<String> repeats =
        List.of(
            mayRepeat
                ? "count(*) FILTER (WHERE %1$s) - count(DISTINCT %2$s) FILTER (WHERE %1$s)"
                    .formatted(table.failsAnyCheck(), id)
                : "0");
    List<Long> numbers;
    if (table.engine().keepsRows()) {
      columns.addAll(table.prior().earlyPredictors(columns));
      stored =
          store(table.key().isEmpty() ? table.identity().hashAndOrdinal("'flagged'") : keyId());
      numbers =
          count(
              new Summary(Sql.concat(repeats, tallies(marks)), stored),
              new Summary(
                  tallies(looks),
                  looks.stream().allMatch("TRUE"::equals) ? table.unlabelledRows() : table.rows()));
    } else {
      numbers =
          count(new Summary(Sql.concat(repeats, tallies(Sql.concat(marks, looks))), table.rows()));
    }
    boolean keyRepeats = numbers.get(0) > 0;
    if (keyRepeats) {
      stored = null;
    }
    numbers = Util.skip(numbers);
    List<Long> flagged = numbers.subList(0, marks.size());
    List<Long> looked = numbers.subList(marks.size(), numbers.size());
    Map<Integer, Long> cells = new HashMap<>();
    checked.forEach(column -> cells.put(column, flagged.get(checks.size() + cells.size())));
    List<CheckCount> counts =
        IntStream.range(0, checks.size())
            .filter(i -> checks.get(i).kind() != BoundCheck.Kind.IMPLIED || flagged.get(i) > 0)
            .mapToObj(
                i ->
                    new CheckCount(
                        checks.get(i).name(),
                        flagged.get(i),
                        looked.get(i),
                        table.upstream(),
                        null,
                        null))
            .toList();
    return new Tally(
        looked.get(checks.size()),
        flagged.get(flagged.size() - 1),
        cells,
        counts,
        !table.key().isEmpty() && !keyRepeats);
  }

  private static List<String> tallies(List<String> conditions) {
    return Sql.map(
        conditions,
        each -> each.equals("TRUE") ? "count(*)" : "count(CASE WHEN " + each + " THEN 1 END)");
  }

  private List<Long> count(Summary... summaries) {
    return table.engine().summarise(List.of(summaries)).stream()
        .flatMapToDouble(rows -> Arrays.stream(rows.get(0)))
        .mapToObj(Math::round)
        .toList();
  }
}
