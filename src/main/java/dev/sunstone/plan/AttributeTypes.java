package dev.sunstone.plan;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.frontend.scalar.OrderDependence;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * The types of a plan's attributes and expressions. Calcite knows none, so the engine describes
 * each function over NULLs of its operands' types. What it refuses is {@link ValueType#UNKNOWN}.
 */
public final class AttributeTypes {
  private final Engine engine;
  private final IdentityHashMap<TrackedRel, List<ValueType>> ofNodes = new IdentityHashMap<>();
  private final Map<Relation, Optional<ColumnType>> described = new HashMap<>();

  public AttributeTypes(Engine engine) {
    this.engine = engine;
  }

  public List<ValueType> of(TrackedRel node) {
    List<ValueType> types = ofNodes.get(node);
    if (types == null) {
      types = Util.range(node.width()).stream().map(attribute -> of(node, attribute)).toList();
      ofNodes.put(node, types);
    }
    return types;
  }

  public ValueType of(RexNode expression, List<ValueType> row) {
    if (expression instanceof RexInputRef column) {
      return row.get(column.getIndex());
    }
    return SourceOperator.literal(expression).filter(SqlUtil::isNull).isPresent()
        ? ValueType.NULL
        : over(sql(expression), ExpressionSql.columnsOf(expression), row);
  }

  /** The engine's own type for a function, even one that is a bare NULL, unless it refuses that. */
  public Optional<ColumnType> described(RexNode function, IntFunction<ColumnType> column) {
    IntFunction<Expr> nulls = i -> NULL.cast(column.apply(i));
    return ask(overNulls(sql(function), ExpressionSql.columnsOf(function), nulls));
  }

  /** Whether all of a plan's types are known with no statement to the engine. */
  public static boolean areKnown(TrackedRel plan) {
    return plan.nodes().noneMatch(AttributeTypes::computes);
  }

  private static boolean computes(TrackedRel node) {
    return (node instanceof AddAttribute add && !add.isTest())
        || (node instanceof Aggregation grouped && !grouped.calls().isEmpty())
        || node instanceof Constants
        || node instanceof UnionAll
        || node instanceof SetOperation
        || node instanceof Windowing
        || node instanceof Unnest;
  }

  private ValueType of(TrackedRel node, int at) {
    if (node instanceof Scan scan) {
      int column = scan.columns().get(at);
      return ValueType.of(
          scan.table().columns().get(column).type(), scan.table().table().isCollated(column));
    } else if (node instanceof Opaque opaque) {
      return ValueType.of(opaque.sql().columns().get(at).type(), true);
    } else if (node instanceof DropAttribute drop) {
      return of(drop.input()).get(drop.kept().get(at));
    } else if (node instanceof UnionAll || node instanceof SetOperation) {
      return united(node.children().stream().map(branch -> of(branch).get(at)).toList());
    } else if (node instanceof Constants constants) {
      // Calcite puts no rows in place of WHERE FALSE, and so loses types that a union would take.
      return constants.rows().isEmpty()
          ? ValueType.UNKNOWN
          : united(constants.rows().stream().map(row -> of(row.get(at), List.of())).toList());
    } else if (node instanceof Aggregation grouped) {
      int groups = grouped.groups().size();
      return at < groups
          ? of(grouped.input()).get(grouped.groups().get(at))
          : result(grouped.calls().get(at - groups), of(grouped.input()));
    } else if (at < node.input().width()) {
      return of(node.input()).get(at);
    } else if (node instanceof CrossProduct || node instanceof OuterJoin) {
      return of(node.children().get(1)).get(at - node.input().width());
    } else if (node instanceof Windowing window) {
      return result(window.calls().get(at - node.input().width()), of(node.input()));
    }
    return node instanceof AddBoolean || (node instanceof AddAttribute add && add.isTest())
        ? ValueType.of(ColumnType.BOOLEAN, false)
        : of(node.expressions().get(at - node.input().width()), of(node.input()));
  }

  private ValueType result(AggregateCall call, List<ValueType> row) {
    SqlOperator function = call.getAggregation();
    if (function.equals(SourceAggregate.SINGLE_VALUE) || function.getKind() == SqlKind.ANY_VALUE) {
      return row.get(call.getArgList().get(0));
    }
    List<Integer> order =
        OrderDependence.isOrderedSet(function) ? call.getCollation().getKeys() : List.of();
    UnaryOperator<Expr> within =
        own -> order.isEmpty() ? own : Op.WITHIN_GROUP.of(own, orderBy(cols(order)));
    List<Integer> read = ImmutableBitSet.of(Sql.concat(call.getArgList(), order)).asList();
    return result(function, cols(call.getArgList()), within, read, row);
  }

  /** Spark wants an order for some window functions. */
  private ValueType result(RexOver call, List<ValueType> row) {
    List<Integer> read = RelOptUtil.InputFinder.bits(call.getOperands(), null).asList();
    Exprs operands = each(call.getOperands(), this::sql);
    return result(call.getOperator(), operands, own -> own.over(orderBy(lit(1))), read, row);
  }

  private ValueType result(
      SqlOperator function,
      Exprs operands,
      UnaryOperator<Expr> finish,
      List<Integer> read,
      List<ValueType> row) {
    String name = SourceAggregate.functionName(function);
    return name.matches("count|row_number|grouping")
        ? ValueType.of(ColumnType.BIGINT, false)
        : over(
            finish.apply(SourceAggregate.call(name, SourceAggregate.arguments(function, operands))),
            read,
            row);
  }

  private Expr sql(RexNode expression) {
    return new ExpressionSql(engine.dialect(), Dsl::col).of(expression);
  }

  private ValueType over(Expr value, List<Integer> read, List<ValueType> row) {
    return describe(overNulls(value, read, i -> nullOf(row.get(i))), Sql.map(read, row::get));
  }

  private static Select overNulls(Expr value, List<Integer> read, IntFunction<Expr> nulls) {
    Select result = select(value.as("result"));
    return read.isEmpty()
        ? result
        : result.from(select(each(read, i -> nulls.apply(i).as(col(i)))));
  }

  private ValueType united(List<ValueType> branches) {
    List<ValueType> typed =
        branches.stream().filter(type -> !type.equals(ValueType.NULL)).distinct().toList();
    return typed.size() <= 1
        ? typed.stream().findFirst().orElse(ValueType.NULL)
        : describe(unionAll(Sql.map(typed, type -> select(nullOf(type).as("result")))), typed);
  }

  /** A collation passes from operands to results, and no engine describes it. */
  private ValueType describe(Relation select, List<ValueType> operands) {
    boolean mayBeCollated =
        operands.stream().anyMatch(own -> !own.isPlain() && !own.equals(ValueType.NULL));
    return operands.contains(ValueType.UNKNOWN)
        ? ValueType.UNKNOWN
        : ask(select).map(type -> ValueType.of(type, mayBeCollated)).orElse(ValueType.UNKNOWN);
  }

  private Optional<ColumnType> ask(Relation select) {
    return described.computeIfAbsent(
        select,
        absent -> {
          try {
            return Optional.of(engine.describe(select).get(0).type());
          } catch (Problem refused) {
            refused.rethrowIfOfSource();
            return Optional.empty();
          }
        });
  }

  private static Expr nullOf(ValueType type) {
    return type.equals(ValueType.NULL) ? NULL : NULL.cast(type.type());
  }
}
