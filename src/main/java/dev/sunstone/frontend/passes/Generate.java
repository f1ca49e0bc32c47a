package dev.sunstone.frontend.passes;

import dev.sunstone.frontend.scalar.Scalar;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Util;

/**
 * Repeats each row for the values that functions such as {@code unnest} give for it. Calcite would
 * move or drop such a call like any other, so it is taken out of its select list at once.
 */
public final class Generate extends SingleRel {
  /** The functions that give rows of one column. */
  public static final Pattern FUNCTIONS =
      Pattern.compile(
          "unnest|unlist|generate_series|generate_subscripts|(regexp_split|string)_to_table|jsonb?_(array_elements(_text)?|object_keys)|explode(_outer)?");

  /** Stands around such a call until then. */
  public static final SourceOperator MARK =
      new SourceOperator(Scalar.unary("", "/* rows */ "), SqlTypeName.ANY);

  private final List<RexNode> generators;

  public Generate(RelNode input, List<RexNode> generators) {
    super(input.getCluster(), input.getCluster().traitSetOf(Convention.NONE), input);
    this.generators = List.copyOf(generators);
  }

  /** A projection as three nodes: the calls' arguments, the calls, and the rest. */
  public static RelNode extract(RelNode node) {
    if (!(node instanceof Project project)) {
      return node;
    }
    List<RexCall> calls = new ArrayList<>();
    replacing(
        project,
        call -> {
          if (!calls.contains(call)) {
            calls.add(call);
          }
          return call;
        });
    if (calls.isEmpty()) {
      return node;
    }
    if (project.containsOver()) {
      throw new Unplannable(
          "the plan has no operator for a window beside a function that gives rows");
    }
    int width = project.getInput().getRowType().getFieldCount();
    List<RexNode> below =
        new ArrayList<>(
            node.getCluster().getRexBuilder().identityProjects(project.getInput().getRowType()));
    List<RexNode> generators = new ArrayList<>();
    for (RexCall call : calls) {
      int first = below.size();
      below.addAll(call.getOperands());
      generators.add(
          call.clone(
              call.getType(),
              Util.range(first, below.size()).stream()
                  .<RexNode>map(i -> new RexInputRef(i, below.get(i).getType()))
                  .toList()));
    }
    List<String> names =
        Sql.concat(
            project.getInput().getRowType().getFieldNames(),
            Sql.map(Util.range(width, below.size()), i -> "$argument" + i));
    Generate rows =
        new Generate(
            extract(
                LogicalProject.create(
                    project.getInput(), List.of(), below, names, project.getVariablesSet())),
            generators);
    return project.copy(
        project.getTraitSet(),
        rows,
        replacing(
            project, call -> new RexInputRef(below.size() + calls.indexOf(call), call.getType())),
        project.getRowType());
  }

  private static List<RexNode> replacing(Project project, Function<RexCall, RexNode> replacement) {
    return new RexShuttle() {
      @Override
      public RexNode visitCall(RexCall call) {
        return call.getOperator().equals(MARK)
            ? replacement.apply((RexCall) call.getOperands().get(0))
            : super.visitCall(call);
      }
    }.apply(project.getProjects());
  }

  public List<RexNode> generators() {
    return generators;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Generate(sole(inputs), generators);
  }

  @Override
  protected RelDataType deriveRowType() {
    RelDataTypeFactory.Builder type =
        getCluster().getTypeFactory().builder().addAll(input.getRowType().getFieldList());
    generators.forEach(call -> type.add("$generated" + type.getFieldCount(), call.getType()));
    return type.uniquify().build();
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("generators", generators);
  }

  /** Whether a plan has such rows, which come in the order of their values in the list. */
  public static boolean isIn(RelNode plan) {
    return plan instanceof Generate || plan.getInputs().stream().anyMatch(Generate::isIn);
  }
}
