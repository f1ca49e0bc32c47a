package dev.sunstone.check;

import com.google.common.base.Suppliers;
import dev.sunstone.connector.Summary;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warnings;
import dev.sunstone.source.Source;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;

/** A {@code missing} check: the rows by which each group falls short of its expected count. */
final class ShortGroups implements Gap {
  private final TableCheck check;
  private final String number;
  private final Optional<ExpectedCounts> query;
  private final Supplier<String> compared = Suppliers.memoize(this::compare);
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
            : Optional.of(new ExpectedCounts(source, check, expected));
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
  public String within() {
    return table().checks().get(check.index()).looksAt().equals("TRUE")
        ? "TRUE"
        : LabelSql.lookedAt(check.index()) + " IS TRUE";
  }

  @Override
  public String groups() {
    return table()
        .engine()
        .view(
            "SELECT %s FROM %s WHERE wanted > seen"
                .formatted(
                    Sql.list(Sql.concat(Sql.map(by(), Sql::column), "wanted - seen AS n")),
                    compared.get()));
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
  private String compare() {
    List<String> by = Sql.map(by(), Sql::column);
    String none = ColumnType.BIGINT.cast("NULL");
    String seen =
        "SELECT %s FROM %s WHERE %s%s"
            .formatted(
                Sql.list(
                    Sql.concat(
                        by,
                        "count(CASE WHEN NOT " + LabelledTable.EXTRA + " THEN 1 END) AS seen",
                        (query.isEmpty() ? ColumnType.BIGINT.cast(number) : none) + " AS wanted")),
                table().rows(),
                within(),
                Sql.clause("GROUP BY", by));
    if (query.isEmpty()) {
      // A group whose rows are all extra should not exist, and so lacks nothing.
      return table()
          .engine()
          .store(by.isEmpty() ? seen : "SELECT * FROM " + Sql.derived(seen) + " WHERE seen > 0");
    }
    String wanted =
        "SELECT %s FROM %s"
            .formatted(
                Sql.list(Sql.concat(by, "0", "n")), GapScope.within(scopes(), query.get().store()));
    return table()
        .engine()
        .store(
            "SELECT %s FROM (%s) AS sides%s"
                .formatted(
                    Sql.list(
                        Sql.concat(
                            by,
                            ColumnType.BIGINT.cast("sum(seen)") + " AS seen",
                            "max(wanted) AS wanted")),
                    Sql.unionAll(List.of(seen, wanted)),
                    Sql.clause("GROUP BY", by)));
  }

  private List<GapScope> scopes() {
    return GapScope.of(table(), by(), Optional.of(check));
  }

  private Totals add() {
    double[] sums =
        table()
            .engine()
            .summarise(
                new Summary(
                    List.of(
                        "sum(CASE WHEN wanted > seen THEN "
                            + table().engine().dialect().real("wanted - seen")
                            + " END)",
                        "sum(CASE WHEN wanted < seen THEN seen - wanted END)",
                        "sum(CASE WHEN wanted IS NULL THEN seen END)"),
                    compared.get()));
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
