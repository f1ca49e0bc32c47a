package dev.sunstone.analysis.proof;

import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.plan.AddAttribute;
import dev.sunstone.plan.Aggregation;
import dev.sunstone.plan.Constants;
import dev.sunstone.plan.CrossProduct;
import dev.sunstone.plan.DropAttribute;
import dev.sunstone.plan.OuterJoin;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.SetOperation;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.plan.UnionAll;
import dev.sunstone.plan.Windowing;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.util.Util;

/** The types of a plan's attributes and expressions. Calcite knows none, so the engine is asked. */
final class Types {
  private final Engine engine;
  private final IdentityHashMap<TrackedRel, List<ValueType>> ofNodes = new IdentityHashMap<>();
  private final Map<String, Optional<ColumnType>> described = new HashMap<>();

  Types(Engine engine) {
    this.engine = engine;
  }

  List<ValueType> of(TrackedRel node) {
    List<ValueType> types = ofNodes.get(node);
    if (types == null) {
      types = Util.range(node.width()).stream().map(attribute -> of(node, attribute)).toList();
      ofNodes.put(node, types);
    }
    return types;
  }

  ValueType of(RexNode expression, List<ValueType> row) {
    if (expression instanceof RexInputRef column) {
      return row.get(column.getIndex());
    }
    List<Integer> read = ExpressionSql.columnsOf(expression);
    String sql = new ExpressionSql(engine.dialect(), Sql::column).of(expression);
    if (read.isEmpty()) {
      return ofConstant(sql);
    }
    String cells = Sql.list(read, i -> nullOf(row.get(i)) + " AS " + Sql.column(i));
    return describe(
        "SELECT " + sql + " AS result FROM " + Sql.derived("SELECT " + cells),
        read.stream().map(row::get).toList());
  }

  ValueType ofConstant(String sql) {
    return sql.equals("NULL")
        ? ValueType.NULL
        : describe("SELECT " + sql + " AS result", List.of());
  }

  private ValueType of(TrackedRel node, int at) {
    if (node instanceof Scan scan) {
      int column = scan.columns().get(at);
      return ValueType.of(
          scan.table().columns().get(column).type(), scan.table().table().isCollated(column));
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
          : ofResult(grouped.calls().get(at - groups).getAggregation());
    } else if (at < node.input().width()) {
      return of(node.input()).get(at);
    } else if (node instanceof CrossProduct || node instanceof OuterJoin) {
      return of(node.children().get(1)).get(at - node.input().width());
    } else if (node instanceof Windowing window) {
      return ofResult(window.calls().get(at - node.input().width()).getOperator());
    }
    return node instanceof AddAttribute add && !add.isTest()
        ? of(add.function(), of(add.input()))
        : ValueType.UNKNOWN;
  }

  private static ValueType ofResult(SqlOperator function) {
    return SourceAggregate.functionName(function).matches("count|row_number")
        ? ValueType.of(ColumnType.BIGINT, false)
        : ValueType.UNKNOWN;
  }

  private ValueType united(List<ValueType> branches) {
    List<ValueType> typed =
        branches.stream().filter(type -> !type.equals(ValueType.NULL)).distinct().toList();
    return typed.size() <= 1
        ? typed.stream().findFirst().orElse(ValueType.NULL)
        : describe(
            Sql.unionAll(Sql.map(typed, type -> "SELECT " + nullOf(type) + " AS result")), typed);
  }

  /** A collation passes from operands to results, and no engine describes it. */
  private ValueType describe(String select, List<ValueType> operands) {
    return operands.contains(ValueType.UNKNOWN)
        ? ValueType.UNKNOWN
        : described
            .computeIfAbsent(select, this::ask)
            .map(
                type ->
                    ValueType.of(
                        type,
                        operands.stream()
                            .anyMatch(
                                operand -> !operand.isPlain() && !operand.equals(ValueType.NULL))))
            .orElse(ValueType.UNKNOWN);
  }

  private Optional<ColumnType> ask(String select) {
    try {
      return Optional.of(engine.describe(select).get(0).type());
    } catch (Problem refused) {
      refused.rethrowIfOfSource();
      return Optional.empty();
    }
  }

  private static String nullOf(ValueType type) {
    return type.equals(ValueType.NULL) ? "NULL" : type.type().cast("NULL");
  }
}
