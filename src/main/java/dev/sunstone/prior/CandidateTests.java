package dev.sunstone.prior;

import static dev.sunstone.prior.Terms.V;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Sets;
import dev.sunstone.check.BoundCheck;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.RowTests;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * A column's checks, as they can be put to a value that no row holds yet.
 *
 * @param context the other columns that they read
 * @param fails whether a row fails one of them, over the table's own column names
 * @param areAll whether no check was left out, such as one that reads another table
 */
record CandidateTests(
    LabelledTable table, int column, List<Integer> context, Expr fails, boolean areAll) {
  /** All that the engine can put. A candidate's text stands in for a file's own. */
  static CandidateTests of(LabelledTable table, int column) {
    Set<String> written = table.tests().writtenNames(column);
    CandidateTests all = reading(table, column, names -> written.containsAll(hidden(names)));
    return all.areAccepted() ? all : new CandidateTests(table, column, List.of(), FALSE, false);
  }

  /** The checks on one row whose names, in lower case, are usable. */
  static CandidateTests reading(LabelledTable table, int column, Predicate<Set<String>> isUsable) {
    Exprs tests = table.tests().of(column);
    Exprs usable =
        list(
            tests.stream()
                .filter(test -> RowTests.isRowWise(test) && isUsable.test(RowTests.names(test)))
                .toList());
    boolean hasReference =
        table.checks().stream()
            .anyMatch(
                check ->
                    check.kind() == BoundCheck.Kind.REFERENCE && check.columns().contains(column));
    return new CandidateTests(
        table,
        column,
        table.tests().columnsIn(usable).stream().filter(other -> other != column).toList(),
        or(usable),
        usable.size() == tests.size() && !hasReference);
  }

  /** Those of the names that are Sunstone's own, and no column of the table. */
  static Set<String> hidden(Set<String> names) {
    return Sets.filter(names, name -> name.startsWith("$"));
  }

  /** A condition that the source tests in its own SQL may mean nothing to the engine. */
  boolean areAccepted() {
    return table.tests().accepts(fails);
  }

  /**
   * Some columns of the candidates that pass.
   *
   * @param candidates a relation with a value {@code v}, and the context by position
   */
  Relation passing(Relation candidates, Exprs carried) {
    // The table's own columns may have any name, so the carried ones hide behind a $.
    UnaryOperator<Expr> hide = own -> col("$" + ((Expr.Ref) own).name());
    Relation asRows =
        select(
                carried.map(own -> own.as(hide.apply(own))),
                V.as(table.table().cell(column)),
                each(context, other -> col(other).as(table.table().cell(other))),
                each(table.tests().writtenNames(column), name -> V.asText().as(name)))
            .from(candidates);
    return select(carried.map(own -> hide.apply(own).as(own)))
        .from(asRows.as(table.table().name()))
        .where(Op.OR_NULL.of(fails).isNotTrue());
  }
}
