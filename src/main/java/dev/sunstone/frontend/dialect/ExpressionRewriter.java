package dev.sunstone.frontend.dialect;

import static dev.sunstone.frontend.dialect.Trees.withOperands;

import com.google.common.collect.Sets;
import dev.sunstone.frontend.passes.Generate;
import dev.sunstone.frontend.scalar.Scalar;
import dev.sunstone.frontend.scalar.ScalarBuilder;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.frontend.text.ParsedSql;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Rewrites an expression of the parse tree so that Calcite sees only what shapes the plan: columns,
 * AND, OR, NOT, equality, sub-queries and aggregates. The rest becomes {@link SourceOperator}s.
 */
final class ExpressionRewriter {
  private static final Set<String> CLOCK_WORDS =
      Set.of("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp");

  private static final Set<SqlKind> CONDITIONS =
      Sets.union(
          SqlKind.COMPARISON,
          EnumSet.of(
              SqlKind.BETWEEN,
              SqlKind.LIKE,
              SqlKind.IS_NULL,
              SqlKind.IS_NOT_NULL,
              SqlKind.IS_TRUE,
              SqlKind.IS_NOT_TRUE,
              SqlKind.IS_FALSE,
              SqlKind.IS_NOT_FALSE));

  private static final Set<SqlKind> LOGICAL =
      EnumSet.of(SqlKind.AND, SqlKind.OR, SqlKind.NOT, SqlKind.EXISTS, SqlKind.SOME, SqlKind.ALL);

  private final Vocabulary vocabulary;
  private final UnaryOperator<SqlNode> query;
  private final AggregateRewriter aggregates;

  ExpressionRewriter(Vocabulary vocabulary, UnaryOperator<SqlNode> query) {
    this.vocabulary = vocabulary;
    this.query = query;
    this.aggregates = new AggregateRewriter(vocabulary, this);
  }

  SqlNode expression(SqlNode node) {
    if (node instanceof SqlLiteral literal) {
      return constant(Unparser.literal(literal), node);
    }
    if (node instanceof SqlIdentifier name) {
      return name(name);
    }
    if (node.isA(SqlKind.QUERY)) {
      return query.apply(node);
    }
    if (!(node instanceof SqlCall call) || node.getKind() == SqlKind.LAMBDA) {
      throw new Unplannable("the plan has no operator for `" + node + "`");
    }
    return aggregates.rewrite(call).orElseGet(() -> call(call));
  }

  /** An expression that Calcite accepts where it wants a boolean. */
  SqlNode condition(SqlNode node) {
    if (node instanceof SqlLiteral literal && literal.getValue() instanceof Boolean) {
      return node;
    }
    SqlNode rewritten = expression(node);
    boolean isBoolean =
        rewritten instanceof SqlCall call
            && (call.getOperator() instanceof SourceOperator own
                ? own.isCondition()
                : call.isA(CONDITIONS) || call.isA(LOGICAL));
    return isBoolean
        ? rewritten
        : SourceOperator.CONDITION.createCall(node.getParserPosition(), rewritten);
  }

  void window(SqlWindow window) {
    aggregates.window(window);
  }

  private SqlNode name(SqlIdentifier name) {
    if (name.isStar()) {
      throw new Unplannable("the plan has no operator for `" + name + "` as a value");
    }
    if (!name.isSimple()) {
      return name;
    }
    String word = name.getSimple();
    if (word.startsWith(ParsedSql.PARAMETER_MARK)
        && vocabulary.parameters().declaredName(word.substring(1)).isPresent()) {
      return constant(":" + word.substring(1), name);
    }
    return CLOCK_WORDS.contains(word.toLowerCase(Locale.ROOT)) && !name.isComponentQuoted(0)
        ? constant(word, name)
        : name;
  }

  private SqlNode call(SqlCall call) {
    return switch (call.getKind()) {
      case AND, OR -> balanced(call, terms(call));
      case NOT -> withOperands(call, this::condition);
      case ARRAY_QUERY_CONSTRUCTOR ->
          throw new Unplannable("the plan has no operator for this ARRAY of a query");
      case EXISTS -> withOperands(call, query);
      case EQUALS -> withOperands(call, this::expression);
      case IN, NOT_IN, SOME, ALL -> quantified(call);
      default -> scalar(call);
    };
  }

  private SqlNode quantified(SqlCall call) {
    if (call.operand(1).isA(SqlKind.QUERY)) {
      return withOperands(call, this::rowOrExpression);
    } else if (call.operand(1) instanceof SqlNodeList) {
      return scalar(call);
    }
    throw new Unplannable("Calcite would apply an operator to the list after " + call.getKind());
  }

  /** The parser leans a chain to the left, and Calcite recurses once for each of its terms. */
  private static List<SqlNode> terms(SqlCall chain) {
    Deque<SqlNode> terms = new ArrayDeque<>();
    SqlNode rest = chain;
    while (rest.getKind() == chain.getKind()) {
      terms.push(((SqlCall) rest).operand(1));
      rest = ((SqlCall) rest).operand(0);
    }
    terms.push(rest);
    return List.copyOf(terms);
  }

  private SqlNode balanced(SqlCall chain, List<SqlNode> terms) {
    int half = (terms.size() + 1) / 2;
    if (terms.size() == 1) {
      return condition(terms.get(0));
    }
    SqlNode left = balanced(chain, terms.subList(0, half));
    SqlNode right = balanced(chain, terms.subList(half, terms.size()));
    return chain.getOperator().createCall(chain.getParserPosition(), left, right);
  }

  private SqlNode rowOrExpression(SqlNode node) {
    return node.getKind() == SqlKind.ROW
        ? withOperands((SqlCall) node, this::expression)
        : expression(node);
  }

  private SqlNode scalar(SqlCall call) {
    String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
    boolean generates = vocabulary.generatesRows(name);
    if ((generates
            && (!Generate.FUNCTIONS.matcher(name).matches()
                || (name.startsWith("un") && call.operandCount() > 1)))
        || name.equals("^")
        || (call.getOperator() instanceof SqlUnresolvedFunction && vocabulary.readsTables(name))) {
      throw new Unplannable("the plan has no operator for `" + name + "`");
    }
    ScalarBuilder.Built<SqlNode> built =
        new Unparser(this::expression).call(Operators.restored(call));
    SqlNode rewritten =
        new SourceOperator(
                built.scalar(), call.isA(CONDITIONS) ? SqlTypeName.BOOLEAN : SqlTypeName.ANY)
            .createCall(call.getParserPosition(), built.operands());
    return generates ? Generate.MARK.createCall(call.getParserPosition(), rewritten) : rewritten;
  }

  private static SqlNode constant(String sql, SqlNode at) {
    return new SourceOperator(Scalar.constant(at, sql), SqlTypeName.ANY)
        .createCall(at.getParserPosition());
  }
}
