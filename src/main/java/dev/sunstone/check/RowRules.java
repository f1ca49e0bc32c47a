package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Sets;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.frontend.text.Equations;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Check;
import dev.sunstone.source.Lookup;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.util.Util;

/**
 * All that a table's checks ask of a repaired cell, and the values that they state for it. A check
 * that only reads a cell binds its repair too, or the repair would make that check fail.
 *
 * <p>Both come from the checks as they were bound. Sub-queries read today's tables.
 */
final class RowRules {
  private final LabelledTable table;
  private final Map<Integer, Optional<RowValue>> tests = new HashMap<>();
  private final Map<Integer, Lookup> leaders = new HashMap<>();

  /** A value that a check gives a cell, in the rows that meet {@code applies}. */
  record Statement(RowValue value, Expr applies, Place place) {}

  RowRules(LabelledTable table) {
    this.table = table;
  }

  /** The checks on cells that read a column. */
  List<TableCheck> reading(int column) {
    return table.tableChecks().stream()
        .filter(
            check ->
                !check.flagsRows() && !check.isImplied() && check.columnsTested().contains(column))
        .toList();
  }

  /** Whether a row fails a check, unless the engine cannot tell, as of the source's own SQL. */
  Optional<RowValue> test(TableCheck check) {
    return tests.computeIfAbsent(check.index(), absent -> bind(check).filter(this::isAccepted));
  }

  private Optional<RowValue> bind(TableCheck check) {
    if (check.bound().kind() == BoundCheck.Kind.DEPENDENCY) {
      Expr cell = table.table().cell(check.columns().get(0));
      Expr tie = leaderPart(check, "tie");
      // The rows of a group with a tie are offered its pick, and no other row may join them.
      Expr isOutvoted =
          when(
              tie.isNull(),
              leaderPart(check, "value").ne(cell),
              tie.isDistinctFrom(RepairedCell.hidden(check.tie())));
      Expr fails = and(table.tests().scopeOf(check).orElse(TRUE), cell.isNotNull(), isOutvoted);
      return ofLeader(check).map(leader -> new RowValue(fails, leader.reads(), leader.joins()));
    }
    if (check.declaration().map(Check::rule).orElse(null) instanceof Check.Consistency rule
        && table.tests().scopeOf(check).isPresent()) {
      // The guard that the source is given does not tell UNKNOWN from TRUE.
      RowValue holds = table.tests().asValue(rule.condition());
      Expr fails = when(table.tests().scopeOf(check).get(), not(holds.value()), FALSE);
      return Optional.of(new RowValue(fails, check.columnsTested(), holds.joins()));
    }
    return Optional.of(table.tests().asValue(check.index()));
  }

  /** In the order in which they count: `shouldBe`, and then what the conditions state. */
  List<Statement> statements(int column, boolean readsConditions) {
    List<Statement> all = new ArrayList<>();
    for (TableCheck check : table.tableChecks()) {
      check
          .bound()
          .shouldBe()
          .filter(any -> check.columns().contains(column))
          .ifPresent(
              sql ->
                  all.add(
                      new Statement(
                          table.tests().asValue(sql),
                          check.suspects().replace(RepairedCell::hidden),
                          sql.place())));
    }
    for (TableCheck check : readsConditions ? reading(column) : List.<TableCheck>of()) {
      Expr scope = table.tests().scopeOf(check).orElse(TRUE);
      Set<Integer> scoped = Set.copyOf(table.tests().columnsIn(scope));
      stated(check, column).stream()
          .map(
              own ->
                  new RowValue(
                      when(scope, own.value()), Sets.union(own.reads(), scoped), own.joins()))
          .filter(this::isAccepted)
          .forEach(value -> all.add(new Statement(value, TRUE, check.place())));
    }
    return all;
  }

  private List<RowValue> stated(TableCheck check, int column) {
    if (check.bound().kind() == BoundCheck.Kind.DEPENDENCY) {
      return ofLeader(check).filter(any -> check.columns().contains(column)).stream().toList();
    }
    if (!(check.declaration().map(Check::rule).orElse(null) instanceof Check.Consistency rule)) {
      return List.of();
    }
    Column own = table.columns().get(column);
    List<RowValue> terms = new ArrayList<>();
    Equations equations =
        new Equations(
            name -> Util.last(name).equalsIgnoreCase(CaseTwins.plain(own.name())),
            sql -> {
              terms.add(table.tests().asValue(rule.condition().withValue(sql)));
              return Util.last(terms).value();
            });
    return Sql.map(equations.solve(rule.condition().value()), value -> RowValue.over(value, terms));
  }

