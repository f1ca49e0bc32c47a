package dev.sunstone.plan;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.frontend.scalar.Scalar;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.util.Util;

/**
 * The functional dependencies of a plan: which attributes determine which, and the rows they come
 * from. Attributes and row identities are numbered alike, as facts.
 */
final class Dependencies {
  private final boolean provenOnly;
  private final List<Rule> rules = new ArrayList<>();
  private final Map<Integer, SqlLiteral> literals = new HashMap<>();
  private final IdentityHashMap<Scan, Integer> scanRows = new IdentityHashMap<>();
  private final Set<Integer> keyParts = new HashSet<>();
  private final Map<Set<Integer>, Set<Integer>> groupings = new HashMap<>();
  private int facts;

  /** A node's attributes, and the identities that together make one of its rows. */
  record Rows(List<Integer> attributes, Set<Integer> identities) {
    Set<Integer> at(Collection<Integer> positions) {
      return positions.stream().map(attributes::get).collect(Collectors.toSet());
    }
  }

  /**
   * All that is kept of a large node that others read: its key, the parts of keys that it shows,
   * and its GROUP BY columns.
   */
  record Summary(
      Optional<List<Integer>> key, List<Integer> keyParts, Optional<List<Integer>> groups) {}

  private record Rule(Predicate<Set<Integer>> applies, Collection<Integer> gives) {}

  /**
   * Starts an analysis.
   *
   * @param provenOnly whether to use only what holds in every world, and not every declared key
   */
  Dependencies(boolean provenOnly) {
    this.provenOnly = provenOnly;
  }

  /** Whether these attributes tell the node's rows apart in every world. */
  static boolean identify(List<Integer> attributes, TrackedRel node) {
    Dependencies proven = new Dependencies(true);
    Rows rows = proven.of(node);
    return proven.determines(rows.at(attributes), rows.identities());
  }

  boolean determines(Set<Integer> given, Set<Integer> wanted) {
    return determines(given, wanted, rules);
  }

  private static boolean determines(Set<Integer> given, Set<Integer> wanted, List<Rule> rules) {
    Set<Integer> known = new HashSet<>(given);
    boolean grew = true;
    while (grew && !known.containsAll(wanted)) {
      grew = false;
      for (Rule rule : rules) {
        grew |=
            !known.containsAll(rule.gives())
                && rule.applies().test(known)
                && known.addAll(rule.gives());
      }
    }
    return known.containsAll(wanted);
  }

  /** Whether the attribute is, or equals, part of an input's key or of a group. */
  boolean isKeyPart(int attribute) {
    return keyParts.contains(attribute);
  }

  /** The identity of a scan's rows. A scan that a collapse hides has none here. */
  Optional<Integer> identity(Scan scan) {
    return Optional.ofNullable(scanRows.get(scan));
  }

  Rows of(TrackedRel node) {
    return node.accept(new RowFacts(this));
  }

  /** A minimal set of key parts that tells the node's rows apart, if it shows one. */
  Summary summary(TrackedRel node) {
    Rows rows = of(node);
    List<Integer> candidates =
        Util.range(node.width()).stream().filter(i -> isKeyPart(rows.attributes().get(i))).toList();
    return new Summary(
        key(rows, candidates),
        candidates,
        Optional.ofNullable(groupings.get(rows.identities()))
            .filter(rows.attributes()::containsAll)
            .map(groups -> groups.stream().map(rows.attributes()::indexOf).sorted().toList()));
  }

  Optional<List<Integer>> key(Rows rows, List<Integer> candidates) {
    if (!determines(rows.at(candidates), rows.identities())) {
      return Optional.empty();
    }
    List<Integer> key = candidates;
    for (Integer spare : Lists.reverse(candidates)) {
      List<Integer> fewer = key.stream().filter(column -> !column.equals(spare)).toList();
      if (determines(rows.at(fewer), rows.identities())) {
        key = fewer;
      }
    }
    return Optional.of(key);
  }

  Rows summarised(Named node) {
    Summary summary = node.summary(provenOnly);
    Rows rows = unrelated(node.width());
    summary.key.ifPresent(key -> add(rows.at(key), rows.identities()));
    keyParts.addAll(rows.at(summary.keyParts));
    summary.groups.ifPresent(groups -> groupings.put(rows.identities(), rows.at(groups)));
    return rows;
  }

  static Rows both(Rows left, Rows right) {
    return new Rows(
        Sql.concat(left.attributes(), right.attributes()),
        Sets.union(left.identities(), right.identities()));
  }

  /** Takes in the equalities that hold on every row which passes the condition. */
  void equate(Rows rows, RexNode condition, List<Attribute> attributes) {
    for (RexNode conjunct : RelOptUtil.conjunctions(condition)) {
      boolean readsFlags =
          ExpressionSql.columnsOf(conjunct).stream().anyMatch(i -> attributes.get(i).flagged());
      if (!conjunct.isA(EnumSet.of(SqlKind.EQUALS, SqlKind.IS_NOT_DISTINCT_FROM))
          || (provenOnly && readsFlags)) {
        continue;
      }
      List<RexNode> sides = ((RexCall) conjunct).getOperands();
      for (int i = 0; i < 2; i++) {
        Set<Integer> other = rows.at(ExpressionSql.columnsOf(sides.get(1 - i)));
        // A port must show a key in full, even a part that its filter fixes.
        if (sides.get(i) instanceof RexInputRef column && (provenOnly || !other.isEmpty())) {
          add(other, rows.at(List.of(column.getIndex())));
        }
      }
      Equality.of(conjunct)
          .map(e -> rows.at(List.of(e.first(), e.second())))
          .filter(pair -> !Collections.disjoint(pair, keyParts))
          .ifPresent(keyParts::addAll);
    }
  }

