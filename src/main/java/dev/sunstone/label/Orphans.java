package dev.sunstone.label;

import dev.sunstone.problem.Problem;
import dev.sunstone.source.Source;
import dev.sunstone.source.Table;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Settles a {@code reference} check in the engine. The values that have no parent are stored, so
 * that each later scan looks among those few, and not in the parent, which a repair may replace.
 */
final class Orphans {
  private Orphans() {}

  /** The check as a test on its own row. */
  static BoundCheck settle(Source source, Table table, BoundCheck check) {
    List<String> cells =
        Sql.map(
            check.columns(), column -> Sql.name(table.name(), table.columns().get(column).name()));
    String orphans =
        Problem.at(
            check.place(),
            () ->
                source
                    .engine()
                    .store(
                        "SELECT DISTINCT %s FROM %s AS %s WHERE %s"
                            .formatted(
                                Sql.list(Sql.asColumns(cells)),
                                source.rows(table),
                                Sql.name(table.name()),
                                source.reachWhole(check.fails()))));
    List<String> matches =
        IntStream.range(0, cells.size())
            .mapToObj(i -> "sunstone_orphan." + Sql.column(i) + " = " + cells.get(i))
            .toList();
    String fails =
        source.engine().count(orphans) == 0
            ? "FALSE"
            : "EXISTS (SELECT 1 FROM " + orphans + " AS sunstone_orphan" + Sql.where(matches) + ")";
    return new BoundCheck(
        check.name(), BoundCheck.Kind.ROW, check.columns(), check.looksAt(), fails, check.place());
  }
}
