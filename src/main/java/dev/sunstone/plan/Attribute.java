package dev.sunstone.plan;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.sunstone.sql.Sql;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A column of a tracked node.
 *
 * @param table the input that it was carried from, or empty if it was computed
 * @param flagged whether its value can be wrong
 * @param sources the flagged input columns that its value is computed from
 * @param isRank whether it is a row's place in some order
 */
public record Attribute(
    String name, String table, boolean flagged, Set<InputColumn> sources, boolean isRank) {
  Attribute(String name, String table, boolean flagged, Set<InputColumn> sources) {
    this(name, table, flagged, sources, false);
  }

  /** An attribute that is computed from others. It can also be wrong through the rows it spans. */
  static Attribute computed(String name, List<Attribute> from, boolean spansFlaggedRows) {
    Set<InputColumn> sources = new LinkedHashSet<>();
    from.forEach(attribute -> sources.addAll(attribute.sources));
    return new Attribute(
        name, "", spansFlaggedRows || from.stream().anyMatch(Attribute::flagged), sources);
  }

  /** The names, with the table's before each that occurs twice. */
  static List<String> distinctNames(List<Attribute> attributes) {
    Multiset<String> names = HashMultiset.create(Sql.map(attributes, Attribute::name));
    return Sql.map(
        attributes,
        a -> names.count(a.name) > 1 && !a.table.isEmpty() ? a.table + "." + a.name : a.name);
  }

  Attribute in(String other) {
    return new Attribute(name, other, flagged, sources, isRank);
  }

  Attribute named(String other) {
    return new Attribute(other, table, flagged, sources, isRank);
  }

  Attribute asRank() {
    return new Attribute(name, table, flagged, sources, true);
  }
}
