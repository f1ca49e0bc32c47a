package dev.sunstone.check;

import dev.sunstone.catalog.Table;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.Util;

/** The SQL of a {@code reference} check, in the form that suits each engine. */
final class Reference {
  private static final String PARENT = "sunstone_parent";

  private final Source source;
  private final Table table;
  private final Table parent;
  private final List<String> cells = new ArrayList<>();
  private final List<String> children = new ArrayList<>();
  private final List<String> parents = new ArrayList<>();
  private final List<Integer> positions = new ArrayList<>();

  Reference(Source source, Table table, List<Integer> columns, Check.Reference rule) {
    this.source = source;
    this.table = table;
    Set<Table> targets = new HashSet<>();
    for (Text to : rule.to()) {
      targets.add(match(table.columns().get(columns.get(cells.size())), to));
    }
    if (targets.size() > 1) {
      throw Problem.input(
          rule.to().get(0).place(), "`to` names several tables. A reference points at one.");
    }
    this.parent = targets.iterator().next();
  }

  BoundCheck.Orphans orphans(Check.Fault fault) {
    return new BoundCheck.Orphans(parent, List.copyOf(positions), fault);
  }

  /** Whether the row is an orphan, in standard SQL. */
  String isOrphan() {
    return unless(
        "NOT EXISTS (SELECT 1 FROM %s %s WHERE %s)"
            .formatted(parent.qualifiedName(), PARENT, matches(parents)));
  }

  /**
   * The check as a join, since outside WHERE a database may run a sub-query once for each row.
   *
   * @param number tells the join from the table's others
   */
  BoundCheck asJoin(BoundCheck check, int number) {
    List<String> keys =
        Sql.map(Util.range(cells.size()), i -> Sql.name("$parent" + number + "_" + i));
    String join =
        " LEFT JOIN (SELECT DISTINCT %s FROM %s AS %s) AS %3$s%d(%s) ON %s"
            .formatted(
                Sql.list(parents),
                source.rows(parent),
                PARENT,
                number,
                Sql.list(keys),
                matches(keys));
    return check.onRow(unless(keys.get(0) + " IS NULL"), join);
  }

  /**
   * Settles a check in the embedded engine. The values that have no parent are stored, so that each
   * later scan looks among those few, and not in the parent, which a repair may replace.
   */
  static BoundCheck settle(Source source, Table table, BoundCheck check) {
    List<String> cells =
        Sql.map(
            check.subject(), column -> Sql.name(table.name(), table.columns().get(column).name()));
    String orphans =
        Problem.at(
            check.place(),
            () -> {
              String isOrphan = source.reach(check.fails());
              source.copyAllOf(isOrphan);
              return source
                  .engine()
                  .store(
                      "SELECT DISTINCT %s FROM %s AS %s WHERE %s"
                          .formatted(
                              Sql.list(Sql.asColumns(cells)),
                              source.rows(table),
                              Sql.name(table.name()),
                              isOrphan));
            });
    List<String> matches =
        Sql.map(
            Util.range(cells.size()),
            i -> "sunstone_orphan." + Sql.column(i) + " = " + cells.get(i));
    return check.onRow(
        source.engine().count(orphans) == 0
            ? "FALSE"
            : "EXISTS (SELECT 1 FROM " + orphans + " AS sunstone_orphan" + Sql.where(matches) + ")",
        "");
  }

  private Table match(Column child, Text to) {
    int dot = to.value().lastIndexOf('.');
    if (dot < 0) {
      throw Problem.input(to.place(), "`" + to + "` names no table. Write table.column.");
    }
    Table target = source.catalog().table(to.withValue(to.value().substring(0, dot)));
    if (target.isView()) {
      source.expansion(target);
    }
    positions.add(target.column(to.withValue(to.value().substring(dot + 1))));
    Column key = target.columns().get(Util.last(positions));
    // One stray word makes a file's column text. It is then an orphan, not a failed cast.
    UnaryOperator<String> alike =
        side ->
            key.type().isText() == child.type().isText() ? side : Sql.cast(side, "VARCHAR(4000)");
    cells.add(Sql.name(child.name()));
    children.add(alike.apply(Sql.name(table.name(), child.name())));
    parents.add(alike.apply(PARENT + "." + Sql.name(key.name())));
    return target;
  }

  private String matches(List<String> keys) {
    return Sql.and(Sql.map(Util.range(keys.size()), i -> keys.get(i) + " = " + children.get(i)));
  }

  private String unless(String hasNoParent) {
    return Sql.and(Sql.concat(Sql.map(cells, cell -> cell + " IS NOT NULL"), hasNoParent));
  }
}
