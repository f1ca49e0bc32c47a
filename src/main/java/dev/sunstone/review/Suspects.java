package dev.sunstone.review;

import static dev.sunstone.review.Lookup.V;
import static dev.sunstone.review.Lookup.X;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.sunstone.check.ColumnHabits;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.prior.Misspellings;
import dev.sunstone.prior.Rewrite;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Tells the cells of a column apart by the check that flags them, and by how odd they look. Looks
 * alone prove nothing: the review says what each is worth. Its expressions read the rows of {@link
 * #over}.
 */
final class Suspects {
  /** A column of {@link #group}s. */
  static final Expr GROUP = col("g");

  private static final Expr N = col("n");
  private static final Expr PLACE = col("place");
  private static final int SMALL_TABLE = 50_000;
  private static final double CATEGORICAL = 0.5;

  /** A value is a misspelling only of one that is so many times as common. */
  private static final int COMMONER = 3;

  /** A value is scarce if the average cell's is so many times as common. */
  private static final int SCARCER = 20;

  private final LabelledTable table;
  private final int column;
  private final ColumnType type;
  private final Expr cell;
  private final ColumnHabits habits;
  private final List<TableCheck> checks;
  private final Optional<Sizes> sizes;

  /** Each look with its test. A cell has the first that it meets. */
  private final Map<CellClass, Expr> looks = new LinkedHashMap<>();

  /** The looks that tell one check's cells apart. */
  private final Map<CellClass, Expr> likenesses = new LinkedHashMap<>();

  private final List<Expr> traces = new ArrayList<>();
  private final Map<From, Expr> joins = new LinkedHashMap<>();

  /** Takes the reviewed rows, whose values the table may no longer have. */
  Suspects(LabelledTable table, int column, Optional<Relation> reviewed) {
    this.table = table;
    this.column = column;
    this.type = table.columns().get(column).type();
    this.cell = col("r", column);
    this.habits = table.prior().habits(column);
    this.checks = TableReview.checksOf(table, List.of(column));
    this.sizes =
        Optional.of(type)
            .filter(ColumnType::isOrdered)
            .map(any -> Sizes.of(table.engine(), type, habits.donors()));
    // A low id is as usual as a high one, but a check may flag either.
    sizes
        .filter(
            any -> !checks.isEmpty() || !Column.isNamedLikeAnId(table.columns().get(column).name()))
        .ifPresent(own -> likenesses.putAll(own.bands(cell)));
    looks.put(CellClass.EMPTY, cell.isNull());
    if (!habits.determinants().isEmpty()) {
      findDissent();
    }
    looks.putAll(likenesses);
    if (Rewrite.appliesTo(table, column)) {
      looks.put(CellClass.FOREIGN, Op.BYTES.of(cell.asText()).gt(Op.LENGTH.of(cell.asText())));
      if (habits.distinct() < CATEGORICAL || table.rowCount() <= SMALL_TABLE) {
        findRareTexts(reviewed);
      }
    }
  }

  ColumnHabits habits() {
    return habits;
  }

  Optional<Sizes> sizes() {
    return sizes;
  }

  List<TableCheck> checks() {
    return checks;
  }

  /** The table's rows, with all that the expressions read. */
  Select overTable() {
    return over(table.rowsAsDrawn(Sql.concat(habits.determinants(), List.of(column))));
  }

  /** Some rows as {@code r}, joined to what the other cells say of each. */
  Select over(Relation rows) {
    Select joined = select().from(rows.as("r"));
    for (Map.Entry<From, Expr> join : joins.entrySet()) {
      joined = joined.leftJoin(join.getKey(), join.getValue());
    }
    return joined;
  }

  /** Every class that {@link #classOf} can give, by its number. */
  Map<Integer, CellClass> classes() {
    List<CellClass> all = new ArrayList<>(Sets.union(looks.keySet(), Set.of(CellClass.PLAIN)));
    for (CellClass look : Sets.union(likenesses.keySet(), Set.of(CellClass.PLAIN))) {
      checks.forEach(check -> all.add(look.failing(check)));
    }
    return Maps.uniqueIndex(all, CellClass::number);
  }

  /** The number of a cell's class, by the first check that it fails or else by its look. */
  Expr classOf() {
    Exprs flagged =
        each(
            checks,
            check ->
                Op.WHEN.of(
                    check.failed(), likeness().plus(CellClass.PLAIN.failing(check).number())));
    return Op.CASE.of(flagged, branches(looks));
  }

  /** The number of the class that a cell has if no check flags it. */
  Expr look() {
    return Op.CASE.of(branches(looks));
  }

  /** The number of the look that a cell has among the flagged ones. */
  Expr likeness() {
    return likenesses.isEmpty() ? lit(CellClass.PLAIN.number()) : Op.CASE.of(branches(likenesses));
  }

  /** Numbers the rows that should agree in this column. It is NULL for a row in no group. */
  Expr group() {
    List<Integer> by = habits.determinants();
    Exprs keys =
        each(by, other -> Op.CANONICAL.typed(table.columns().get(other).type(), col(other)));
    return by.isEmpty()
        ? NULL.asBigint()
        : when(and(cols(by).map(Expr::isNotNull)), hash(keys)).of("r");
  }

  /** What other cells suggest as the true value. Each is NULL where it has nothing to say. */
  Exprs traces() {
    return list(traces);
  }

  private static Exprs branches(Map<CellClass, Expr> tests) {
    return each(tests.entrySet(), test -> test.getKey().when(test.getValue()))
        .plus(Op.ELSE.of(lit(CellClass.PLAIN.number())));
  }

  private void findDissent() {
    Relation voters =
        select(group().as(GROUP), cell.as(V))
            .from(table.rows(Sql.concat(habits.determinants(), List.of(column))).as("r"))
            .where(not(table.flag(column)));
    Relation votes =
        select(GROUP, V, count().as(N))
            .from(voters)
            .where(GROUP.isNotNull(), V.isNotNull())
            .groupBy(GROUP, V);
    Relation ranked =
        selectAll(votes)
            .plus(
                sum(N).over(partitionBy(GROUP)).as("total"),
                rowNumber(partitionBy(GROUP), orderBy(N.desc(), V)).as(PLACE));
    Expr prevails = and(N.gt(1), N.times(3).ge(col("total").times(2)));
    Relation modes = select(GROUP, V, prevails.as("prevails")).from(ranked).where(PLACE.eq(1));
    joins.put(modes.kept().as("modes"), GROUP.of("modes").eq(group()));
    looks.put(CellClass.DISSENTING, and(col("prevails"), V.ne(cell)).of("modes"));
    looks.put(CellClass.AGREEING, and(col("prevails"), V.eq(cell)).of("modes"));
    traces.add(V.of("modes"));
  }

  private void findRareTexts(Optional<Relation> reviewed) {
    Expr text = col(column);
    Expr passes = col("passes");
    List<Relation> counted = new ArrayList<>();
    counted.add(
        select(text.as(V), count().as(N), max(when(table.flag(column), lit(0), lit(1))).as(passes))
            .from(table.rows(List.of(column)))
            .groupBy(text));
    reviewed.ifPresent(
        rows -> counted.add(select(text.as(V), lit(0).as(N), lit(0).as(passes)).from(rows)));
    Relation counts =
        select(V, greatest(lit(1), sum(N)).asDouble().as(N), max(passes).as(passes))
            .from(unionAll(counted))
            .where(V.isNotNull())
            .groupBy(V);
    Select commonest = select(V).from(counts).orderBy(N.desc(), V).limit(SMALL_TABLE);
    Relation pairs =
        Misspellings.pairs(
            commonest.withItems(V.as(X)), commonest.where(passes.eq(1), N.ge(lit(COMMONER))));
    Expr place = rowNumber(partitionBy(X), orderBy(col("edits"), N.of("k").desc(), V));
    Relation ranked =
        select(list(X, V, place.as(PLACE)).of("p"))
            .from(pairs.as("p"))
            .join(counts.as("k"), equal("k", "p", V))
            .join(counts.as("o"), V.of("o").eq(X.of("p")))
            .where(N.of("k").ge(N.of("o").times(COMMONER)));
    Expr usual = scalar(select(sum(N.times(N)).dividedBy(sum(N))).from(counts));
    Relation odd =
        select(V.of("c").as(X), N.of("c"), V.of("best"))
            .from(counts.as("c"))
            .leftJoin(ranked.as("best"), X.of("best").eq(V.of("c")), PLACE.of("best").eq(1))
            .join(select(usual.as(N)).as("usual"))
            .where(
                or(
                    V.of("best").isNotNull(),
                    N.of("c").eq(1),
                    N.of("c").times(SCARCER).lt(N.of("usual"))));
    joins.put(odd.kept().as("odd"), X.of("odd").eq(cell));
    likenesses.put(CellClass.MISSPELT, V.of("odd").isNotNull());
    looks.putAll(likenesses);
    traces.add(0, V.of("odd"));
    looks.put(habits.isOpenEnded() ? CellClass.SINGLE : CellClass.RARE, N.of("odd").eq(1));
    looks.put(CellClass.SCARCE, N.of("odd").isNotNull());
    if (!habits.isOpenEnded()) {
      likenesses.put(CellClass.SCARCE, N.of("odd").isNotNull());
    }
  }
}
