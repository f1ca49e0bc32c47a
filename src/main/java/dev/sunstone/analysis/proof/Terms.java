package dev.sunstone.analysis.proof;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.plan.AddAttribute;
import dev.sunstone.plan.AttributeTypes;
import dev.sunstone.plan.Constants;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.plan.ValueType;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Template;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.Util;

/** Makes the terms of one proof, and those that operators give. */
final class Terms {
  private final AttributeTypes types;
  private final Map<List<Object>, Term> made = new HashMap<>();

  Terms(AttributeTypes types) {
    this.types = types;
  }

  AttributeTypes types() {
    return types;
  }

  Term of(Term.Symbol symbol, List<Term> operands) {
    return made.computeIfAbsent(
        List.of(symbol, operands), absent -> new Term(symbol, operands, made.size()));
  }

  Term literal(Term.Literal literal) {
    return of(literal, List.of());
  }

  Term nullValue() {
    return literal(Term.Literal.NULL);
  }

  Term truth(boolean value) {
    return literal(new Term.Literal(ColumnType.BOOLEAN.sql(), value ? "TRUE" : "FALSE"));
  }

  Term newRow(LabelledTable table) {
    return of(new Term.Row(table, made.size()), List.of());
  }

  List<Term> cells(Term row, List<Integer> columns) {
    return columns.stream().map(column -> of(new Term.Cell(column), List.of(row))).toList();
  }

  List<Term> unknown(int count) {
    return Stream.generate(() -> of(new Term.Unknown(made.size()), List.of()))
        .limit(count)
        .toList();
  }

  private Term constant(RexNode expression) {
    ValueType type = types.of(expression, List.of());
    return type.equals(ValueType.NULL) && SourceOperator.literal(expression).isPresent()
        ? nullValue()
        : literal(expression, type)
            .orElseGet(() -> of(new Term.Call(sql(expression), List.of()), List.of()));
  }

  /** The known value that an expression has beside one of this type, if it is a literal. */
  Optional<Term> literal(RexNode expression, ValueType beside) {
    return SourceOperator.literal(expression)
        .flatMap(literal -> Literals.beside(literal, beside))
        .map(this::literal);
  }

  /** An expression over a row whose attributes have these types. */
  Term value(RexNode expression, List<Term> row, List<ValueType> rowTypes) {
    RexNode bare = SourceOperator.bare(expression);
    if (bare instanceof RexInputRef column) {
      return row.get(column.getIndex());
    }
    if (!(bare instanceof RexCall call) || call.getOperands().isEmpty()) {
      return constant(bare);
    }
    List<RexNode> operands = call.getOperands();
    RexNode overHoles =
        call.clone(
            call.getType(),
            Util.range(operands.size()).stream()
                .<RexNode>map(i -> new RexInputRef(i, operands.get(i).getType()))
                .toList());
    return of(
        new Term.Call(
            sql(overHoles), operands.stream().map(operand -> types.of(operand, rowTypes)).toList()),
        operands.stream().map(operand -> value(operand, row, rowTypes)).toList());
  }

  List<Term> adding(AddAttribute add, List<Term> row) {
    return Sql.concat(row, List.of(value(add.function(), row, types.of(add.input()))));
  }

  /** The row with an unknown value for each further attribute of the node. */
  List<Term> widened(List<Term> row, TrackedRel node) {
    return Sql.concat(row, unknown(node.width() - row.size()));
  }

  /** Says that a condition is TRUE on a row of the node. */
  Formula passes(List<Term> row, RexNode condition, TrackedRel node) {
    return new Conditions(this, row, types.of(node)).is(condition, true);
  }

  /** The rows that a VALUES lists. */
  List<List<Term>> rows(Constants constants) {
    List<List<Term>> rows = new ArrayList<>();
    for (List<RexLiteral> row : constants.rows()) {
      List<ValueType> rowTypes = Sql.map(row, cell -> types.of(cell, List.of()));
      rows.add(united(constants, Sql.map(row, this::constant), rowTypes));
    }
    return rows;
  }

  /** A branch's row in the types of its union. */
  List<Term> united(TrackedRel union, List<Term> row, List<ValueType> rowTypes) {
    List<Term> united = new ArrayList<>(row);
    for (int i = 0; i < row.size(); i++) {
      ValueType from = rowTypes.get(i);
      ValueType to = types.of(union).get(i);
      if (!from.isLike(to) && !from.equals(ValueType.NULL)) {
        Term.Symbol cast = new Term.Call(to.type().cast("?1"), List.of(from, to));
        united.set(
            i,
            of(
                to.equals(ValueType.UNKNOWN) ? new Term.Result(union, i) : cast,
                List.of(row.get(i))));
      }
    }
    return united;
  }

  /** The first attributes of a node that merges rows which agree on them. */
  List<Term> merged(TrackedRel node, List<Term> values) {
    return Util.range(values.size()).stream()
        .map(
            i ->
                types.of(node).get(i).isExact() || values.get(i).symbol.equals(Term.Literal.NULL)
                    ? values.get(i)
                    : of(new Term.Kept(node, i), values))
        .toList();
  }

  private static String sql(RexNode expression) {
    Dialect dialect = Dialect.standard();
    return dialect.print(
        new ExpressionSql(dialect, i -> Dsl.user(Template.of("?" + (i + 1)))).of(expression));
  }
}
