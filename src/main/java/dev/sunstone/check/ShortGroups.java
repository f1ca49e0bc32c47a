package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;

/** A {@code missing} check: the rows by which each group falls short of its expected count. */
final class ShortGroups implements Gap {
  private static final Expr SEEN = col("seen");
  private static final Expr WANTED = col("wanted");

  private final TableCheck check;
  private final String number;
  private final Optional<ExpectedCounts> query;
  private final Supplier<Relation> compared = Suppliers.memoize(this::compare);
  private final Supplier<Totals> totals = Suppliers.memoize(this::add);

  /**
   * The rows that are absent, those over their group's count, and those of a group that has none.
   */
  private record Totals(long absent, long surplus, long unlisted) {}

  ShortGroups(Source source, TableCheck check, String expected) {
    this.check = check;
    this.number = expected;
    this.query =
        StringUtils.isNumeric(expected)
            ? Optional.empty()
            : Optional.of(
                new ExpectedCounts(
                    source,
                    check.table().table(),
                    check.subject(),
                    new Text(expected, check.place())));
  }

  @Override
  public TableCheck check() {
    return check;
  }

  @Override
  public LabelledTable table() {
    return check.table();
  }

  @Override
  public List<Integer> known() {
    return check.subject();
  }

  @Override
  public List<Integer> by() {
    return known();
  }

  @Override
  public Expr within() {
    return check.bound().looksAt().equals(TRUE) ? TRUE : LabelSql.lookedAt(check.index()).isTrue();
  }

  @Override
  public Relation groups() {
    return select(cols(by()), WANTED.minus(SEEN).as(N)).from(compared.get()).where(WANTED.gt(SEEN));
  }

  @Override
  public long count() {
    return totals.get().absent;
  }

  /** A number holds for the groups that have a row, and an empty table has none. */
  @Override
  public boolean isBlind() {
    return query.isEmpty() && !by().isEmpty() && !number.matches("0+") && table().rowCount() == 0;
  }

  @Override
  public void warn(Warnings warnings) {
    Totals found = totals.get();
    scopes().stream()
        .filter(
            scope ->
                query.isPresent()
                    && found.absent > 0
                    && scope.readsKnownCells()
                    && !scope.isDecided())
        .forEach(scope -> scope.warn(check, warnings));
    if (found.surplus > 0) {
      warnings.add(
          "surplus-rows",
          "Check %s finds more rows than it expects, by %d. They count as right. If they should not be there, add a `unique` or `spurious` check."
              .formatted(check.name(), found.surplus));
    }
    if (found.unlisted > 0) {
      warnings.add(
          "surplus-rows",
          "Check %s has no expected count for %d of its rows, so it cannot tell what their groups lack. List those groups, or leave them out with `where`."
              .formatted(check.name(), found.unlisted));
    }
  }

  /**
   * Each group's rows that are {@code seen} and {@code wanted}. A number holds for every group that
   * has a row.
   */
  private Relation compare() {
    Exprs by = cols(by());
    Expr fixed = query.isEmpty() ? lit(new BigDecimal(number)) : NULL;
    Relation seen =
        select(by, countIf(not(LabelledTable.EXTRA)).as(SEEN), fixed.asBigint().as(WANTED))
            .from(table().rows())
            .where(within())
            .groupBy(by);
    if (query.isEmpty()) {
      // A group whose rows are all extra should not exist, and so lacks nothing.
      return (by.isEmpty() ? seen : selectAll(seen).where(SEEN.gt(0))).kept();
    }
    Relation wanted =
        select(by, lit(0).as(SEEN), N.as(WANTED))
            .from(GapScope.within(scopes(), query.get().store()));
    return select(by, sum(SEEN).asBigint().as(SEEN), max(WANTED).as(WANTED))
        .from(unionAll(seen, wanted))
        .groupBy(by)
        .kept();
  }

  private List<GapScope> scopes() {
    return GapScope.of(table(), by(), Optional.of(check));
  }

  private Totals add() {
    Select differences =
        select(
            sum(when(WANTED.gt(SEEN), WANTED.minus(SEEN).asDouble())),
            sum(when(WANTED.lt(SEEN), SEEN.minus(WANTED))),
            sum(when(WANTED.isNull(), SEEN)));
    double[] sums = table().engine().summarise(differences.from(compared.get()));
    if (sums[0] > MOST_ROWS) {
      throw Problem.input(
          check.place(),
          String.format(
              Locale.ROOT,
              "%,.0f rows would be missing, and Sunstone draws at most %,d. Correct `expected`, or"
                  + " assess a part of the table with its `where`.",
              sums[0],
              MOST_ROWS));
    }
    return new Totals((long) sums[0], (long) sums[1], (long) sums[2]);
  }
}
