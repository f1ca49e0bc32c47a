package dev.sunstone.analysis.proof;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.sunstone.analysis.proof.Formula.Comparison;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Engine;
import dev.sunstone.plan.AttributeTypes;
import dev.sunstone.plan.Scan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * Proves a claim for all data, or gives up. For containment, it takes each derivation of the query
 * as a database of its own and runs the port on it, which decides the matter for unions of
 * select-project-join queries with equalities. For uniqueness, it shows that two derivations which
 * agree are of one row.
 */
public final class Prover {
  private final Terms terms;
  private final Effort effort = new Effort();
  private final Set<LabelledTable> keyed;

  private Prover(AttributeTypes types, Set<LabelledTable> keyed) {
    this.terms = new Terms(types);
    this.keyed = keyed;
  }

  /** The tables on whose keys a proof rests, none of them spare. Nothing if there is no proof. */
  public static Optional<List<LabelledTable>> prove(Claim claim, Engine engine) {
    AttributeTypes types = new AttributeTypes(engine);
    Predicate<Set<LabelledTable>> suffices = keys -> new Prover(types, keys).proves(claim);
    if (suffices.test(Set.of())) {
      return Optional.of(List.of());
    }
    Set<LabelledTable> needed =
        claim.plans().stream()
            .flatMap(plan -> plan.nodes(Scan.class).stream())
            .map(Scan::table)
            .filter(table -> !table.key().isEmpty())
            .collect(Collectors.toCollection(LinkedHashSet::new));
    if (needed.isEmpty() || !suffices.test(needed)) {
      return Optional.empty();
    }
    for (LabelledTable table : List.copyOf(needed)) {
      if (suffices.test(Sets.difference(needed, Set.of(table)))) {
        needed.remove(table);
      }
    }
    return Optional.of(List.copyOf(needed));
  }

  private boolean proves(Claim claim) {
    Derivations derivations = new Derivations(terms, effort);
    try {
      if (claim instanceof Claim.Contains contains) {
        return derivations.of(contains.query()).stream().allMatch(way -> isInPort(claim, way));
      }
      List<Derivation> others = derivations.of(claim.port());
      return derivations.of(claim.port()).stream()
          .allMatch(one -> others.stream().allMatch(other -> areOneRow(claim, one, other)));
    } catch (Effort.Spent tooLarge) {
      return false;
    }
  }

  private boolean isInPort(Claim claim, Derivation way) {
    return inEveryCase(
        way,
        (facts, isKnown) ->
            new SureRows(terms, effort, way.rows(), isKnown)
                .of(claim.port()).stream()
                    .anyMatch(
                        row -> facts.areSame(Util.select(row, claim.columns()), way.values())));
  }

  private boolean areOneRow(Claim claim, Derivation one, Derivation other) {
    return inEveryCase(
        one.and(other).where(agree(claim, one, other, terms.types())),
        (facts, isKnown) -> facts.areSame(one.identity(), other.identity()));
  }

  static Formula agree(Claim claim, Derivation one, Derivation other, AttributeTypes types) {
    List<Formula> parts = new ArrayList<>();
    for (int i : claim.columns()) {
      boolean isExact = types.of(claim.port()).get(i).isExact();
      parts.add(
          new Comparison(
              Formula.Relation.SAME, one.values().get(i), other.values().get(i), isExact));
    }
    return new Formula.All(parts);
  }

  private boolean inEveryCase(Derivation way, BiPredicate<Facts, Predicate<Formula>> goal) {
    List<Derivation.Key> keys = new ArrayList<>(way.numberings());
    List<Formula> conditions = new ArrayList<>(way.conditions());
    for (Term row : way.rows()) {
      LabelledTable table = ((Term.Row) row.symbol).table();
      if (keyed.contains(table)) {
        List<Term> key = terms.cells(row, table.key());
        keys.add(new Derivation.Key(table, key, List.of(row)));
        key.forEach(cell -> conditions.add(Comparison.notNull(cell)));
      }
    }
    return inEveryCase(conditions.stream().flatMap(Prover::conjuncts).toList(), keys, goal);
  }

  /** An OR is split into its cases only if the goal does not follow without that. */
  private boolean inEveryCase(
      List<Formula> known, List<Derivation.Key> keys, BiPredicate<Facts, Predicate<Formula>> goal) {
    Facts facts =
        new Facts(
            terms, effort, Lists.newArrayList(Iterables.filter(known, Comparison.class)), keys);
    if (facts.isImpossible() || goal.test(facts, formula -> follows(formula, facts, known))) {
      return true;
    }
    return Streams.stream(Iterables.filter(known, Formula.Any.class))
        .min(Comparator.comparingInt(choice -> choice.parts().size()))
        .filter(
            choice ->
                choice.parts().stream()
                    .allMatch(part -> inEveryCase(choosing(known, choice, part), keys, goal)))
        .isPresent();
  }

  private static List<Formula> choosing(List<Formula> known, Formula choice, Formula part) {
    return Stream.concat(known.stream().filter(other -> !other.equals(choice)), conjuncts(part))
        .toList();
  }

  private static boolean follows(Formula formula, Facts facts, List<Formula> known) {
    if (formula instanceof Formula.All all) {
      return all.parts().stream().allMatch(part -> follows(part, facts, known));
    } else if (formula instanceof Formula.Any any) {
      return known.contains(any)
          || any.parts().stream().anyMatch(part -> follows(part, facts, known));
    }
    return formula instanceof Comparison comparison && facts.imply(comparison);
  }

  private static Stream<Formula> conjuncts(Formula formula) {
    return formula instanceof Formula.All all
        ? all.parts().stream().flatMap(Prover::conjuncts)
        : Stream.of(formula instanceof Formula.Partner partner ? partner.mark() : formula);
  }
}
