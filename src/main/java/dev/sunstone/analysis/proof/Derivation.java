package dev.sunstone.analysis.proof;

import dev.sunstone.sql.Sql;
import java.util.List;

/**
 * One way in which a plan can come to give a row.
 *
 * @param rows the rows of tables that it takes
 * @param identity what tells the row from every other row of the result
 * @param numberings the keys that ROW_NUMBER has made
 */
record Derivation(
    List<Term> rows,
    List<Formula> conditions,
    List<Term> values,
    List<Term> identity,
    List<Key> numberings) {
  /** Among the rows of one owner, a table or a numbering, these values fix the identity. */
  record Key(Object owner, List<Term> key, List<Term> identity) {}

  static Derivation of(List<Term> values, List<Term> identity) {
    return new Derivation(List.of(), List.of(), values, identity, List.of());
  }

  Derivation and(Derivation other) {
    return new Derivation(
        Sql.concat(rows, other.rows),
        Sql.concat(conditions, other.conditions),
        Sql.concat(values, other.values),
        Sql.concat(identity, other.identity),
        Sql.concat(numberings, other.numberings));
  }

  Derivation where(Formula condition) {
    return and(new Derivation(List.of(), List.of(condition), List.of(), List.of(), List.of()));
  }

  Derivation numbered(Key numbering) {
    return and(new Derivation(List.of(), List.of(), List.of(), List.of(), List.of(numbering)));
  }

  Derivation giving(List<Term> otherValues, List<Term> otherIdentity) {
    return new Derivation(rows, conditions, otherValues, otherIdentity, numberings);
  }

  Derivation giving(List<Term> otherValues) {
    return giving(otherValues, identity);
  }
}
