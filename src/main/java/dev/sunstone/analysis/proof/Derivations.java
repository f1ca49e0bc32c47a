package dev.sunstone.analysis.proof;

import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.plan.AddAttribute;
import dev.sunstone.plan.Aggregation;
import dev.sunstone.plan.Collapse;
import dev.sunstone.plan.Constants;
import dev.sunstone.plan.CrossProduct;
import dev.sunstone.plan.DropAttribute;
import dev.sunstone.plan.FilterBoolean;
import dev.sunstone.plan.Limit;
import dev.sunstone.plan.OuterJoin;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.SetOperation;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.plan.UnionAll;
import dev.sunstone.plan.Unnest;
import dev.sunstone.plan.Windowing;
import dev.sunstone.sql.Sql;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.Util;

/** Lists the ways in which a plan may give a row. Every row comes about in one of them. */
record Derivations(Terms terms, Effort effort) {
  static final String BRANCH = "branch";

  /** What one derivation costs, against one step of a search. */
  private static final int WEIGHT = 100;

  /** Whether an operator's derivations include some that give no row. */
  static boolean isInexact(TrackedRel node) {
    return node instanceof Aggregation grouped
        ? !grouped.calls().isEmpty()
            || grouped.groups().isEmpty()
            || grouped.groupingSets().size() > 1
        : node instanceof Limit
            || node instanceof Unnest
            || node instanceof Windowing
            || node instanceof SetOperation;
  }

  List<Derivation> of(TrackedRel node) {
    if (node instanceof Scan scan) {
      Term row = terms.newRow(scan.table());
      return List.of(
          new Derivation(
              List.of(row), List.of(), terms.cells(row, scan.columns()), List.of(row), List.of()));
    } else if (node instanceof Constants constants) {
      return branches(
          terms.rows(constants).stream()
              .map(row -> List.of(Derivation.of(row, List.of())))
              .toList());
    } else if (node instanceof DropAttribute drop) {
      return each(drop.input(), way -> way.giving(Util.select(way.values(), drop.kept())));
    } else if (node instanceof AddAttribute add) {
      return each(add.input(), way -> way.giving(terms.adding(add, way.values())));
    } else if (node instanceof FilterBoolean filter) {
      return each(
          filter.base(),
          way ->
              passing(way, filter.condition(), filter.base())
                  .giving(terms.widened(way.values(), node)));
    } else if (node instanceof CrossProduct product) {
      List<Derivation> right = of(product.right());
      return pairs(of(product.input()), right);
    } else if (node instanceof UnionAll) {
      return branches(node.children().stream().map(branch -> inUnion(node, branch)).toList());
    } else if (node instanceof Collapse collapse) {
      return collapse(collapse);
    } else if (node instanceof OuterJoin join) {
      return outerJoin(join);
    } else if (node instanceof Aggregation grouped && grouped.groupingSets().size() == 1) {
      return grouped.groups().isEmpty()
          ? List.of(withResults(Derivation.of(List.of(), List.of()), node))
          : each(
              grouped.input(),
              way ->
                  withResults(
                      merged(way, node, Util.select(way.values(), grouped.groups())), node));
    } else if (node instanceof SetOperation operation && !operation.all()) {
      return inUnion(node, node.input()).stream()
          .map(way -> merged(way, node, way.values()))
          .toList();
    } else if (node instanceof Windowing window) {
      return each(window.input(), way -> numbered(withResults(way, node), window));
    }
    return node instanceof Limit
        ? of(node.input())
        : List.of(Derivation.of(terms.unknown(node.width()), terms.unknown(1)));
  }

  private List<Derivation> collapse(Collapse collapse) {
    List<Derivation> inner = of(collapse.inner());
    return of(collapse.outer()).stream()
        .flatMap(
            outer -> {
              List<Derivation> matches =
                  matches(List.of(bare(outer)), inner, collapse.condition(), collapse.pairs());
              return collapse.negated()
                  ? Stream.of(alone(collapse, 0, outer, matches))
                  : matches.stream()
                      .map(match -> outer.and(match).giving(outer.values(), outer.identity()));
            })
        .toList();
  }

