package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The {@code expected} of a {@code missing} check, where it is a SELECT. */
final class ExpectedCounts {
  private final Source source;
  private final Table table;
  private final List<Integer> subject;
  private final Text sql;
  private final String reached;
  private final List<Column> columns;

  /** Where the query has each of the {@code by} columns, and then the count. */
  private final List<Integer> positions = new ArrayList<>();

  /** Holds the query's columns to the check, and runs nothing. */
  ExpectedCounts(Source source, Table table, List<Integer> subject, Text sql) {
    this.source = source;
    this.table = table;
    this.subject = subject;
    this.sql = sql;
    this.reached = source.reach(sql.value());
    this.columns = CaseTwins.plain(source.describe(sql, reached));
    Volatility.volatileFunction(sql.value())
        .ifPresent(
            name -> {
              throw fault(
                  "calls " + name + "(), which changes from call to call. Count without it.");
            });
    List<String> by = Sql.map(subject, this::name);
    by.stream()
        .map(name -> Names.matches(name, Column.names(columns)))
        .filter(found -> found.size() == 1)
        .forEach(positions::addAll);
    List<Integer> others =
        Util.range(columns.size()).stream().filter(i -> !positions.contains(i)).toList();
    if (positions.size() < by.size() || others.size() != 1) {
      throw fault(
          "gives (%s), and must give %s. Select just that%s."
              .formatted(
                  Sql.list(Column.names(columns)),
                  by.isEmpty() ? "one count" : Sql.list(by) + " and one count",
                  by.isEmpty()
                      ? ", or name the other columns under `by`"
                      : ", with AS where a name differs"));
    }
    Column count = columns.get(others.get(0));
    if (!count.type().isNumeric()) {
      throw fault(
          "gives its count, %s, as %s. Cast it to a whole number."
              .formatted(count.name(), count.type().sql()));
    }
    positions.addAll(others);
  }

  /**
   * A relation of the {@code by} columns, named and typed as the table's are, and the count {@code
   * n}.
   */
  Relation store() {
    Exprs by = cols(subject);
    Exprs given = each(positions, position -> col("e" + position));
    Relation listed =
        select(
                each(
                    Util.range(by.size()),
                    i -> given.get(i).cast(type(subject.get(i))).as(by.get(i))),
                Util.last(given).asDouble().as(Gap.N))
            .from(source.runnable(reached).as("listed", names()));
    source.copyAllOf(reached);
    Relation groups;
    List<List<@Nullable String>> odd;
    try {
      groups = source.engine().store(listed);
      odd = source.engine().list(firstOdd(groups), row -> Engine.cells(row, 1, 2 + by.size()));
    } catch (Problem refused) {
      refused.rethrowIfOfSource();
      throw fault(
          "fails, or gives a value that does not fit its `by` column ("
              + refused.getMessage()
              + "). Correct the query.");
    }
    odd.forEach(this::refuse);
    return select(by, Gap.N.asBigint().as(Gap.N)).from(groups);
  }

  /** The same in the user's own SQL, with the `by` columns in their order and then the count. */
  Relation asWritten() {
    Exprs given = each(positions, position -> col("e" + position));
    return select(
            each(Ord.zip(subject), by -> given.get(by.i).cast(type(by.e))),
            Util.last(given).asBigint())
        .from(new Relation.UserQuery(sql.value(), Map.of()).as("listed", names()));
  }

  private List<String> names() {
    return Sql.map(Util.range(columns.size()), i -> "e" + i);
  }

  /**
   * The first group that has not just one whole count: its rows, its least count, and its cells.
   */
  private Relation firstOdd(Relation groups) {
    Exprs by = cols(subject).of("g");
    Expr least = min(Gap.N);
    Expr isWhole = and(least.ge(lit(0)), least.lt(real(1e18)), least.eq(Op.FLOOR.of(least)));
    return select(list(count(), least, by).map(Expr::asText).byPosition())
        .from(groups.as("g"))
        .groupBy(by)
        .having(or(count().ne(1), isWhole.isNotTrue()))
        .orderBy(by)
        .limit(1);
  }

  private void refuse(List<@Nullable String> odd) {
    List<Integer> by = subject;
    String group =
        by.isEmpty()
            ? ""
            : " for "
                + Sql.list(
                    Util.range(by.size()),
                    i -> name(by.get(i)) + " " + Objects.toString(odd.get(2 + i), "NULL"));
    throw fault(
        "1".equals(odd.get(0))
            ? "gives the count %s%s. Make each count a whole number from 0 up."
                .formatted(StringUtils.removeEnd(Objects.toString(odd.get(1), "NULL"), ".0"), group)
            : "gives %s rows%s, and must give one. Add them up with sum()."
                .formatted(odd.get(0), group));
  }

  private String name(int column) {
    return CaseTwins.plain(table.columns().get(column).name());
  }

  private ColumnType type(int column) {
    return table.columns().get(column).type();
  }

  private Problem fault(String what) {
    return Problem.input(sql.place(), "`expected` " + what);
  }
}
