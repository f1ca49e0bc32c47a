package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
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
  private final Supplier<Tally> tally = Suppliers.memoize(this::takeTally);
  private final Supplier<Long> rowCount = Suppliers.memoize(this::countAll);
  private @Nullable Relation stored;

  /**
   * The table's rows and extra rows, the flagged cells of each column, and each check's count.
   *
   * @param tied the checks that leave it open which of some rows is right
   * @param keyTellsApart whether each flagged row has a key of its own, with no NULL in it
   */
  record Tally(
      long rows,
      long extra,
      Map<Integer, Long> cells,
      Set<Integer> tied,
      List<CheckCount> checks,
      boolean keyTellsApart) {}

  FlaggedRows(LabelledTable table) {
    this.table = table;
  }

  Tally tally() {
    return tally.get();
  }

  long rowCount() {
    return rowCount.get();
  }

  private long countAll() {
    return table.checks().isEmpty() ? table.engine().count(table.rows(List.of())) : tally().rows();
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

  /**
   * Repairs need flagged rows told apart only from each other, which spares a pass over the key.
   */
  Relation with(Collection<Integer> wanted) {
    expect(wanted);
    boolean keyTellsApart = tally().keyTellsApart();
    if (stored == null) {
      stored = store(keyTellsApart);
    }
    return stored;
  }

  private Expr keyId() {
    return when(and(cols(table.key()).map(Expr::isNotNull)), table.keyHash());
  }

  private Relation store(boolean isByKey) {
    List<Integer> checked = checkedColumns();
    return select(
            (isByKey ? keyId() : table.identity().hashAndOrdinal("flagged")).as(LabelledTable.ID),
            LabelledTable.EXTRA,
            cols(columns),
            each(checked, table::flag),
            LabelSql.outcomes(table.checks()),
            list(checked.stream().flatMap(column -> table.strayText(column).stream()).toList()))
        .from(table.rows())
        .where(table.isSuspect())
        .kept();
  }

  private List<Integer> checkedColumns() {
    return IntStream.range(0, table.columns().size()).filter(table::isChecked).boxed().toList();
  }

  private Tally takeTally() {
    List<BoundCheck> checks = table.checks();
    List<Integer> checked = checkedColumns();
    List<Integer> all = Util.range(checks.size());
    Exprs marks =
        each(all, LabelSql::failed)
            .plus(
                each(checked, table::flag),
                LabelSql.ties(checks).map(Expr::isNotNull),
                LabelledTable.EXTRA);
    List<Long> numbers = countRows(marks, each(all, this::looksAt).plus(TRUE));
    boolean keyRepeats = numbers.get(0) > 0;
    if (keyRepeats) {
      stored = null;
    }
    numbers = Util.skip(numbers);
    List<Long> flagged = numbers.subList(0, marks.size());
    List<Long> looked = numbers.subList(marks.size(), numbers.size());
    Map<Integer, Long> cells = new HashMap<>();
    checked.forEach(column -> cells.put(column, flagged.get(checks.size() + cells.size())));
    List<Integer> mayTie = LabelSql.positions(checks, BoundCheck::mayTie);
    Set<Integer> tied = new HashSet<>(mayTie);
    tied.removeIf(
        check -> flagged.get(checks.size() + checked.size() + mayTie.indexOf(check)) == 0);
    List<CheckCount> counts =
        all.stream()
            .filter(i -> checks.get(i).kind() != BoundCheck.Kind.IMPLIED || flagged.get(i) > 0)
            .map(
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
        tied,
        counts,
        !table.key().isEmpty() && !keyRepeats);
  }

  /**
   * How many flagged rows lack a key of their own, then how many rows meet each of the marks, which
   * only flagged rows can, and each of the looks.
   */
  private List<Long> countRows(Exprs marks, Exprs looks) {
    Exprs marked = marks.map(Dsl::countIf);
    Exprs looked = looks.map(Dsl::countIf);
    List<Select> summaries;
    // The flagged rows are few, so they are cheaper to count where they stay for the draws.
    if (table.engine().keepsRows()) {
      columns.addAll(table.prior().earlyPredictors(columns));
      stored = store(!table.key().isEmpty());
      Relation all = looks.stream().allMatch(TRUE::equals) ? table.unlabelledRows() : table.rows();
      summaries =
          List.of(select(repeats(LabelledTable.ID), marked).from(stored), select(looked).from(all));
    } else {
      summaries = List.of(select(repeats(keyId()), marked, looked).from(table.rows()));
    }
    return table.engine().summarise(summaries).stream()
        .flatMapToDouble(rows -> Arrays.stream(rows.get(0)))
        .mapToObj(Math::round)
        .toList();
  }

  private Expr repeats(Expr id) {
    Expr isFlagged = table.isSuspect();
    return table.key().isEmpty() || table.keyIsPrimary()
        ? lit(0)
        : count().filter(isFlagged).minus(countDistinct(id).filter(isFlagged));
  }

  /** A {@code dependency} is reported against all the rows. */
  private Expr looksAt(int index) {
    BoundCheck check = table.checks().get(index);
    return check.kind() == BoundCheck.Kind.DEPENDENCY || check.looksAt().equals(TRUE)
        ? TRUE
        : LabelSql.lookedAt(index);
  }
}