  /** The leading value of the row's group, which is NULL where values tie. */
  private Optional<RowValue> ofLeader(TableCheck check) {
    if (check.columnsTested().stream()
        .anyMatch(column -> table.table().ownComparison(column).isPresent())) {
      return Optional.empty();
    }
    Expr leader = when(table.tests().scopeOf(check).orElse(TRUE), leaderPart(check, "value"));
    return Optional.of(
        new RowValue(
            leader,
            check.columnsTested(),
            List.of(leaders.computeIfAbsent(check.index(), absent -> leaders(check)))));
  }

  private Lookup leaders(TableCheck check) {
    int column = check.columns().get(0);
    ColumnType type = table.columns().get(column).type();
    List<Integer> group = table.tests().determinantsOf(check.index());
    Relation rows =
        select(
                each(group, other -> col(other).as(leaderPart(check, "by" + other))),
                Op.VALUE_WHERE
                    .typed(type, col(column), check.tie().isNull())
                    .as(leaderPart(check, "value")),
                max(check.tie()).as(leaderPart(check, "tie")))
            .from(table.rows())
            .where(
                LabelSql.lookedAt(check.index()),
                col(column).isNotNull(),
                not(table.flag(column)),
                LabelSql.isSpurious(table.checks()).isNotTrue())
            .groupBy(cols(group))
            .kept();
    return new Lookup(
        rows.as("$leaders" + check.index()),
        and(each(group, other -> leaderPart(check, "by" + other).eq(table.table().cell(other)))));
  }

  private static Expr leaderPart(TableCheck check, String part) {
    return col("$leader" + check.index() + part);
  }

  private boolean isAccepted(RowValue value) {
    try {
      typeOf(value);
      return true;
    } catch (Problem refused) {
      refused.rethrowIfOfSource();
      return false;
    }
  }

  /** In WHERE, an engine refuses an aggregate or a window, which would see only some rows. */
  private ColumnType typeOf(RowValue value) {
    Exprs ties =
        LabelSql.ties(table.checks()).map(tie -> NULL.asBigint().as(RepairedCell.hidden(tie)));
    Select query =
        select(value.value().as("v"))
            .from(selectAll(table.unlabelledRows()).plus(ties).as(table.table().name()))
            .where(value.value().isNull());
    return table.engine().describe(Lookup.addAll(value.joins(), query)).get(0).type();
  }

  /** Refuses a `shouldBe` that the engine does not take, or whose type is not its column's. */
  void requireFitting(TableCheck check) {
    check
        .bound()
        .shouldBe()
        .ifPresent(
            sql -> {
              Column column = table.columns().get(check.subject().get(0));
              Volatility.volatileFunction(sql.value())
                  .ifPresent(
                      name -> {
                        throw Problem.input(
                            sql.place(),
                            "`shouldBe` calls "
                                + name
                                + "(), which changes from call to call. State one value.");
                      });
              ColumnType type = Problem.at(sql.place(), () -> typeOf(table.tests().asValue(sql)));
              if (check.flagsRows() || !fits(type, column.type())) {
                throw Problem.input(
                    sql.place(),
                    check.flagsRows()
                        ? "this check flags no cell, so it takes no `shouldBe`. Remove that, or"
                            + " write `fault: child`."
                        : "`shouldBe` gives %s, and column %s is %s. Cast it, or correct it."
                            .formatted(
                                type.sql(), CaseTwins.plain(column.name()), column.type().sql()));
              }
            });
  }

  /** A date or an enum's value is written as text. */
  private static boolean fits(ColumnType given, ColumnType wanted) {
    boolean isPlain = wanted.isNumeric() || wanted.isText() || wanted.equals(ColumnType.BOOLEAN);
    return given.equals(ColumnType.NULL)
        || given.family() == wanted.family()
        || (given.isOrdered() && wanted.isOrdered() && given.isNumeric() == wanted.isNumeric())
        || (given.isText() && !isPlain);
  }
}
