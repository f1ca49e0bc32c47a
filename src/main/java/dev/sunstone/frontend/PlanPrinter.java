package dev.sunstone.frontend;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Throwables;
import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.problem.Problem;
import dev.sunstone.source.Source;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.rel2sql.RelToSqlConverter;
import org.apache.calcite.rel.rules.AggregateReduceFunctionsRule;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Writes a caller's plan as SQL, where it has a node that can only be rerun. */
public final class PlanPrinter extends RelToSqlConverter {
  static final String WHOLE_DIVISION = "whole division";
  private static final String SCAN = "$scan";

  private final Catalog catalog;
  private final Map<String, String> scans = new HashMap<>();

  private PlanPrinter(SqlDialect dialect, Catalog catalog) {
    super(dialect);
    this.catalog = catalog;
  }

  public static String toSql(RelNode plan, Source source) {
    try {
      SqlDialect dialect = dialect(source.engine());
      PlanPrinter converter = new PlanPrinter(dialect, source.catalog());
      String sql =
          converter
              .visitRoot(withWholeDivision(plan, source.engine().dialect()))
              .asStatement()
              .toSqlString(dialect)
              .getSql();
      return TableNames.replace(sql, name -> Optional.ofNullable(converter.scans.get(name.get(0))));
    } catch (RuntimeException | AssertionError e) {
      // The converter calls its visitors by reflection, and wraps what they throw.
      Throwable cause = Throwables.getRootCause(e);
      Throwables.throwIfInstanceOf(cause, Problem.class);
      String message = "Calcite cannot write this plan as SQL (%s). Pass the logical plan.";
      throw Problem.of(Problem.Kind.INPUT, message.formatted(cause.getMessage()), e);
    }
  }

  @Override
  public Result visit(TableScan scan) {
    Table table = CallersPlan.table(catalog, scan);
    List<Integer> columns = CallersPlan.columns(table, scan);
    List<String> names = scan.getRowType().getFieldNames();
    Exprs cells = each(Ord.zip(columns), column -> table.cell(column.e).as(names.get(column.i)));
    String name = SCAN + scans.size();
    scans.put(name, "(" + Dialect.standard().print(select(cells).from(table.named())) + ")");
    return result(new SqlIdentifier(name, SqlParserPos.ZERO), List.of(Clause.FROM), scan, null);
  }

  static SqlDialect dialect(Engine engine) {
    return engine.dialect().forCalcite(engine.nullOrder());
  }

  /**
   * In Calcite, 3 / 2 is 1, and so is the average of 1 and 2. The caller's rows are the ones to
   * assess.
   */
  static RelNode withWholeDivision(RelNode plan, Dialect dialect) {
    SqlOperator division =
        new SqlSpecialOperator(
            WHOLE_DIVISION,
            SqlKind.OTHER_FUNCTION,
            SqlOperator.MDX_PRECEDENCE,
            true,
            null,
            null,
            null) {
          @Override
          public void unparse(SqlWriter writer, SqlCall call, int left, int right) {
            List<String> operands =
                Sql.map(
                    call.getOperandList(),
                    operand -> "(" + operand.toSqlString(writer.getDialect()) + ")");
            writer.literal(
                dialect
                    .spelling(Op.WHOLE_DIVISION, 2, ColumnType.NULL)
                    .formatted(operands.toArray()));
          }
        };
    RelOptRule averages =
        AggregateReduceFunctionsRule.Config.DEFAULT
            .withFunctionsToReduce(Set.of(SqlKind.AVG))
            .withExtraCondition(call -> SqlTypeUtil.isIntType(call.getType()))
            .toRule();
    RexBuilder rex = plan.getCluster().getRexBuilder();
    RexShuttle divisions =
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            RexCall below = (RexCall) super.visitCall(call);
            return below.getKind() == SqlKind.DIVIDE && SqlTypeUtil.isIntType(below.getType())
                ? rex.makeCall(below.getType(), division, below.getOperands())
                : below;
          }
        };
    UnaryOperator<RelNode> reduced =
        node -> node instanceof Aggregate ? Optimiser.apply(node, List.of(averages)) : node;
    return Optimiser.bottomUp(Optimiser.bottomUp(plan, reduced), node -> node.accept(divisions));
  }
}
