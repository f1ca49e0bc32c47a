package dev.sunstone.source;

import static dev.sunstone.sql.Dsl.*;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sunstone.catalog.Table;
import dev.sunstone.frontend.text.ScalarQuery;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/**
 * Turns one scalar sub-query of a value on a table's row into a join.
 *
 * <pre>
 * before: (SELECT sum(paid) FROM ledger l WHERE l.id = orders.id AND l.booked)
 * after:  LEFT JOIN (SELECT l.id AS k, sum(paid) AS v FROM ledger l WHERE l.booked GROUP BY l.id)
 *           ON k = orders.id
 * </pre>
 *
 * <p>It holds because the rows that one outer row sees are those of one key. The database itself
 * says which row each part reads, by accepting it where the other row is out of reach. A part that
 * reads both, other than such an equality, leaves the sub-query as it is.
 */
final class SubQueryJoin {
  private final InPlaceSource source;
  private final Table table;
  private final ScalarQuery query;
  private final String alias;
  private final List<Expr> local = new ArrayList<>();
  private final List<String> keys = new ArrayList<>();
  private final List<Expr> on = new ArrayList<>();

  private SubQueryJoin(InPlaceSource source, Table table, ScalarQuery query, String sql) {
    this.source = source;
    this.table = table;
    this.query = query;
    this.alias = "$lookup" + Hashing.farmHashFingerprint64().hashString(sql, UTF_8);
  }

  /** Nothing unless the join is sure to mean the same. The value is still to be printed as text. */
  static Optional<Joined> of(InPlaceSource source, Table table, String sql) {
    boolean isStable =
        Stream.concat(
                Stream.of(sql),
                SqlText.called(sql).map(name -> source.macros().getOrDefault(name, "")))
            .allMatch(text -> Volatility.volatileFunction(text).isEmpty());
    return ScalarQuery.of(sql)
        .filter(query -> isStable)
        .flatMap(query -> new SubQueryJoin(source, table, query, sql).join());
  }

  private Optional<Joined> join() {
    if (!query.conjuncts().stream().allMatch(this::place)
        || keys.isEmpty()
        || !Sql.map(keys, SqlText::spaced).containsAll(Sql.map(query.groupKeys(), SqlText::spaced))
        || SqlText.called(query.item()).anyMatch(source.engine().functions().generators()::contains)
        || !readsOnlyInner(inner(user(query.item())).orderBy(order()))) {
      return Optional.empty();
    }
    // No WHERE clause takes an aggregate.
    boolean aggregates = !readsOnlyInner(inner(lit(1)).where(user(query.item()).isNull()));
    return Optional.of(aggregates || !query.groupKeys().isEmpty() ? ofGroups() : ofRows())
        .filter(this::holdsToday);
  }

  /** Puts a condition into the lookup, into the ON clause, or a side into each. */
  private boolean place(ScalarQuery.Conjunct condition) {
    if (readsOnlyInner(inner(lit(1)).where(user(condition.sql())))) {
      return local.add(user(condition.sql()));
    }
    if (readsOnlyOuter(condition.sql())) {
      return on.add(source.value(condition.sql()));
    }
    List<String> sides = condition.sides();
    return !sides.isEmpty()
        && !SqlText.names(condition.sql()).contains("collate")
        && (addKey(sides.get(0), sides.get(1)) || addKey(sides.get(1), sides.get(0)));
  }

  private boolean addKey(String own, String outer) {
    if (!readsOnlyInner(inner(user(own)))
        || !readsOnlyOuter(outer)
        || !groupsAsItCompares(
            typeOf(runnable(inner(user(own)))), typeOf(outer(source.value(outer))))) {
      return false;
    }
    on.add(col(alias, name("key" + keys.size())).eq(source.value(outer)));
    return keys.add(own);
  }

  /**
   * Whether keys that are equal in their own type are equal in the comparison too. Those of citext
   * are not, beside text. Two rows compare their NULLs unlike two records.
   */
  private static boolean groupsAsItCompares(ColumnType own, ColumnType outer) {
    Set<ColumnType.Family> moments = Set.of(ColumnType.Family.DATE, ColumnType.Family.TIMESTAMP);
    return (own.equals(outer) && !StringUtils.containsIgnoreCase(own.sql(), "record"))
        || (own.isNumeric() && outer.isNumeric() && (own.isFloat() || !outer.isFloat()))
        || (own.isText() && outer.isText())
        || (moments.contains(own.family()) && moments.contains(outer.family()));
  }

