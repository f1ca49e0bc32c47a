package dev.sunstone.frontend.dialect;

import static dev.sunstone.frontend.dialect.Trees.within;
import static java.util.Objects.requireNonNull;

import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.frontend.text.ParsedSql;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlStarExclude;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Writes out in standard SQL what a SELECT leaves implied, where Calcite lacks the shorthand or
 * reads it otherwise.
 */
final class Shorthands {
  private final Vocabulary vocabulary;
  private final SqlSelect select;
  private final SqlParserPos position;
  private final List<SqlNode> items = new ArrayList<>();

  private Shorthands(Vocabulary vocabulary, SqlSelect select) {
    this.vocabulary = vocabulary;
    this.select = select;
    this.position = select.getParserPosition();
  }

  /** Changes the SELECT, and the ORDER BY list that follows it. */
  static void expand(Vocabulary vocabulary, SqlSelect select, List<SqlNode> order) {
    SpecialJoins.toExists(select);
    RowCounts.mark(select, order);
    new Shorthands(vocabulary, select).expand(order);
  }

  private void expand(List<SqlNode> order) {
    List<SqlNode> distinctOn = List.of();
    for (SqlNode item : select.getSelectList()) {
      if (item instanceof SqlCall call
          && call.getOperator().getName().equals(Spellings.DISTINCT_ON)) {
        distinctOn = call.getOperandList();
      } else if (item instanceof SqlIdentifier star
          && star.isStar()
          && star.names.size() == 1
          && vocabulary.dialect().has(Dialect.Capability.KEEPS_USING_IN_PLACE)
          && Trees.joins(select.getFrom()).anyMatch(Trees::mergesColumns)) {
        items.addAll(starsOf(requireNonNull(select.getFrom()), null));
      } else {
        items.add(item.getKind() == SqlKind.AS ? aliased((SqlCall) item) : withoutAliases(item));
      }
    }
    select.setSelectList(new SqlNodeList(items, position));
    Optional.ofNullable(select.getWhere()).map(this::withoutAliases).ifPresent(select::setWhere);
    if (select.getGroup() != null && select.getGroup().stream().anyMatch(Shorthands::isAll)) {
      select.setGroupBy(groups());
    }
    if (select.getGroup() != null && Trees.joins(select.getFrom()).anyMatch(Trees::mergesColumns)) {
      select.setGroupBy(Trees.each(select.getGroup(), this::columnAt));
    }
    if (order.size() == 1 && within(order.get(0)).anyMatch(Shorthands::isAll)) {
      SqlNode direction = order.remove(0);
      ordinals(item -> true)
          .forEach(ordinal -> order.add(Trees.orderItem(direction, all -> ordinal)));
    }
    if (!distinctOn.isEmpty()) {
      keepFirst(distinctOn, order);
    }
  }

  private SqlNode aliased(SqlCall item) {
    item.setOperand(0, withoutAliases(item.operand(0)));
    return item;
  }

  /** A name that is no column may be the alias of an earlier item. */
  private SqlNode withoutAliases(SqlNode expression) {
    return requireNonNull(
        expression.accept(
            new SqlShuttle() {
              @Override
              public SqlNode visit(SqlIdentifier name) {
                return name.isSimple() && !vocabulary.mayBeColumn(name.getSimple())
                    ? named(name).orElse(name)
                    : name;
              }

              @Override
              public @Nullable SqlNode visit(SqlCall call) {
                return call.isA(SqlKind.QUERY) ? call : super.visit(call);
              }
            }));
  }

  private Optional<SqlNode> named(SqlIdentifier name) {
    return items.stream()
        .filter(
            item ->
                item.getKind() == SqlKind.AS
                    && ((SqlCall) item).operand(1).toString().equalsIgnoreCase(name.toString()))
        .findFirst()
        .map(Shorthands::valueOf);
  }

  /**
   * An item's expression, to be used a second time. Rewriting changes sub-queries and windows in
   * place.
   */
  private static SqlNode valueOf(SqlNode item) {
    SqlNode value = SqlUtil.stripAs(item);
    if (Trees.isStar(value)
        || within(value)
            .anyMatch(node -> node.isA(SqlKind.QUERY) || node.getKind() == SqlKind.OVER)) {
      throw new Unplannable(
          "a select item with a sub-query, a window or a * is referred to by its alias or"
              + " position");
    }
    return value;
  }

