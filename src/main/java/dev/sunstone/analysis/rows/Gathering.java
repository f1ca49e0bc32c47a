package dev.sunstone.analysis.rows;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * Merges a port's events into one row for each tuple and label, in the embedded engine.
 *
 * @param isExact whether an event's number is a chance, and not a count of worlds
 */
record Gathering(Listing listing, boolean isExact, int worlds) {
  private static final Expr CAUSE = col("cause");
  private static final Expr KIND = col("kind");
  private static final Expr MARKS = col("marks");
  private static final Expr NUMBER = col("n");
  private static final Expr TRACK = col("track");
  private static final Expr COEF = col("coef");
  private static final Expr IS_MISSED = col("is_missed");
  private static final Expr KNOWN_BY = col("known_by");
  private static final Expr BLAMED_BY = col("blamed_by");

  /**
   * The cells, the kind, the track, the chance, the numbers of the causes, whether each cell
   * varies, and the means.
   */
  Select of(Relation differences) {
    Relation events = events(differences);
    Expr numbers = Op.STRING_AGG.of(Op.DISTINCT.of(CAUSE.asText()), lit(","));
    Relation causes =
        select(IS_MISSED, BLAMED_BY, numbers.as("causes"))
            .from(events)
            .where(CAUSE.ge(lit(0)))
            .groupBy(IS_MISSED, BLAMED_BY);
    Select whole = selectAll(events).where(CAUSE.eq(Listing.WHOLE));
    Expr isObserved = KIND.eq(lit("observed"));
    Relation suspect =
        whole
            .withItems(KIND, TRACK, IS_MISSED, BLAMED_BY, chance(NUMBER).as(COEF), merged())
            .where(not(isObserved))
            .groupBy(KIND, TRACK, IS_MISSED, KNOWN_BY, BLAMED_BY);
    Expr left = when(isObserved, NUMBER.times(isExact ? 1 : worlds), Op.NEGATE.of(NUMBER));
    Relation right =
        whole
            .withItems(lit("right"), min(TRACK), NULL, KNOWN_BY, chance(left), merged())
            .where(not(IS_MISSED))
            .groupBy(KNOWN_BY);
    Exprs order =
        list(cols(all()).stream().flatMap(cell -> Stream.of(number(cell), cell)).toList());
    return select(
            cols(all()),
            list(KIND, TRACK, COEF, col("causes")),
            each(all(), i -> col("varies" + i)),
            each(listing.averaged(), i -> col("mean" + i)))
        .from(unionAll(suspect, right).as("t"))
        .leftJoin(causes.as("c"), equal("t", "c", IS_MISSED, BLAMED_BY))
        .where(COEF.gt(0))
        .orderBy(KIND.eq(lit("right")), COEF.desc(), order, KIND, TRACK);
  }

  /** A missed row is known by its key, since its other cells may be drawn ones. */
  private Relation events(Relation differences) {
    List<String> rest = new ArrayList<>(Sql.columns(all().size()));
    listing.averaged().forEach(i -> rest.addAll(List.of("total" + i, "weight" + i)));
    List<Integer> key = listing.shape().key();
    // A sum that cancels to nearly zero has no steady digits, so causes do without such cells.
    List<Integer> blamed = all().stream().filter(i -> key.contains(i) || !isFloat(i)).toList();
    Expr isMissed = KIND.eq(lit("missed"));
    return select(
            CAUSE.asBigint().as(CAUSE),
            KIND,
            MARKS,
            NUMBER.asDouble().as(NUMBER),
            each(rest, Dsl::col),
            isMissed.as(IS_MISSED),
            when(isMissed, lit("0".repeat(all().size())), MARKS).as(TRACK),
            when(isMissed, texts(key), texts(all())).as(KNOWN_BY),
            when(isMissed, texts(key), texts(blamed)).as(BLAMED_BY))
        .from(differences.as("listed", Sql.concat(List.of("cause", "kind", "marks", "n"), rest)))
        .once();
  }

  /** Each cell on which a group agrees, whether it varies, and the means of the true values. */
  private Exprs merged() {
    Exprs items = Exprs.NONE;
    for (int i : all()) {
      // In an array, a NULL counts as a value.
      Expr cell = texts(List.of(i));
      Expr isDrawn = and(IS_MISSED, Op.SUBSTR.of(MARKS, lit(i + 1), lit(1)).eq(lit("1")));
      items =
          items.plus(
              when(min(cell).eq(max(cell)), min(col(i))).as(col(i)),
              or(min(cell).ne(max(cell)), Op.BOOL_OR.of(isDrawn)).as("varies" + i));
    }
    for (int i : listing.averaged()) {
      Expr weight = Op.NULL_IF.of(sum(col("weight" + i).asDouble()), lit(0));
      items = items.plus(sum(col("total" + i).asDouble()).dividedBy(weight).as("mean" + i));
    }
    return items;
  }

  /** An exact chance is a sum of products, whose last digits are noise. */
  private Expr chance(Expr number) {
    Expr total = Op.EXACT_SUM.of(number);
    return isExact ? Op.ROUND.of(total, lit(12)) : total.dividedBy(lit(worlds));
  }

  private Expr texts(List<Integer> columns) {
    return Op.ARRAY.of(each(columns, this::steady)).cast(new ColumnType("VARCHAR[]"));
  }

  /** A cell's text, without the last digits that the order of a floating-point sum decides. */
  private Expr steady(int column) {
    Expr value = number(col(column));
    Expr size = Op.ROUND.of(Op.LN.of(abs(value)).times(real(1e9)));
    Expr rounded = Op.CONCAT.of(Op.SIGN.of(value).asText(), lit(" "), size.asText());
    return isFloat(column)
        ? when(and(Op.IS_FINITE.of(value), value.ne(0)), rounded, col(column))
        : col(column);
  }

  private static Expr number(Expr cell) {
    return Op.TRY_CAST.typed(ColumnType.DOUBLE, cell);
  }

  private boolean isFloat(int column) {
    return listing.shape().columns().get(column).type().isFloat();
  }

  private List<Integer> all() {
    return Util.range(listing.shape().columns().size());
  }
}
