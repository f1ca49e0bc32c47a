package dev.sunstone.frontend.dialect;

import static dev.sunstone.frontend.dialect.Trees.each;
import static dev.sunstone.frontend.dialect.Trees.withOperands;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.sunstone.frontend.passes.AsofJoins;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.frontend.text.ParsedSql;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlAsofJoin;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlStarReplace;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;
import org.apache.calcite.util.Util;

/**
 * Walks the clauses of a parsed query, and hands each expression to the {@link ExpressionRewriter}.
 */
public final class QueryRewriter {
  private static final Set<SqlKind> GROUPING_SETS =
      EnumSet.of(SqlKind.ROLLUP, SqlKind.CUBE, SqlKind.GROUPING_SETS);

  private final Vocabulary vocabulary;
  private final ExpressionRewriter expressions;
  private final boolean keepsOrders;
  private boolean droppedOrder;
  private boolean sortsInside;
  private Sorting sorting = Sorting.NONE;

  /**
   * Prepares to rewrite.
   *
   * @param keepsOrders whether a sub-query's ORDER BY stays although it selects no rows
   */
  public QueryRewriter(Vocabulary vocabulary, boolean keepsOrders) {
    this.vocabulary = vocabulary;
    this.keepsOrders = keepsOrders;
    this.expressions = new ExpressionRewriter(vocabulary, this::query);
  }

  /** Parses a query, once the syntax that Calcite's grammar lacks has been respelled. */
  public static SqlNode parse(Desugaring.Standard text, Vocabulary vocabulary) {
    String sql = TableFunctions.asSubQueries(text.sql(), vocabulary);
    sql = Operators.marked(sql, vocabulary.dialect(), text.isParenthesised());
    sql = Spellings.forCalcite(sql, vocabulary.parameters());
    try {
      SqlNode tree = ParsedSql.parse(sql, vocabulary.columns()).tree();
      Precedence.check(tree);
      return tree;
    } catch (SqlParseException e) {
      throw new Unplannable("Calcite cannot parse it (" + Unplannable.firstLine(e) + ")", e);
    }
  }

  /** Whether a parsed query has a ROLLUP, a CUBE, GROUPING SETS or a call of GROUPING. */
  public static boolean hasGroupingSets(SqlNode tree) {
    return Trees.all(tree)
        .anyMatch(
            node ->
                node.isA(GROUPING_SETS)
                    || (node instanceof SqlCall call
                        && call.getOperator().getName().equalsIgnoreCase("grouping")));
  }

  /** A port is a bag, so its own ORDER BY matters only with a limit. */
  public SqlNode port(SqlNode node) {
    return node instanceof SqlOrderBy sort ? sorted(sort, false) : query(node);
  }

  /** Whether a sub-query had an ORDER BY that was left out. */
  public boolean droppedOrder() {
    return droppedOrder;
  }

  public boolean sortsInside() {
    return sortsInside;
  }

  public Sorting sorting() {
    return sorting;
  }

  public SqlNode query(SqlNode node) {
    if (node instanceof SqlSelect select) {
      return select(select);
    }
    if (node instanceof SqlOrderBy sort) {
      sortsInside |= !sort.orderList.isEmpty();
      droppedOrder |= !keepsOrders && sort.offset == null && sort.fetch == null;
      return sorted(sort, keepsOrders);
    }
    if (node instanceof SqlWith with) {
      with.withList.forEach(item -> withItem((SqlWithItem) item));
      with.body = query(with.body);
      return with;
    }
    return switch (node.getKind()) {
      case UNION, INTERSECT, EXCEPT -> withOperands((SqlCall) node, this::query);
      case VALUES ->
          withOperands((SqlCall) node, row -> withOperands((SqlCall) row, expressions::expression));
      default -> throw new Unplannable("the plan has no operator for " + node.getKind());
    };
  }

  private SqlNode sorted(SqlOrderBy sort, boolean keepsOrder) {
    List<SqlNode> order = new ArrayList<>(sort.orderList);
    boolean hasLimit = sort.offset != null || sort.fetch != null;
    if (!order.isEmpty()) {
      sorting = Comparators.max(sorting, hasLimit ? Sorting.UNDER_LIMIT : Sorting.PLAIN);
    }
    SqlNode body = sort.query instanceof SqlWith with ? with.body : sort.query;
    if (body instanceof SqlSelect select) {
      Shorthands.expand(vocabulary, select, order);
    }
    if (!hasLimit && !keepsOrder) {
      return query(sort.query);
    }
    UnaryOperator<SqlNode> rewrite =
        key -> ordinalOrExpression(body instanceof SqlSelect select ? sortKey(key, select) : key);
    SqlNodeList keys =
        each(
            new SqlNodeList(order, sort.getParserPosition()),
            item -> Trees.orderItem(item, rewrite));
    return new SqlOrderBy(
        sort.getParserPosition(), query(sort.query), keys, sort.offset, sort.fetch);
  }

