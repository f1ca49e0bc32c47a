package dev.sunstone.analysis.proof;

import com.google.common.collect.Streams;
import dev.sunstone.plan.AddAttribute;
import dev.sunstone.plan.Aggregation;
import dev.sunstone.plan.Collapse;
import dev.sunstone.plan.Constants;
import dev.sunstone.plan.CrossProduct;
import dev.sunstone.plan.DropAttribute;
import dev.sunstone.plan.FilterBoolean;
import dev.sunstone.plan.OuterJoin;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.plan.UnionAll;
import dev.sunstone.plan.Windowing;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.Util;

/**
 * Runs a plan on a database of which only some rows, and some facts about them, are known. Gives
 * rows that are sure to be in its result.
 */
record SureRows(Terms terms, Effort effort, List<Term> rows, Predicate<Formula> isKnown) {
  List<List<Term>> of(TrackedRel node) {
    List<List<Term>> sure = find(node).distinct().toList();
    effort.spend(sure.size());
    return sure;
  }

  private Stream<List<Term>> find(TrackedRel node) {
    if (node instanceof Scan scan) {
      return rows.stream()
          .filter(row -> ((Term.Row) row.symbol).table().equals(scan.table()))
          .map(row -> terms.cells(row, scan.columns()));
    } else if (node instanceof Constants constants) {
      return terms.rows(constants).stream();
    } else if (node instanceof DropAttribute drop) {
      return of(drop.input()).stream().map(row -> Util.select(row, drop.kept()));
    } else if (node instanceof AddAttribute add) {
      return of(add.input()).stream().map(row -> terms.adding(add, row));
    } else if (node instanceof FilterBoolean filter) {
      return passing(of(filter.base()), filter.condition(), filter.base())
          .map(row -> terms.widened(row, node));
    } else if (node instanceof CrossProduct product) {
      return pairs(of(product.input()), of(product.right())).stream();
    } else if (node instanceof UnionAll) {
      return node.children().stream()
          .flatMap(
              branch ->
                  of(branch).stream()
                      .map(row -> terms.united(node, row, terms.types().of(branch))));
    } else if (node instanceof Collapse collapse && !collapse.negated()) {
      return passing(of(collapse.pairs()), collapse.condition(), collapse.pairs())
          .map(row -> row.subList(0, node.width()));
    } else if (node instanceof OuterJoin join) {
      return outerJoin(join);
    } else if (node instanceof Aggregation grouped && grouped.groupingSets().size() == 1) {
      return of(grouped.input()).stream()
          .map(row -> terms.widened(terms.merged(node, Util.select(row, grouped.groups())), node));
    }
    // A row that is not known could push any other out of a limit, a difference or an anti-join.
    return node instanceof Windowing
        ? of(node.input()).stream().map(row -> terms.widened(row, node))
        : Stream.empty();
  }

  /** A kept side's row is there with some partner, or with NULLs. */
  private Stream<List<Term>> outerJoin(OuterJoin join) {
    List<List<Term>> lefts = of(join.input());
    List<List<Term>> rights = of(join.right());
    return Streams.concat(
        passing(pairs(lefts, rights), join.condition(), join),
        lefts.stream()
            .filter(left -> join.type().generatesNullsOnRight())
            .map(left -> terms.widened(left, join)),
        rights.stream()
            .filter(right -> join.type().generatesNullsOnLeft())
            .map(right -> Sql.concat(terms.unknown(join.input().width()), right)));
  }

  private List<List<Term>> pairs(List<List<Term>> lefts, List<List<Term>> rights) {
    effort.spend(10L * lefts.size() * rights.size());
    return lefts.stream()
        .flatMap(left -> rights.stream().map(right -> Sql.concat(left, right)))
        .toList();
  }

  private Stream<List<Term>> passing(List<List<Term>> some, RexNode condition, TrackedRel over) {
    return some.stream().filter(row -> isKnown.test(terms.passes(row, condition, over)));
  }
}