  /** GROUP BY ALL groups by the items that read a column outside any aggregate. */
  private @Nullable SqlNodeList groups() {
    List<SqlNode> groups =
        ordinals(
            item ->
                within(SqlUtil.stripAs(item)).anyMatch(Shorthands::isColumn)
                    && within(item).noneMatch(this::spansRows));
    return groups.isEmpty() ? null : new SqlNodeList(groups, position);
  }

  /** Calcite finds a column of a USING by its name, but calls it ambiguous at its position. */
  private SqlNode columnAt(SqlNode group) {
    return group instanceof SqlNumericLiteral ordinal
            && items.stream().noneMatch(Trees::isStar)
            && ordinal.intValue(true) > 0
            && ordinal.intValue(true) <= items.size()
            && SqlUtil.stripAs(items.get(ordinal.intValue(true) - 1)) instanceof SqlIdentifier name
        ? SqlNode.clone(name)
        : group;
  }

  private static boolean isColumn(SqlNode node) {
    return node instanceof SqlIdentifier && ParsedSql.marked(node).isEmpty();
  }

  private boolean spansRows(SqlNode node) {
    return node.getKind() == SqlKind.OVER
        || (node instanceof SqlCall call && vocabulary.isAggregate(call));
  }

  private List<SqlNode> ordinals(Predicate<SqlNode> which) {
    if (items.stream().anyMatch(Trees::isStar)) {
      throw new Unplannable("the plan has no operator for BY ALL over a *");
    }
    return IntStream.range(0, items.size())
        .filter(i -> which.test(items.get(i)))
        .mapToObj(i -> Trees.number(i + 1, position))
        .toList();
  }

  /** DISTINCT ON keeps the first row of each partition. */
  private void keepFirst(List<SqlNode> partition, List<SqlNode> order) {
    if (select.getQualify() != null) {
      throw new Unplannable("the plan has no operator for DISTINCT ON after QUALIFY");
    }
    SqlNodeList keys = Trees.each(new SqlNodeList(partition, position), this::sortKey);
    SqlNodeList sorted =
        Trees.each(new SqlNodeList(order, position), item -> Trees.orderItem(item, this::sortKey));
    SqlLiteral isRows = SqlLiteral.createBoolean(false, position);
    SqlNode place =
        SqlStdOperatorTable.OVER.createCall(
            position,
            SqlStdOperatorTable.ROW_NUMBER.createCall(position),
            SqlWindow.create(null, null, keys, sorted, isRows, null, null, null, position));
    select.setQualify(
        SqlStdOperatorTable.EQUALS.createCall(position, place, Trees.number(1, position)));
  }

  private SqlNode sortKey(SqlNode key) {
    if (key instanceof SqlNumericLiteral ordinal) {
      // A * hides which item has that position.
      Optional<SqlNode> star = items.stream().filter(Trees::isStar).findFirst();
      return valueOf(star.orElseGet(() -> items.get(ordinal.intValue(true) - 1)));
    }
    return key instanceof SqlIdentifier name
        ? named(name).orElse(key)
        : valueOf(withoutAliases(key));
  }

  /**
   * Under a *, Calcite moves the columns of a USING to the front, and DuckDB leaves them in place.
   */
  private List<SqlNode> starsOf(SqlNode from, @Nullable SqlNodeList merged) {
    if (from instanceof SqlJoin join && merged == null && !join.isNatural()) {
      SqlNodeList using = join.getCondition() instanceof SqlNodeList names ? names : null;
      if (using == null
          || join.getJoinType() == JoinType.INNER
          || join.getJoinType() == JoinType.LEFT) {
        return Sql.concat(starsOf(join.getLeft(), null), starsOf(join.getRight(), using));
      }
    }
    String alias = from instanceof SqlJoin ? null : SqlValidatorUtil.alias(from);
    if (alias == null) {
      throw new Unplannable(
          "Calcite orders the columns of this join's * otherwise than the database");
    }
    SqlIdentifier star = new SqlIdentifier(alias, position).plusStar();
    return List.of(
        merged == null ? star : new SqlStarExclude(position, star, SqlNode.clone(merged)));
  }

  private static boolean isAll(SqlNode node) {
    return Trees.isName(node, Spellings.ALL);
  }
}
