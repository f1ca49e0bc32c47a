package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Engine;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.source.Lookup;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Relation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.Util;

/** A {@code reference} check, in the form that suits each engine. */
final class Reference {
  private final Source source;
  private final Table table;
  private final Table parent;
  private final String alias;
  private final List<Expr> cells = new ArrayList<>();
  private final List<Expr> children = new ArrayList<>();
  private final List<Expr> parents = new ArrayList<>();
  private final List<Integer> positions = new ArrayList<>();

  Reference(Source source, Table table, List<Integer> columns, Check.Reference rule) {
    this.source = source;
    this.table = table;
    // A name that needs no quotes, which not every database reads alike.
    this.alias = table.name().equalsIgnoreCase("p0") ? "p1" : "p0";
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

  /** Whether the row is an orphan. The parent goes by its name, so the source must read this. */
  Expr isOrphan() {
    From named = parent.named().as(alias);
    return ifFilled(not(exists(select(lit(1)).from(named).where(matches(parents)))));
  }

  /** A condition of {@link #isOrphan} for the embedded engine, with its tables readied. */
  static Expr reached(Source source, Expr condition) {
    String reached = source.reach(source.engine().dialect().print(condition));
    source.copyAllOf(reached);
    return user(reached);
  }

  /**
   * The check as a join, since outside WHERE a database may run a sub-query once for each row.
   *
   * @param number tells the join from the table's others
   */
  BoundCheck asJoin(BoundCheck check, int number) {
    String name = "$parent" + number;
    List<Integer> all = Util.range(cells.size());
    Exprs keys = each(all, i -> col(name + "_" + i));
    Relation known =
        select(each(all, i -> parents.get(i).as(keys.get(i))))
            .distinct()
            .from(source.rows(parent).as(alias));
    Lookup join = new Lookup(known.as(name), matches(keys));
    Relation joined =
        Lookup.addAll(List.of(join), select(lit(1)).from(source.rows(table).as(table.name())));
    Problem.at(check.place(), () -> source.engine().describe(joined));
    return check.onRow(ifFilled(keys.get(0).isNull()), Optional.of(join));
  }

  /**
   * Settles a check in the embedded engine. The values that have no parent are stored, so that each
   * later scan looks among those few, and not in the parent, which a repair may replace.
   */
  static BoundCheck settle(Source source, Table table, BoundCheck check) {
    Engine engine = source.engine();
    Exprs cells = each(check.subject(), table::cell).of(table.name());
    Relation orphans =
        Problem.at(
            check.place(),
            () -> {
              Expr isOrphan = reached(source, check.fails());
              From rows = source.rows(table).as(table.name());
              return engine.store(select(cells.byPosition()).distinct().from(rows).where(isOrphan));
            });
    Exprs matches = each(Util.range(cells.size()), i -> col("$orphan", i).eq(cells.get(i)));
    Expr isListed = exists(select(lit(1)).from(orphans.as("$orphan")).where(matches));
    return check.onRow(engine.count(orphans) == 0 ? FALSE : isListed, Optional.empty());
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
    UnaryOperator<Expr> alike =
        side ->
            key.type().isText() == child.type().isText()
                ? side
                : side.cast(new ColumnType("VARCHAR(4000)"));
    cells.add(col(child.name()));
    children.add(alike.apply(col(table.name(), child.name())));
    parents.add(alike.apply(col(alias, key.name())));
    return target;
  }

  private Expr matches(List<Expr> keys) {
    return and(each(Util.range(keys.size()), i -> keys.get(i).eq(children.get(i))));
  }

  private Expr ifFilled(Expr hasNoParent) {
    return and(each(cells, Expr::isNotNull), hasNoParent);
  }
}
