package dev.sunstone.analysis.proof;

import dev.sunstone.analysis.proof.Formula.Comparison;
import dev.sunstone.analysis.proof.Formula.Relation;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.sql.Template;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads conditions on one row as formulas. It understands AND, OR, NOT, comparisons, BETWEEN, IN
 * and IS NULL among values of one plain type. Any other condition implies only itself.
 */
final class Conditions {
  private static final String HOLE = "\0";
  private static final Pattern OPERAND =
      Pattern.compile(
          "\0|\\(:\\w+\\)|\\(-[\\d.]+\\)|[\\d.]+|(?:DATE |TIMESTAMP )?'(?:[^']++|'')*+'");

  private final Terms terms;
  private final List<Term> row;
  private final List<ValueType> rowTypes;

  /** A constant's meaning depends on what it is compared with, so it keeps its SQL. */
  private record Operand(Term term, ValueType type, Optional<String> constant) {}

  Conditions(Terms terms, List<Term> row, List<ValueType> rowTypes) {
    this.terms = terms;
    this.row = row;
    this.rowTypes = rowTypes;
  }

  /** Says that the condition is TRUE, or that it is FALSE. */
  Formula is(RexNode wrapped, boolean truth) {
    RexNode condition = Terms.bare(wrapped);
    if (condition.isAlwaysTrue() || condition.isAlwaysFalse()) {
      return junction(condition.isAlwaysTrue() == truth, List.of());
    }
    if (!(condition instanceof RexCall call)) {
      return opaque(condition, truth);
    }
    List<RexNode> operands = call.getOperands();
    return switch (call.getKind()) {
      case NOT -> is(operands.get(0), !truth);
      case AND, OR ->
          junction(
              call.isA(SqlKind.AND) == truth,
              operands.stream().map(part -> is(part, truth)).toList());
      case EQUALS ->
          read("(_ = _)", operands(operands), truth)
              .orElseGet(() -> opaque(inOneOrder(call), truth));
      case IS_NOT_DISTINCT_FROM ->
          read("(_ IS NOT DISTINCT FROM _)", operands(operands), truth)
              .orElseGet(() -> opaque(call, truth));
      default ->
          Optional.of(call.getOperator())
              .filter(SourceOperator.class::isInstance)
              .flatMap(own -> read(((SourceOperator) own).template(), operands(operands), truth))
              .orElseGet(() -> opaque(call, truth));
    };
  }

  private Optional<Formula> read(Template template, List<Operand> inHoles, boolean truth) {
    Iterator<Operand> holes = inHoles.iterator();
    List<Operand> operands = new ArrayList<>();
    String form =
        OPERAND
            .matcher(String.join(HOLE, template.pieces()))
            .replaceAll(
                found -> {
                  operands.add(found.group().equals(HOLE) ? holes.next() : constant(found.group()));
                  return "_";
                });
    return holes.hasNext() || operands.size() != StringUtils.countMatches(form, '_')
        ? Optional.empty()
        : read(form, operands, truth);
  }

  private Optional<Formula> read(String form, List<Operand> operands, boolean truth) {
    if (operands.isEmpty()) {
      return Optional.empty();
    }
    Operand leading =
        operands.stream()
            .filter(operand -> operand.constant.isEmpty())
            .findFirst()
            .orElse(operands.get(0));
    List<Term> values =
        operands.stream().flatMap(operand -> inType(operand, leading.type).stream()).toList();
    // A PostgreSQL row is neither NULL nor NOT NULL if only some of its fields are.
    boolean isScalar =
        leading.type.isPlain()
            || leading.type.type().isText()
            || leading.type.equals(ValueType.NULL);
    boolean isSo = truth != form.contains(" NOT ");
    String plain = form.replace(" NOT ", " ").replace(", _", "");
    if (plain.equals("(_ IS NULL)") && isScalar) {
      return Optional.of(
          isSo
              ? Comparison.identical(leading.term, terms.nullValue())
              : Comparison.notNull(leading.term));
    }
    return values.size() < operands.size()
        ? Optional.empty()
        : Optional.ofNullable(compare(plain, values, isSo, leading.type.isExact()));
  }

  private static @Nullable Formula compare(
      String form, List<Term> values, boolean isSo, boolean isExact) {
    Term first = values.get(0);
    Term last = Util.last(values);
    return switch (form) {
      case "(_ = _)", "(_ IN (_))" ->
          junction(
              !isSo,
              Util.skip(values).stream()
                  .<Formula>map(
                      other ->
                          new Comparison(
                              isSo ? Relation.EQUAL : Relation.UNEQUAL, first, other, isExact))
                  .toList());
      case "(_ <> _)", "(_ != _)" -> compare("(_ = _)", values, !isSo, isExact);
      case "(_ IS DISTINCT FROM _)" ->
          isSo ? null : new Comparison(Relation.SAME, first, last, isExact);
      case "(_ < _)" -> below(first, last, isSo);
      case "(_ >= _)" -> below(first, last, !isSo);
      case "(_ > _)" -> below(last, first, isSo);
      case "(_ <= _)" -> below(last, first, !isSo);
      case "(_ BETWEEN _ AND _)" ->
          junction(isSo, List.of(below(first, values.get(1), !isSo), below(last, first, !isSo)));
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

  private Optional<Term> inType(Operand operand, ValueType type) {
    return operand
        .constant
        .flatMap(type::literal)
        .map(terms::literal)
        .or(
            () ->
                Optional.of(operand.term)
                    .filter(own -> type.isPlain() && type.isLike(operand.type)));
  }

  private List<Operand> operands(List<RexNode> expressions) {
    return expressions.stream()
        .map(
            expression ->
                new Operand(
                    terms.value(expression, row, rowTypes),
                    terms.types().of(expression, rowTypes),
                    SourceOperator.constant(Terms.bare(expression))))
        .toList();
  }

  private Operand constant(String sql) {
    return new Operand(terms.constant(sql), terms.types().ofConstant(sql), Optional.of(sql));
  }
}
