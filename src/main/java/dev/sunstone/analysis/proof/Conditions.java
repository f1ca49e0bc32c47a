package dev.sunstone.analysis.proof;

import dev.sunstone.analysis.proof.Formula.Comparison;
import dev.sunstone.analysis.proof.Formula.Relation;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.frontend.scalar.Scalar;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.plan.ValueType;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Reads conditions on one row as formulas. It understands AND, OR, NOT, comparisons, BETWEEN, IN
 * and IS NULL among values of one plain type. Any other condition implies only itself.
 */
record Conditions(Terms terms, List<Term> row, List<ValueType> rowTypes) {
  /** Says that the condition is TRUE, or that it is FALSE. */
  Formula is(RexNode wrapped, boolean truth) {
    RexNode condition = SourceOperator.bare(wrapped);
    if (condition.isAlwaysTrue() || condition.isAlwaysFalse()) {
      return junction(condition.isAlwaysTrue() == truth, List.of());
    }
    if (!(condition instanceof RexCall call)) {
      return opaque(condition, truth);
    }
    return switch (call.getKind()) {
      case NOT -> is(call.getOperands().get(0), !truth);
      case AND, OR ->
          junction(
              call.isA(SqlKind.AND) == truth,
              call.getOperands().stream().map(part -> is(part, truth)).toList());
      default ->
          SourceOperator.operands(call)
              .filter(operands -> !operands.isEmpty())
              .map(operands -> read(call.getOperator(), operands, truth))
              .orElseGet(() -> opaque(call.isA(SqlKind.EQUALS) ? inOneOrder(call) : call, truth));
    };
  }

  private @Nullable Formula read(SqlOperator operator, List<RexNode> operands, boolean truth) {
    // A constant takes its type from what it is compared with.
    RexNode leading =
        operands.stream()
            .filter(operand -> !ExpressionSql.columnsOf(operand).isEmpty())
            .findFirst()
            .orElse(operands.get(0));
    ValueType type = terms.types().of(leading, rowTypes);
    SqlKind kind = SourceOperator.scalar(operator).map(Scalar::kind).orElse(operator.getKind());
    if (kind == SqlKind.IS_NULL || kind == SqlKind.IS_NOT_NULL) {
      Term value = terms.value(leading, row, rowTypes);
      // A PostgreSQL row is neither NULL nor NOT NULL if only some of its fields are.
      if (!type.isPlain() && !type.type().isText() && !type.equals(ValueType.NULL)) {
        return null;
      }
      return truth == (kind == SqlKind.IS_NULL)
          ? Comparison.identical(value, terms.nullValue())
          : Comparison.notNull(value);
    }
    List<Term> values = operands.stream().flatMap(own -> inType(own, type).stream()).toList();
    return values.size() < operands.size()
        ? null
        : compare(kind, SourceAggregate.functionName(operator), values, truth, type.isExact());
  }

  private static @Nullable Formula compare(
      SqlKind kind, String name, List<Term> values, boolean truth, boolean isExact) {
    Term first = values.get(0);
    Term last = Util.last(values);
    return switch (kind) {
      case EQUALS, IN -> {
        Relation relation = truth ? Relation.EQUAL : Relation.UNEQUAL;
        yield junction(
            !truth,
            Util.skip(values).stream()
                .<Formula>map(other -> new Comparison(relation, first, other, isExact))
                .toList());
      }
      case NOT_EQUALS, NOT_IN -> compare(SqlKind.EQUALS, name, values, !truth, isExact);
      // Calcite gives this kind to <=> too, which is a distance in some engines.
      case IS_NOT_DISTINCT_FROM, IS_DISTINCT_FROM ->
          truth == (kind == SqlKind.IS_NOT_DISTINCT_FROM) && !name.equals("<=>")
              ? new Comparison(Relation.SAME, first, last, isExact)
              : null;
      case LESS_THAN -> below(first, last, truth);
      case GREATER_THAN_OR_EQUAL -> below(first, last, !truth);
      case GREATER_THAN -> below(last, first, truth);
      case LESS_THAN_OR_EQUAL -> below(last, first, !truth);
      // NOT BETWEEN and BETWEEN SYMMETRIC have this kind too.
      case BETWEEN -> {
        boolean isIn = truth != name.startsWith("not ");
        yield name.endsWith(" asymmetric")
            ? junction(isIn, List.of(below(first, values.get(1), !isIn), below(last, first, !isIn)))
            : null;
      }
      default -> null;
    };
  }

  private static Formula below(Term low, Term high, boolean isSo) {
    return isSo
        ? new Comparison(Relation.BELOW, low, high, false)
        : new Comparison(Relation.AT_MOST, high, low, false);
  }

  private static Formula junction(boolean isAll, List<Formula> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    return isAll ? new Formula.All(parts) : new Formula.Any(parts);
  }

  private Formula opaque(RexNode condition, boolean truth) {
    Term.Call asCondition = new Term.Call("CAST(?1 AS BOOLEAN)", List.of());
    return Comparison.identical(
        terms.of(asCondition, List.of(terms.value(condition, row, rowTypes))), terms.truth(truth));
  }

  private RexNode inOneOrder(RexCall equality) {
    return equality.clone(
        equality.getType(),
        equality.getOperands().stream()
            .sorted(Comparator.comparingInt(side -> terms.value(side, row, rowTypes).number))
            .toList());
  }

  private Optional<Term> inType(RexNode operand, ValueType type) {
    Optional<Term> literal = terms.literal(operand, type);
    return literal.isEmpty() && type.isPlain() && type.isLike(terms.types().of(operand, rowTypes))
        ? Optional.of(terms.value(operand, row, rowTypes))
        : literal;
  }
}
