package dev.sunstone.analysis.proof;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sunstone.analysis.proof.Formula.Comparison;
import dev.sunstone.analysis.proof.Formula.Relation;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.util.Util;

/**
 * What follows from some comparisons and keys. Terms fall into classes twice: those that are equal
 * or both NULL, and those that are identical. Only the second lets one stand for another inside a
 * function.
 */
final class Facts {
  private final Terms terms;
  private final Effort effort;
  private final Map<Term, Term> equal = new LinkedHashMap<>();
  private final Map<Term, Term> identical = new HashMap<>();
  private final Map<List<Object>, Term> bySignature = new HashMap<>();
  private final List<Comparison> known = new ArrayList<>();
  private boolean hasClash;
  private int merges;

  /** A class that is reached from another along the order, and whether it lies strictly above. */
  private record Step(Term to, boolean isStrict) {}

  /**
   * Assumes the comparisons, and that no two of the rows agree on a key unless they are one row.
   */
  Facts(Terms terms, Effort effort, List<Comparison> assumed, List<Derivation.Key> keys) {
    this.terms = terms;
    this.effort = effort;
    for (Comparison fact : assumed) {
      if (fact.relation() == Relation.SAME || fact.relation() == Relation.EQUAL) {
        merge(fact.left(), fact.right(), fact.isExact());
      }
      if (fact.relation() != Relation.SAME) {
        known.add(fact);
        register(fact.left());
        register(fact.right());
      }
    }
    int before;
    do {
      before = merges;
      keys.forEach(one -> keys.forEach(other -> chase(one, other)));
      effort.spend((long) keys.size() * keys.size() + equal.size());
      bySignature.clear();
      List.copyOf(equal.keySet()).forEach(this::mergeWithCongruent);
    } while (merges > before);
  }

  /** Whether no data fits, so that anything follows. */
  boolean isImpossible() {
    return hasClash || known.stream().anyMatch(this::isFalse);
  }

  private boolean isFalse(Comparison fact) {
    return areSame(fact.left(), terms.nullValue())
        || areSame(fact.right(), terms.nullValue())
        || switch (fact.relation()) {
          case UNEQUAL -> areSame(fact.left(), fact.right());
          case BELOW, AT_MOST ->
              isBelow(fact.right(), fact.left(), fact.relation() == Relation.AT_MOST);
          case SAME, EQUAL -> false;
        };
  }

  boolean areSame(Term one, Term other) {
    return classOf(one).equals(classOf(other));
  }

  boolean areSame(List<Term> some, List<Term> others) {
    return some.size() == others.size()
        && Util.range(some.size()).stream().allMatch(i -> areSame(some.get(i), others.get(i)));
  }

  boolean imply(Comparison claim) {
    Term left = claim.left();
    Term right = claim.right();
    effort.spend(1 + known.size() / 8);
    return switch (claim.relation()) {
      case SAME -> areSame(left, right);
      case EQUAL -> isNotNull(left) && isBelow(left, right, false) && isBelow(right, left, false);
      case AT_MOST -> isNotNull(left) && isBelow(left, right, false);
      case BELOW -> isBelow(left, right, true);
      case UNEQUAL -> areUnequal(left, right);
    };
  }

  private boolean areUnequal(Term left, Term right) {
    boolean areTwoLiterals =
        literal(left).isPresent() && literal(right).isPresent() && !areSame(left, right);
    return areTwoLiterals
        || isBelow(left, right, true)
        || isBelow(right, left, true)
        || known.stream()
            .filter(fact -> fact.relation() == Relation.UNEQUAL)
            .anyMatch(
                fact ->
                    areSame(List.of(fact.left(), fact.right()), List.of(left, right))
                        || areSame(List.of(fact.left(), fact.right()), List.of(right, left)));
  }

  private boolean isNotNull(Term value) {
    return literal(value).isPresent()
        || known.stream()
            .anyMatch(fact -> areSame(fact.left(), value) || areSame(fact.right(), value));
  }

  /**
   * Searches for a chain of known comparisons, which may also step from a literal to a higher one.
   */
  private boolean isBelow(Term low, Term high, boolean strictly) {
    List<Comparison> order =
        known.stream()
            .filter(
                fact -> fact.relation() == Relation.BELOW || fact.relation() == Relation.AT_MOST)
            .toList();
    List<Term> stops = Sql.concat(order.stream().map(Comparison::left).toList(), List.of(high));
    Traverser<Step> upwards = Traverser.forGraph(from -> stepsUp(from, order, stops));
    return Streams.stream(upwards.breadthFirst(new Step(classOf(low), false)))
        .anyMatch(step -> areSame(step.to, high) && (step.isStrict || !strictly));
  }

  private List<Step> stepsUp(Step from, List<Comparison> order, List<Term> stops) {
    List<Step> steps = new ArrayList<>();
    for (Comparison fact : order) {
      if (areSame(fact.left(), from.to)) {
        steps.add(
            new Step(classOf(fact.right()), from.isStrict || fact.relation() == Relation.BELOW));
      }
    }
    for (Term stop : stops) {
      if (literal(from.to).flatMap(own -> literal(stop).filter(own::isBelow)).isPresent()) {
        steps.add(new Step(classOf(stop), true));
      }
    }
    return steps;
  }

  private Optional<Term.Literal> literal(Term value) {
    return classOf(value).symbol instanceof Term.Literal literal
            && !literal.equals(Term.Literal.NULL)
        ? Optional.of(literal)
        : Optional.empty();
  }

  private void chase(Derivation.Key one, Derivation.Key other) {
    if (one.owner().equals(other.owner()) && areSame(one.key(), other.key())) {
      // Identities that differ in length already differ in a branch.
      Streams.forEachPair(
          one.identity().stream(), other.identity().stream(), (a, b) -> merge(a, b, true));
    }
  }

  private Term classOf(Term term) {
    register(term);
    return root(equal, term);
  }

  private void register(Term term) {
    if (!equal.containsKey(term)) {
      term.operands.forEach(this::register);
      equal.put(term, term);
      identical.put(term, term);
      merges++;
      if (term.symbol instanceof Term.Kept kept) {
        merge(term, term.operands.get(kept.operand()), false);
      }
      mergeWithCongruent(term);
    }
  }

  private void mergeWithCongruent(Term term) {
    List<Object> signature =
        List.of(
            term.symbol, term.operands.stream().map(operand -> root(identical, operand)).toList());
    merge(term, bySignature.computeIfAbsent(signature, absent -> term), true);
  }

  /** A literal stays the root of its class, and so does the older of two other terms. */
  private void merge(Term newer, Term older, boolean areIdentical) {
    Term one = classOf(newer);
    Term other = classOf(older);
    if (!one.equals(other)) {
      boolean isLiteral = one.symbol instanceof Term.Literal;
      hasClash |= isLiteral && other.symbol instanceof Term.Literal;
      equal.put(isLiteral ? other : one, isLiteral ? one : other);
      merges++;
    }
    if (areIdentical && !root(identical, newer).equals(root(identical, older))) {
      identical.put(root(identical, newer), root(identical, older));
      merges++;
    }
  }

  private static Term root(Map<Term, Term> parents, Term term) {
    Term parent = requireNonNull(parents.get(term));
    return parent.equals(term) ? term : root(parents, parent);
  }
}
