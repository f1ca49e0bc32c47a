package dev.sunstone.sql;

import java.util.List;

/** A condition of a WHERE clause. */
public sealed interface Condition {
  /** One with no sub-query of Sunstone's in it. */
  record Scalar(String sql) implements Condition {}

  /** Whether a query has a row. */
  record Exists(Query query) implements Condition {}

  /** NOT. */
  record Negated(Condition operand) implements Condition {}

  /** AND or OR. */
  record Junction(boolean isAnd, List<Condition> operands) implements Condition {}

  static List<Condition> scalars(List<String> tests) {
    return tests.stream().<Condition>map(Scalar::new).toList();
  }
}