  /** An expression that repeats a select item becomes its position, which no alias can shadow. */
  private SqlNode sortKey(SqlNode key, SqlSelect select) {
    if (!(key instanceof SqlCall)) {
      return key;
    }
    List<SqlNode> items = select.getSelectList();
    for (int i = 0; i < items.size() && !Trees.isStar(items.get(i)); i++) {
      if (SqlUtil.stripAs(items.get(i)).equalsDeep(key, Litmus.IGNORE)) {
        return Trees.number(i + 1, key.getParserPosition());
      }
    }
    refuseShadowing(key, select);
    return key;
  }

  private void withItem(SqlWithItem item) {
    if (item.recursive.booleanValue()
        && Trees.all(item.query)
            .flatMap(
                node ->
                    Stream.ofNullable(node instanceof SqlSelect select ? select.getFrom() : null))
            .flatMap(Trees::within)
            .anyMatch(node -> Trees.isName(node, item.name.getSimple()))) {
      throw new Unplannable("the plan has no operator for WITH RECURSIVE");
    }
    item.recursive = SqlLiteral.createBoolean(false, SqlParserPos.ZERO);
    item.query = query(item.query);
  }

  private SqlNode select(SqlSelect select) {
    Shorthands.expand(vocabulary, select, new ArrayList<>());
    Optional.ofNullable(select.getQualify()).ifPresent(qualify -> refuseShadowing(qualify, select));
    select.setSelectList(each(select.getSelectList(), this::selectItem));
    Optional.ofNullable(select.getFrom()).map(this::from).ifPresent(select::setFrom);
    Optional.ofNullable(select.getWhere()).map(expressions::condition).ifPresent(select::setWhere);
    Optional.ofNullable(select.getGroup())
        .map(group -> each(group, this::groupItem))
        .ifPresent(select::setGroupBy);
    Optional.ofNullable(select.getHaving())
        .map(expressions::condition)
        .ifPresent(select::setHaving);
    Optional.ofNullable(select.getQualify())
        .map(expressions::condition)
        .ifPresent(select::setQualify);
    select.getWindowList().forEach(window -> expressions.window((SqlWindow) window));
    return select;
  }

  private SqlNode selectItem(SqlNode item) {
    if (item instanceof SqlCall call && call.getKind() == SqlKind.AS) {
      call.setOperand(0, expressions.expression(call.operand(0)));
      return call;
    }
    if (item instanceof SqlStarReplace star) {
      star.getReplaceList().forEach(this::selectItem);
    }
    return Trees.isStar(item) ? item : expressions.expression(item);
  }

  private SqlNode from(SqlNode from) {
    if (from instanceof SqlIdentifier table) {
      // The database checks a catalogue's name. The plan needs only the schema's.
      return table.names.size() > 2
          ? table.getComponent(table.names.size() - 2, table.names.size())
          : table;
    }
    if (from instanceof SqlJoin join && !(from instanceof SqlAsofJoin)) {
      boolean isAsof = SpecialJoins.take(join, "asof");
      if (isAsof && join.getConditionType() != JoinConditionType.ON) {
        throw new Unplannable("the plan has no operator for ASOF JOIN with USING");
      }
      // Calcite 1.42 joins on the left table's value of a merged column.
      if (Trees.mergesColumns(join)
          && Trees.joins(join)
              .skip(1)
              .anyMatch(
                  below ->
                      Trees.mergesColumns(below) && below.getJoinType().generatesNullsOnLeft())) {
        throw new Unplannable(
            "Calcite misreads USING or NATURAL above a RIGHT or FULL JOIN that has one too");
      }
      join.setLeft(from(join.getLeft()));
      join.setRight(from(join.getRight()));
      if (join.getConditionType() == JoinConditionType.ON) {
        SqlNode on = expressions.condition(requireNonNull(join.getCondition()));
        join.setOperand(5, isAsof ? AsofJoins.MARK.createCall(on.getParserPosition(), on) : on);
      }
      return join;
    }
    if (from instanceof SqlCall call
        && (from.getKind() == SqlKind.AS || from.getKind() == SqlKind.LATERAL)) {
      call.setOperand(0, from(call.operand(0)));
      return call;
    }
    return query(from);
  }

  private SqlNode groupItem(SqlNode item) {
    if (item instanceof SqlNodeList list) {
      return each(list, this::groupItem);
    }
    return item.isA(GROUPING_SETS) || item.getKind() == SqlKind.ROW
        ? withOperands((SqlCall) item, this::groupItem)
        : ordinalOrExpression(item);
  }

  private SqlNode ordinalOrExpression(SqlNode item) {
    return item instanceof SqlNumericLiteral ? item : expressions.expression(item);
  }

  /** Inside these clauses Calcite takes a name for the alias, and the database for the column. */
  private void refuseShadowing(SqlNode expression, SqlSelect select) {
    for (SqlNode item : select.getSelectList()) {
      if (item instanceof SqlCall alias && alias.getKind() == SqlKind.AS) {
        String name = alias.operand(1).toString();
        if (vocabulary.mayBeColumn(name)
            && !(alias.operand(0) instanceof SqlIdentifier column
                && Util.last(column.names).equalsIgnoreCase(name))
            && Trees.within(expression).anyMatch(node -> Trees.isName(node, name))) {
          throw new Unplannable(
              "`" + name + "` is both a column and an alias inside ORDER BY or QUALIFY");
        }
      }
    }
  }
}
