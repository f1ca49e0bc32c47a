package dev.sunstone.analysis.placement;

import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNull;

import dev.sunstone.catalog.ProductScope;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.Labels;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.dbt.DataTest;
import dev.sunstone.dbt.TestSql;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.WithClause;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.product.Input;
import dev.sunstone.product.Output;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * Holds some checks to the compiled SQL of the dbt test that they are to stand for, on today's
 * rows. The SQL must find nothing among the rows that they pass, and each value that they flag.
 *
 * @param table what the test is on
 */
record TestTrial(
    Source source, ProductScope scope, DataTest test, Table table, List<Check> checks) {
  private static final String GIVEN = "sunstone_given";

  /** Fails if the engine refuses the checks or the SQL. */
  boolean agrees() {
    Engine engine = source.engine();
    Text query =
        scope.sql(
            Output.adHoc(
                new Text(requireNonNull(test.sql()).over(test.subject()), test.place()), null));
    source.copyAllOf(source.reach(query.value()));
    Relation rows =
        Labels.verdicts(
            source,
            table,
            Input.bare(new Text(table.toString(), test.place()), scope.owner())
                .with(List.of(), checks));
    String allGiven = Dialect.standard().print(selectAll(new Relation.Table(GIVEN)));
    // The SQL no longer names the table, so its columns that differ only in case are settled here.
    String sql = CaseTwins.pointAtTwins(query.value(), Column.names(table.columns()));
    Text overGiven = query.withValue(WithClause.changing(sql, TestSql.TESTED, all -> allGiven));
    ToLongFunction<Relation> failures =
        from -> engine.count(source.today(overGiven, Map.of(GIVEN, named(from))));
    Check.Rule rule = checks.get(0).rule();
    if (rule instanceof Check.Missing missing) {
      // The check knows nothing of a surplus.
      return failures.applyAsLong(rows) == 0
          || engine.count(rows) < NumberUtils.toLong(missing.expected().value());
    }
    if (failures.applyAsLong(selectAll(rows).where(not(Labels.FLAGGED))) > 0) {
      return false;
    }
    Select flagged = selectAll(rows).where(Labels.FLAGGED);
    if (!engine.exists(flagged)) {
      return true;
    }
    if (rule instanceof Check.Unique) {
      return failures.applyAsLong(rows) > 0;
    }
    // Some tests give a row for each bad row, and some for each bad value. Here those are one.
    Exprs cells = testedCells();
    Relation numbered = flagged.plus(rowNumber(partitionBy(cells), orderBy(cells)).as("nth"));
    Relation values = selectAll(numbered).where(col("nth").eq(1));
    return failures.applyAsLong(values) == engine.count(values);
  }

  private Relation named(Relation rows) {
    return select(each(Util.range(table.columns().size()), i -> col(i).as(table.cell(i))))
        .from(rows);
  }

  private Exprs testedCells() {
    Set<String> names = new HashSet<>();
    for (Check check : checks) {
      check.columns().forEach(column -> names.add(column.value().toLowerCase(Locale.ROOT)));
      if (check.rule() instanceof Check.Consistency rule) {
        names.addAll(SqlText.names(rule.condition().value()));
      }
    }
    return list(
        Ord.zip(table.columns()).stream()
            .filter(column -> names.contains(column.e.name().toLowerCase(Locale.ROOT)))
            .map(column -> col(column.i).comparable(column.e.type()))
            .toList());
  }
}
