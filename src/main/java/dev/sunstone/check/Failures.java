package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.FALSE;
import static dev.sunstone.sql.Dsl.TRUE;
import static dev.sunstone.sql.Dsl.and;
import static dev.sunstone.sql.Dsl.coalesce;
import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.cols;
import static dev.sunstone.sql.Dsl.count;
import static dev.sunstone.sql.Dsl.each;
import static dev.sunstone.sql.Dsl.lit;
import static dev.sunstone.sql.Dsl.max;
import static dev.sunstone.sql.Dsl.not;
import static dev.sunstone.sql.Dsl.select;
import static dev.sunstone.sql.Dsl.selectAll;
import static dev.sunstone.sql.Dsl.sum;
import static dev.sunstone.sql.Dsl.unionAll;
import static dev.sunstone.sql.Dsl.user;
import static dev.sunstone.sql.Dsl.when;

import dev.sunstone.catalog.Table;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.product.Input;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.linq4j.Ord;
import org.apache.commons.lang3.StringUtils;

/**
 * One check as SQL of the product's own kind, which can be run on any state of the tables.
 *
 * @param input what else is declared of the table or port
 * @param hasKey whether the rows have one, which for a single row has no column
 */
public record Failures(Source source, Table table, Input input, boolean hasKey, Check check) {
  private static final Expr N = col("sunstone_n");

  public Failures {
    check = NestedField.lifted(source, table, check);
  }

  /** Whether a row fails, over the table's own names, if nothing but that row decides. */
  public Optional<Expr> ofRow() {
    boolean readsOthers =
        check.rule() instanceof Check.Reference
            || !check.stating(null).sql().stream().map(Text::value).allMatch(Volatility::isRowWise);
    return readsOthers || isOfGroups() ? Optional.empty() : Optional.of(and(scope(), fails()));
  }

  /** Whether its {@link #query} has a row for each group, and not for each row that fails. */
  public boolean isOfGroups() {
    Check.Rule rule = check.rule();
    return rule instanceof Check.Unique
        || rule instanceof Check.Dependency
        || rule instanceof Check.Missing;
  }

  /** How many of a failing row's first columns in the {@link #query} tell which row it is. */
  public int keyWidth() {
    return hasKey ? key().size() : tested().size();
  }

  /**
   * A query of what fails: each group, or each row's key and tested cells. Its last column is the
   * number of flags.
   */
  public Select query(Relation rows) {
    Select from = select().from(rows.as(table.name())).where(scope());
    if (check.rule() instanceof Check.Unique rule) {
      Exprs parts = parts(rule);
      Exprs groups = cols(parts.size());
      return select(groups, count().minus(1).as(N))
          .from(from.withItems(parts.byPosition()))
          .where(groups.map(Expr::isNotNull))
          .groupBy(groups)
          .having(count().gt(1));
    } else if (check.rule() instanceof Check.Dependency rule) {
      Exprs cells = cells(Sql.concat(rule.determinedBy(), check.columns()));
      Exprs groups = cols(cells.size() - 1);
      Relation votes =
          from.withItems(cells.byPosition(), count().as(N))
              .where(cells.map(Expr::isNotNull))
              .groupBy(cells);
      return select(groups, sum(N).minus(max(N)).as("sunstone_outvoted"))
          .from(votes)
          .groupBy(groups)
          .having(count().gt(1));
    } else if (check.rule() instanceof Check.Missing rule) {
      return shortfalls(rule, from);
    }
    return from.withItems(key().plus(tested()).byPosition(), lit(1).as(N)).where(fails());
  }

  /** Rows that another check finds spurious do not count, and nor do those of one key twice. */
  private Select shortfalls(Check.Missing rule, Select rows) {
    Exprs by = cells(rule.by());
    Exprs groups = cols(by.size());
    Select counted = rows.withItems(by.byPosition(), lit(-1).as(N));
    for (Check other : input.checks()) {
      Expr isLookedAt = new Failures(source, table, input, hasKey, other).scope();
      if (other.rule() instanceof Check.Spurious) {
        counted = counted.where(isLookedAt.isNotTrue());
      } else if (other.rule() instanceof Check.Unique twins
          && other.where() == null
          && !counted.grouping().distinct()) {
        Exprs parts = parts(twins);
        counted =
            counted
                .plus(each(Ord.zip(parts), part -> part.e.as("sunstone_part" + part.i)))
                .distinct();
      }
    }
    Relation all = select(groups, N).from(counted);
    Expr lacking = coalesce(sum(N), lit(0));
    if (StringUtils.isNumeric(rule.expected().value())) {
      lacking = lacking.plus(lit(new BigDecimal(rule.expected().value())));
    } else {
      List<Integer> positions = Sql.map(rule.by(), table::column);
      all =
          unionAll(all, new ExpectedCounts(source, table, positions, rule.expected()).asWritten());
    }
    Relation totals = select(groups, lacking.as("sunstone_lacking")).from(all).groupBy(groups);
    return selectAll(totals).where(col("sunstone_lacking").gt(0));
  }

  private Expr scope() {
    return check.where() == null ? TRUE : written(check.where());
  }

  private Expr fails() {
    List<Integer> columns = Sql.map(check.columns(), table::column);
    Check.Rule rule = check.rule();
    if (rule instanceof Check.Domain domain) {
      return not(DomainSql.condition(source.engine(), table, columns.get(0), domain));
    } else if (rule instanceof Check.Consistency consistency) {
      // The guard keeps the condition from failing on rows that the check does not look at.
      Expr fails = not(written(consistency.condition()));
      return check.where() == null ? fails : when(scope(), fails, FALSE);
    } else if (rule instanceof Check.Reference reference) {
      return new Reference(source, table, columns, reference).isOrphan();
    }
    return rule instanceof Check.Fullness ? table.cell(columns.get(0)).isNull() : TRUE;
  }

  private Exprs tested() {
    return each(RowTests.columnsIn(table, scope(), fails()), table::cell);
  }

  private Exprs key() {
    return input.key().isEmpty() ? each(table.primaryKey(), Dsl::col) : cells(input.key());
  }

  private Exprs parts(Check.Unique rule) {
    return rule.by().isEmpty()
        ? key()
        : each(
            rule.by(),
            part ->
                Names.matches(part.value(), table.plainNames()).isEmpty()
                    ? written(part)
                    : table.cell(table.column(part)));
  }

  private Exprs cells(List<Text> names) {
    return each(names, name -> table.cell(table.column(name)));
  }

  private Expr written(Text sql) {
    return user(source.spelled(table, sql.value()));
  }
}
