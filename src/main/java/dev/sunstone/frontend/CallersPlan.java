package dev.sunstone.frontend;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.dialect.Sorting;
import dev.sunstone.frontend.scalar.Scalar;
import dev.sunstone.frontend.scalar.ScalarBuilder;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Text;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.rel2sql.SqlImplementor;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Util;

/**
 * Takes a plan of someone else's planner as it is. Only its leaves change: a scan becomes a {@link
 * Read} of the source's table, and a scalar call a {@link SourceOperator}.
 */
public final class CallersPlan extends RexShuttle {
  private static final Place PLACE = Place.option("RelNode");

  private final Planner planner;
  private final Source source;
  private final RexBuilder rex;
  private final SqlDialect dialect;
  private final List<String> reads = new ArrayList<>();

  /** Its definition, and the tables and columns that it names. */
  public record Adopted(Definition definition, Mentions mentions) {}

  private CallersPlan(Planner planner, RexBuilder rex) {
    this.planner = planner;
    this.source = planner.source();
    this.rex = rex;
    this.dialect = PlanPrinter.dialect(source.engine());
  }

  /** Throws {@link Unplannable} if the plan has a node with no tracked operator. */
  public static Adopted adopt(RelNode plan, String name, Planner planner) {
    CallersPlan leaves = new CallersPlan(planner, plan.getCluster().getRexBuilder());
    Optimiser optimiser =
        new Optimiser(
            plan.getCluster(),
            leaves.source.engine(),
            new Definition.Title(Definition.Kind.PORT, name));
    Dialect dialect = leaves.source.engine().dialect();
    Supplier<RelNode> adopt =
        () -> Optimiser.bottomUp(PlanPrinter.withWholeDivision(plan, dialect), leaves::adopt);
    RelNode adopted =
        Unplannable.guarding(() -> optimiser.handOrdersUp(optimiser.pass("adopt", adopt)));
    Supplier<Definition.InOrder> lost = () -> Definition.InOrder.LOST;
    Definition definition =
        Unplannable.guarding(
            () -> optimiser.define(adopted, plan.getRowType(), Sorting.NONE, false, lost));
    return new Adopted(definition, new Mentions(leaves.source, Sql.unionAll(leaves.reads)));
  }

  /** The source's table of the scan's name. */
  static Table table(Catalog catalog, TableScan scan) {
    List<String> name = scan.getTable().getQualifiedName();
    catalog.list(Sql.list(name, Sql::name));
    return catalog
        .resolve(name, "")
        .orElseGet(() -> catalog.table(new Text(Util.last(name), PLACE)));
  }

  /** The caller's table may have other columns than the source's, or another order. */
  static List<Integer> columns(Table table, TableScan scan) {
    return scan.getRowType().getFieldNames().stream()
        .map(column -> table.column(new Text(column, PLACE)))
        .toList();
  }

  private RelNode adopt(RelNode node) {
    if (node instanceof TableScan scan) {
      return read(scan);
    }
    // A limit has to stay a number.
    return node instanceof Sort ? node : node.accept(this);
  }

  private RelNode read(TableScan scan) {
    Table table = table(source.catalog(), scan);
    Exprs cells = each(scan.getRowType().getFieldNames(), Dsl::col);
    reads.add(source.reach(Dialect.standard().print(select(cells).from(table.named()))));
    return Read.some(
        scan.getCluster(), scan.getRowType(), table, planner.view(table), columns(table, scan));
  }

  @Override
  public RexNode visitLiteral(RexLiteral literal) {
    return literal.getValue() instanceof Boolean
        ? literal
        : call(literal, constant(literal), List.of());
  }

  @Override
  public RexNode visitCall(RexCall call) {
    if (Volatility.isVolatile(call.getOperator().getName().toLowerCase(Locale.ROOT))) {
      throw new Unplannable("it calls " + call.getOperator());
    }
    return switch (call.getKind()) {
      case AND, OR, NOT, EQUALS -> super.visitCall(call);
      case SEARCH -> RexUtil.expandSearch(rex, null, call).accept(this);
      default -> scalar(call);
    };
  }

  /** Prints one call in the source's dialect, which may need to see its literals. */
  private RexNode scalar(RexCall call) {
    ScalarBuilder<RexNode> builder = new ScalarBuilder<>();
    List<SqlNode> names = new ArrayList<>();
    List<RexNode> shallow = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      if (operand instanceof RexLiteral literal) {
        names.add(builder.add(literal, Optional.of(constant(literal))));
        shallow.add(literal);
      } else {
        names.add(builder.add(operand.accept(this), Optional.empty()));
        shallow.add(new RexInputRef(shallow.size(), operand.getType()));
      }
    }
    SqlNode printed =
        new SqlImplementor.SimpleContext(dialect, names::get)
            .toSql(null, call.clone(call.getType(), shallow));
    String name = call.getOperator().getName();
    SqlKind kind = name.equals(PlanPrinter.WHOLE_DIVISION) ? SqlKind.DIVIDE : call.getKind();
    ScalarBuilder.Built<RexNode> built = builder.build(kind, name, text(printed));
    return call(call, built.scalar(), built.operands());
  }

  private Scalar constant(RexLiteral literal) {
    SqlNode printed = SqlImplementor.toSql(literal);
    return Scalar.constant(printed, text(printed));
  }

  private String text(SqlNode node) {
    return "(" + node.toSqlString(dialect).getSql() + ")";
  }

  private RexNode call(RexNode original, Scalar scalar, List<RexNode> operands) {
    return rex.makeCall(original.getType(), new SourceOperator(scalar, SqlTypeName.ANY), operands);
  }
}
