package dev.sunstone.frontend;

import com.google.common.base.Throwables;
import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.problem.Problem;
import dev.sunstone.source.Source;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.rel2sql.RelToSqlConverter;
import org.apache.calcite.rel.rules.AggregateReduceFunctionsRule;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;

/** Writes a caller's plan as SQL, where it has a node that can only be rerun. */
public final class PlanPrinter extends RelToSqlConverter {
  static final String WHOLE_DIVISION = "whole division";
  private static final String SCAN = "$scan";

  private final Catalog catalog;
  private final List<String> scans = new ArrayList<>();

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
      return TableNames.replace(
          sql,
          name ->
              Optional.of(name.get(0))
                  .filter(first -> first.startsWith(SCAN))
                  .map(
                      scan ->
                          converter.scans.get(Integer.parseInt(scan.substring(SCAN.length())))));
    } catch (RuntimeException | AssertionError e) {
      // The converter calls its visitors by reflection, and wraps what they throw.
      throw Throwables.getRootCause(e) instanceof Problem own
          ? own
          : Problem.of(
              Problem.Kind.INPUT,
              "Calcite cannot write this plan as SQL ("
                  + Throwables.getRootCause(e).getMessage()
                  + "). Pass the logical plan.",
              e);
    }
  }

  @Override
  public Result visit(TableScan scan) {
    Table table = CallersPlan.table(catalog, scan);
    List<Integer> columns = CallersPlan.columns(table, scan);
    scans.add(
        "(SELECT %s FROM %s)"
            .formatted(
                Sql.list(
                    Util.range(columns.size()),
                    i ->
                        Sql.name(table.columns().get(columns.get(i)).name())
                            + " AS "
                            + Sql.name(scan.getRowType().getFieldNames().get(i))),
                table.qualifiedName()));
    return result(
        new SqlIdentifier(SCAN + (scans.size() - 1), SqlParserPos.ZERO),
        List.of(Clause.FROM),
        scan,
        null);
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
    return new RexShuttle() {
      RelNode rewrite(RelNode root) {
        RexShuttle expressions = this;
        return Optimiser.apply(root, List.of(averages))
            .accept(
                new RelHomogeneousShuttle() {
                  @Override
                  public RelNode visit(RelNode node) {
                    return super.visit(node).accept(expressions);
                  }
                });
      }

      @Override
      public RexNode visitCall(RexCall call) {
        RexCall below = (RexCall) super.visitCall(call);
        return below.getKind() == SqlKind.DIVIDE && SqlTypeUtil.isIntType(below.getType())
            ? plan.getCluster()
                .getRexBuilder()
                .makeCall(below.getType(), division, below.getOperands())
            : below;
      }

      @Override
      public RexNode visitSubQuery(RexSubQuery query) {
        return ((RexSubQuery) super.visitSubQuery(query)).clone(rewrite(query.rel));
      }
    }.rewrite(plan);
  }
}
