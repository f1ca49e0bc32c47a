package dev.sunstone.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.Util;

/**
 * The row of a source table that an attribute of a plan is computed from, and what becomes of it on
 * the way.
 *
 * @param terms each attribute that is an expression over this row alone
 * @param filters conditions over the table's own columns, which a row must pass to get there
 */
public record SourceRow(
    Table table, Map<Integer, Term> terms, List<Expr> filters, Set<Hazard> hazards) {
  /** An expression that is pasted into others may double at each step. */
  private static final int MOST_PARTS = 400;

  private static final int MOST_BRANCHES = 200;

  /** A value over the table's columns, and those columns in its order. */
  public record Term(Expr value, List<String> reads, boolean isCopy) {}

  /** Why what holds for the plan's rows need not hold for the table's. */
  public enum Hazard {
    /** A join, a limit or a condition on other rows may drop it. */
    DROPPED,
    /** It may appear several times, or among the rows of another table. */
    REPEATED,
    /** It may be merged with others. */
    GROUPED,
    /** An outer join adds rows in which its attributes are NULL. */
    PADDED
  }

  /** One for each branch of a union, and none unless every branch has one. */
  public static List<SourceRow> behind(TrackedRel node, int at, Dialect dialect) {
    if (node instanceof Scan scan) {
      Map<Integer, Term> terms =
          Maps.toMap(
              Util.range(scan.width()),
              i -> {
                String name = scan.table().columns().get(scan.columns().get(i)).name();
                return new Term(Dsl.col(name), List.of(CaseTwins.plain(name)), true);
              });
      return List.of(new SourceRow(scan.table().table(), terms, List.of(), Set.of()));
    } else if (node instanceof DropAttribute drop) {
      return Sql.map(
          behind(drop.input(), drop.kept().get(at), dialect), row -> row.keeping(drop.kept()));
    } else if (node instanceof AddAttribute add) {
      boolean isAdded = at == add.width() - 1;
      List<SourceRow> rows =
          isAdded && add.arguments().isEmpty()
              ? List.of()
              : Sql.map(
                  behind(add.input(), isAdded ? add.arguments().get(0) : at, dialect),
                  row -> row.adding(add, dialect));
      return rows.stream().allMatch(row -> row.terms.containsKey(at)) ? rows : List.of();
    } else if (node instanceof FilterBoolean filter && at < filter.base().width()) {
      return Sql.map(
          behind(filter.base(), at, dialect), row -> row.passing(filter.condition(), dialect));
    } else if (node instanceof CrossProduct || node instanceof OuterJoin) {
      return joined(node, at, dialect);
    } else if (node instanceof Collapse || node instanceof Limit) {
      return Sql.map(
          behind(node instanceof Collapse collapse ? collapse.outer() : node.input(), at, dialect),
          row -> row.with(Hazard.DROPPED));
    } else if (node instanceof Aggregation grouped
        && at < grouped.groups().size()
        && grouped.groupingSets().size() == 1) {
      return Sql.map(
          behind(grouped.input(), grouped.groups().get(at), dialect),
          row -> row.keeping(grouped.groups()).with(Hazard.GROUPED));
    } else if (node instanceof UnionAll) {
      List<List<SourceRow>> branches =
          node.children().stream().map(branch -> behind(branch, at, dialect)).toList();
      List<SourceRow> rows = branches.stream().flatMap(List::stream).toList();
      return branches.contains(List.of()) || rows.size() > MOST_BRANCHES
          ? List.of()
          : Sql.map(rows, row -> row.with(Hazard.REPEATED));
    }
    return (node instanceof Named || node instanceof Windowing) && at < node.input().width()
        ? behind(node.input(), at, dialect)
        : List.of();
  }

  private static List<SourceRow> joined(TrackedRel join, int at, Dialect dialect) {
    boolean isLeft = at < join.input().width();
    int offset = isLeft ? 0 : join.input().width();
    JoinRelType type = join instanceof OuterJoin outer ? outer.type() : JoinRelType.INNER;
    boolean isKept = isLeft ? type.generatesNullsOnRight() : type.generatesNullsOnLeft();
    boolean isPadded = isLeft ? type.generatesNullsOnLeft() : type.generatesNullsOnRight();
    return Sql.map(
        behind(join.children().get(isLeft ? 0 : 1), at - offset, dialect),
        row -> {
          SourceRow paired =
              row.keeping(Util.range(-offset, join.width() - offset)).with(Hazard.REPEATED);
          paired = isKept ? paired : paired.with(Hazard.DROPPED);
          return isPadded ? paired.with(Hazard.PADDED) : paired;
        });
  }

  private SourceRow keeping(List<Integer> positions) {
    Map<Integer, Term> kept = new HashMap<>();
    Ord.forEach(
        positions,
        (from, to) -> Optional.ofNullable(terms.get(from)).ifPresent(term -> kept.put(to, term)));
    return new SourceRow(table, kept, filters, hazards);
  }

  /** Above an outer join, an expression also gives values that come from no row. */
  private SourceRow adding(AddAttribute add, Dialect dialect) {
    Map<Integer, Term> more = new HashMap<>(terms);
    term(add.function(), dialect)
        .filter(any -> !hazards.contains(Hazard.PADDED))
        .ifPresent(term -> more.put(add.width() - 1, term));
    return new SourceRow(table, more, filters, hazards);
  }

  private SourceRow passing(RexNode condition, Dialect dialect) {
    SourceRow row = this;
    for (RexNode conjunct : RelOptUtil.conjunctions(condition)) {
      Optional<Term> test = term(conjunct, dialect);
      row =
          test.isEmpty()
              ? row.with(Hazard.DROPPED)
              : new SourceRow(
                  table, terms, Sql.concat(row.filters, List.of(test.get().value)), row.hazards);
    }
    return row;
  }

  private Optional<Term> term(RexNode expression, Dialect dialect) {
    if (!terms.keySet().containsAll(ExpressionSql.columnsOf(expression))
        || !RexUtil.isDeterministic(expression)) {
      return Optional.empty();
    }
    Set<String> reads = new LinkedHashSet<>();
    IntFunction<Expr> column =
        at -> {
          Term argument = requireNonNull(terms.get(at));
          reads.addAll(argument.reads);
          return argument.value;
        };
    Expr value = Op.LIST.of(new ExpressionSql(dialect, column).of(expression));
    return Optional.of(new Term(value, List.copyOf(reads), false))
        .filter(any -> value.parts().count() <= MOST_PARTS);
  }

  private SourceRow with(Hazard hazard) {
    return new SourceRow(
        table, terms, filters, ImmutableSet.<Hazard>builder().addAll(hazards).add(hazard).build());
  }
}