  /** For the operators that keep their input's rows apart, and may add attributes. */
  Rows widened(TrackedRel node) {
    Rows in = of(node.input());
    List<Integer> added = fresh(node.width() - node.input().width());
    if (node instanceof AddAttribute add) {
      SourceOperator.constant(add.function())
          .flatMap(Scalar::literal)
          .filter(Dependencies::isTag)
          .ifPresent(literal -> literals.put(added.get(0), literal));
    }
    add(in.identities(), added);
    return both(in, new Rows(added, Set.of()));
  }

  /** Whether a literal can tell a union's branches apart, whatever type the union gives it. */
  private static boolean isTag(SqlLiteral literal) {
    return literal instanceof SqlCharStringLiteral
        || literal.getValue() instanceof Boolean
        || (literal instanceof SqlNumericLiteral number && number.isExact() && number.isInteger());
  }

  Rows scan(Scan scan) {
    Rows rows = unrelated(scan.width());
    scanRows.put(scan, rows.identities().iterator().next());
    LabelledTable table = scan.table();
    if (!table.key().isEmpty() && scan.columns().containsAll(table.key())) {
      List<Integer> positions = table.key().stream().map(scan.columns()::indexOf).toList();
      Set<Integer> key = rows.at(positions);
      keyParts.addAll(key);
      // A flagged key of one column takes fresh values, which identify as well as any.
      boolean stable =
          key.size() == 1 || scan.attributes(positions).stream().noneMatch(Attribute::flagged);
      // Verifying costs a pass over the table, so it waits until the key is needed.
      rules.add(
          new Rule(
              known -> known.containsAll(key) && (!provenOnly || (stable && table.keyIsVerified())),
              rows.identities()));
    }
    return rows;
  }

  /** The padded side adds nothing to a row's identity if it is a lookup. */
  Rows outerJoin(OuterJoin join) {
    Rows left = of(join.input());
    Rows right = of(join.right());
    Rows rows = both(left, right);
    if (join.type() != JoinRelType.FULL) {
      Rows kept = join.type() == JoinRelType.LEFT ? left : right;
      Rows padded = join.type() == JoinRelType.LEFT ? right : left;
      int before = rules.size();
      equate(rows, join.condition(), join.attributes());
      boolean isLookup = determines(kept.identities(), padded.identities());
      rules.subList(before, rules.size()).clear();
      if (isLookup) {
        return new Rows(rows.attributes(), kept.identities());
      }
    }
    // Padding puts NULL into the keys of both sides, which nothing has verified.
    return provenOnly ? unrelated(join.width()) : rows;
  }

  Rows aggregation(Aggregation aggregation) {
    Rows in = of(aggregation.input());
    if (provenOnly && aggregation.groupingSets().size() > 1) {
      return unrelated(aggregation.width());
    }
    List<Integer> groups = aggregation.groups().stream().map(in.attributes()::get).toList();
    Rows rows = both(new Rows(groups, Set.of()), unrelated(aggregation.calls().size()));
    add(groups, rows.identities());
    add(rows.identities(), groups);
    keyParts.addAll(groups);
    // A DISTINCT above a GROUP BY changes nothing, as long as it keeps the groups.
    Optional.ofNullable(
            aggregation.isGroupBy() ? Set.copyOf(groups) : groupings.get(in.identities()))
        .filter(groups::containsAll)
        .ifPresent(by -> groupings.put(rows.identities(), by));
    return rows;
  }

  /**
   * Attributes identify a union's rows if they do in each branch, and a literal tells the branches
   * apart.
   */
  Rows union(UnionAll union) {
    List<Rows> branches = union.children().stream().map(this::of).toList();
    List<Rule> ofBranches = List.copyOf(rules);
    Rows rows = unrelated(union.width());
    for (int i = 0; i < union.width(); i++) {
      int position = i;
      if (branches.stream()
          .map(b -> b.attributes().get(position))
          .anyMatch(a -> keyParts.contains(a) || literals.containsKey(a))) {
        keyParts.add(rows.attributes().get(i));
      }
    }
    branches.stream()
        .map(Rows::identities)
        .filter(own -> !own.isEmpty())
        .forEach(own -> add(own, rows.identities()));
    Predicate<Set<Integer>> applies =
        known -> {
          List<Integer> shown =
              Util.range(union.width()).stream()
                  .filter(i -> known.contains(rows.attributes().get(i)))
                  .toList();
          return Lists.cartesianProduct(branches, branches).stream()
                  .allMatch(
                      pair ->
                          pair.get(0).equals(pair.get(1))
                              || differ(pair.get(0), pair.get(1), shown))
              && branches.stream()
                  .allMatch(own -> determines(own.at(shown), own.identities(), ofBranches));
        };
    rules.add(new Rule(applies, rows.identities()));
    return rows;
  }

  private boolean differ(Rows one, Rows other, List<Integer> positions) {
    return positions.stream()
        .anyMatch(
            i -> {
              SqlLiteral a = literals.get(one.attributes().get(i));
              SqlLiteral b = literals.get(other.attributes().get(i));
              return a != null
                  && b != null
                  && a.getTypeName() == b.getTypeName()
                  && !Objects.equals(a.toValue(), b.toValue());
            });
  }

  /** Rows of which nothing is known but that each has its attributes. */
  Rows unrelated(int width) {
    Rows rows = new Rows(fresh(width), Set.copyOf(fresh(1)));
    add(rows.identities(), rows.attributes());
    return rows;
  }

  void add(Collection<Integer> given, Collection<Integer> gives) {
    rules.add(new Rule(known -> known.containsAll(given), gives));
  }

  List<Integer> fresh(int count) {
    facts += count;
    return Util.range(facts - count, facts);
  }
}