  private List<Derivation> outerJoin(OuterJoin join) {
    List<Derivation> lefts = of(join.input());
    List<Derivation> rights = of(join.right());
    Function<Derivation, List<Derivation>> ofLeft =
        left -> matches(List.of(bare(left)), rights, join.condition(), join);
    Function<Derivation, List<Derivation>> ofRight =
        right -> matches(lefts, List.of(bare(right)), join.condition(), join);
    List<Derivation> paired =
        matches(partnered(join, 0, lefts), partnered(join, 1, rights), join.condition(), join);
    Stream<Derivation> leftAlone =
        lefts.stream()
            .filter(left -> join.type().generatesNullsOnRight())
            .map(left -> alone(join, 0, left, ofLeft.apply(left)).and(nulls(join.right())));
    Stream<Derivation> rightAlone =
        rights.stream()
            .filter(right -> join.type().generatesNullsOnLeft())
            .map(right -> nulls(join.input()).and(alone(join, 1, right, ofRight.apply(right))));
    return branches(List.of(paired, leftAlone.toList(), rightAlone.toList()));
  }

  private List<Derivation> partnered(TrackedRel join, int side, List<Derivation> ways) {
    return ways.stream().map(way -> way.where(partner(join, side, way, true, List.of()))).toList();
  }

  private Derivation alone(TrackedRel join, int side, Derivation way, List<Derivation> excluded) {
    return way.where(partner(join, side, way, false, excluded));
  }

  private Formula partner(
      TrackedRel join, int side, Derivation way, boolean hasOne, List<Derivation> excluded) {
    Term hasPartner = terms.of(new Term.Result(join, side), way.identity());
    return new Formula.Partner(
        Formula.Comparison.identical(hasPartner, terms.truth(hasOne)), excluded);
  }

  /** No two rows of a partition have one ROW_NUMBER. */
  private Derivation numbered(Derivation way, Windowing window) {
    Derivation known = way;
    for (int i = 0; i < window.calls().size(); i++) {
      if (SourceAggregate.functionName(window.calls().get(i).getOperator()).equals("row_number")) {
        Term number = way.values().get(window.input().width() + i);
        List<Term> partition =
            window.partitionKeys().stream()
                .map(key -> terms.value(key, way.values(), terms.types().of(window)))
                .toList();
        known =
            known.numbered(
                new Derivation.Key(
                    number.symbol, Sql.concat(partition, List.of(number)), way.identity()));
      }
    }
    return known;
  }

  private Derivation merged(Derivation way, TrackedRel node, List<Term> groups) {
    List<Term> kept = terms.merged(node, groups);
    return way.giving(kept, kept);
  }

  private Derivation withResults(Derivation way, TrackedRel node) {
    return way.giving(
        Sql.concat(
            way.values(),
            Util.range(way.values().size(), node.width()).stream()
                .map(i -> terms.of(new Term.Result(node, i), way.identity()))
                .toList()));
  }

  private List<Derivation> inUnion(TrackedRel union, TrackedRel branch) {
    return each(
        branch, way -> way.giving(terms.united(union, way.values(), terms.types().of(branch))));
  }

  /** Rows of different branches are different rows, so each identity starts with its branch. */
  private List<Derivation> branches(List<List<Derivation>> branches) {
    return Util.range(branches.size()).stream()
        .flatMap(i -> branches.get(i).stream().map(branch(i)::and))
        .toList();
  }

  private Derivation branch(int number) {
    return Derivation.of(List.of(), List.of(terms.literal(new Term.Literal(BRANCH, number))));
  }

  private List<Derivation> matches(
      List<Derivation> lefts, List<Derivation> rights, RexNode condition, TrackedRel over) {
    return pairs(lefts, rights).stream().map(pair -> passing(pair, condition, over)).toList();
  }

  private List<Derivation> pairs(List<Derivation> lefts, List<Derivation> rights) {
    effort.spend((long) WEIGHT * lefts.size() * rights.size());
    return lefts.stream().flatMap(left -> rights.stream().map(left::and)).toList();
  }

  private Derivation passing(Derivation way, RexNode condition, TrackedRel over) {
    return way.where(terms.passes(way.values(), condition, over));
  }

  private Derivation nulls(TrackedRel side) {
    return Derivation.of(Collections.nCopies(side.width(), terms.nullValue()), List.of());
  }

  private static Derivation bare(Derivation way) {
    return Derivation.of(way.values(), List.of());
  }

  private List<Derivation> each(TrackedRel input, UnaryOperator<Derivation> step) {
    return of(input).stream().map(step).toList();
  }
}