  /** With no match, the value is that of no rows: 0 for a count. */
  private Joined ofGroups() {
    Exprs groups = each(keys, Dsl::user);
    Select ofNone = inner(user(query.item())).where(FALSE);
    Expr unmatched = query.groupKeys().isEmpty() ? user(printed(ofNone)) : NULL;
    return joined(
        when(col(alias, name("rows")).isNull(), unmatched, col(alias, name("value"))),
        runnable(keyed(count()).groupBy(groups)));
  }

  /**
   * A sub-query of two rows raises the database's own error, and only for a row that gets there.
   */
  private Joined ofRows() {
    Exprs sameKey = partitionBy(each(keys, Dsl::user));
    Select ranked =
        keyed(count().over(sameKey)).plus(rowNumber(sameKey, orderBy(order())).as(name("rank")));
    Expr value = col(alias, name("value"));
    Expr failure = scalar(select(value).from(new Relation.Series(1, 2, "n")));
    return joined(
        query.takesFirst() ? value : when(col(alias, name("rows")).gt(1), failure, value),
        selectAll(runnable(ranked)).where(col(name("rank")).eq(1)));
  }

  private Select keyed(Expr rows) {
    return inner(user(query.item()).as(name("value")))
        .plus(rows.as(name("rows")))
        .plus(each(Util.range(keys.size()), i -> user(keys.get(i)).as(name("key" + i))))
        .where(list(local));
  }

  private Joined joined(Expr value, Relation lookup) {
    return new Joined(value, List.of(new Lookup(lookup.once().as(alias), and(list(on)))));
  }

  /**
   * The join computes for all keys and all rows, where the sub-query may never have met the one
   * that divides by zero. And a collation of the outer row can make two keys match. So it is tried.
   */
  private boolean holdsToday(Joined joined) {
    // Unless a column of the lookup is read, the database may skip the join.
    Select matches = joined.addTo(outer(count()).plus(count(col(alias, name("rows")))));
    Exprs computed =
        list(list(on).stream().flatMap(Expr::parts).filter(Expr.User.class::isInstance).toList())
            .map(Dsl::count);
    try {
      return source
          .engine()
          .one(matches, row -> row.getLong(1))
          .equals(source.engine().one(outer(count()).plus(computed), row -> row.getLong(1)));
    } catch (Problem failure) {
      failure.rethrowIfOutage();
      return false;
    }
  }

  /** Beside two copies of the table under other names, any column of the outer row is refused. */
  private boolean readsOnlyInner(Select part) {
    return source.accepts(twice(source.rows(table), source.value(printed(part))));
  }

  /**
   * The same trick the other way round. An inner table may also have taken the outer one's name.
   */
  private boolean readsOnlyOuter(String part) {
    Set<String> names = SqlText.names(part);
    return !names.contains("select")
        && source.accepts(outer(scalar(twice(runnable(inner(STAR)), source.value(part)))))
        && !(names.contains(table.name().toLowerCase(Locale.ROOT))
            && source.accepts(runnable(inner(new Expr.Star(table.name())))));
  }

  private static Select twice(Relation rows, Expr item) {
    return select(item).from(rows.as("$one"), rows.as("$other"));
  }

  private Select outer(Expr item) {
    return select(item).from(source.rows(table).as(table.name()));
  }

  /**
   * Only to be printed. The space keeps a FROM clause that opens with a query from a second alias.
   */
  private Select inner(Expr item) {
    return select(item).from(new Relation.Table(" " + query.from()));
  }

  private Exprs order() {
    return onlyIf(!query.order().isEmpty(), user(Template.of(query.order())));
  }

  private String printed(Select inner) {
    return source.engine().dialect().print(inner);
  }

  private Relation runnable(Select inner) {
    return source.overTables(new Relation.UserQuery(printed(inner), Map.of()), Map.of());
  }

  private ColumnType typeOf(Relation oneColumn) {
    return source.engine().describe(oneColumn).get(0).type();
  }

  private String name(String column) {
    return alias + "_" + column;
  }
}
