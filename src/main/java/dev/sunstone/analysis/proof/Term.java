package dev.sunstone.analysis.proof;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.plan.ValueType;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;

/**
 * A value that a proof speaks of without knowing it. {@link Terms} makes each one once, so terms
 * compare by identity.
 */
final class Term {
  final Symbol symbol;
  final List<Term> operands;
  final int number;

  Term(Symbol symbol, List<Term> operands, int number) {
    this.symbol = symbol;
    this.operands = operands;
    this.number = number;
  }

  /** What a term does with its operands. */
  sealed interface Symbol {}

  /** Some row of a table. */
  record Row(LabelledTable table, int number) implements Symbol {}

  /** A cell of its operand, which is a row. */
  record Cell(int column) implements Symbol {}

  /** A known value, which equals no other one. */
  record Literal(String domain, Object value) implements Symbol {
    static final Literal NULL = new Literal("", "NULL");

    /** Text has no order here, because that depends on the collation. */
    boolean isBelow(Literal other) {
      return domain.equals(other.domain)
          && (value instanceof BigDecimal number
              ? number.compareTo((BigDecimal) other.value) < 0
              : value instanceof LocalDateTime time && time.isBefore((LocalDateTime) other.value));
    }
  }

  /** A function of which only this is known: identical operands give identical results. */
  record Call(String sql, List<ValueType> operandTypes) implements Symbol {}

  /** The value that a node keeps for all those that equal one of the operands. */
  record Kept(TrackedRel node, int operand) implements Symbol {}

  /** What a node computes for the row or group that the operands identify. */
  record Result(TrackedRel node, int attribute) implements Symbol {}

  /** A value of which nothing is known. */
  record Unknown(int number) implements Symbol {}
}
