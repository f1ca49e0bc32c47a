package dev.sunstone.eval.compare;

import static dev.sunstone.eval.compare.Masks.IS_OBSERVED;
import static dev.sunstone.eval.compare.Pairing.MATCHED;
import static dev.sunstone.eval.compare.Pairing.OURS;
import static dev.sunstone.eval.compare.Pairing.THEIRS;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Lists;
import dev.sunstone.connector.Dialect;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.List;
import org.apache.calcite.util.Util;

/** SQL for the rows in which each reference differs from the observed result, one by one. */
public final class Differences {
  private static final Expr CAUSE = col("cause");
  private static final Expr KIND = col("kind");
  private static final Expr TRACK = col("track");
  private static final Expr NUMBER = col("n");
  private static final Expr IS_FOUND = KIND.eq(lit("found"));
  private static final Expr IS_MISSED = KIND.eq(lit("missed"));

  private Differences() {}

  /**
   * A query of what the row is counted under, as {@code cause}, which is given as SQL over its
   * {@code world}; the row's {@code kind} (found, missed or extra), its {@code track} with a 1 for
   * each wrong cell and else 0, its number {@code n}, and its cells as text. A missed row has the
   * reference's cells, and any other the observed ones. For each of the {@code averaged} columns
   * there follow the sum of its true values, and their number.
   */
  public static Select select(
      Dialect dialect,
      Shape shape,
      Masks masks,
      Relation masked,
      Expr cause,
      List<Integer> averaged) {
    Pairing pairing = new Pairing(dialect, shape, false);
    List<Integer> all = Util.range(shape.columns().size());
    Exprs cells =
        each(all, i -> when(IS_MISSED, pairing.reference(i), pairing.observed(i)).asText());
    Exprs truths = Exprs.NONE;
    Exprs sums = Exprs.NONE;
    for (int i : averaged) {
      Expr value = pairing.reference(i).asDouble();
      Expr truth = col("truth" + i);
      truths = truths.plus(when(Op.IS_FINITE.of(value), value).as(truth));
      sums =
          sums.plus(averaging(i, sum(NUMBER.times(truth)), sum(when(truth.isNotNull(), NUMBER))));
    }
    Relation kinds =
        new Relation.Values(Sql.map(List.of("found", "missed", "extra"), kind -> list(lit(kind))));
    Expr isDifferent = and(MATCHED.gt(0), not(pairing.same(shape.values())));
    Relation eachRow =
        Dsl.select(
                cause.as(CAUSE),
                KIND,
                track(shape, pairing).as(TRACK),
                byKind(MATCHED, THEIRS.minus(MATCHED), OURS.minus(MATCHED)).as(NUMBER),
                cells.byPosition(),
                truths)
            .from(pairing.withMatched(pairing.everyPair(Unshared.of(masks, masked, all.size()))))
            .join(
                kinds.as("kinds", List.of("kind")),
                byKind(isDifferent, THEIRS.gt(MATCHED), OURS.gt(MATCHED)));
    return Dsl.select(CAUSE, KIND, TRACK, sum(NUMBER).as(NUMBER), cols(all), sums)
        .from(eachRow)
        .groupBy(CAUSE, KIND, TRACK, cols(all));
  }

  /** The observed rows in the same form, with a cause of -1 and of the kind {@code observed}. */
  public static Select observed(Shape shape, Relation masked, List<Integer> averaged) {
    Exprs columns = cols(shape.columns().size());
    return Dsl.select(
            lit(-1).as(CAUSE),
            lit("observed").as(KIND),
            lit("0".repeat(columns.size())).as(TRACK),
            count().as(NUMBER),
            columns,
            list(averaged.stream().flatMap(i -> averaging(i, lit(0), lit(0)).stream()).toList()))
        .from(Dsl.select(columns.map(Expr::asText).byPosition()).from(masked).where(IS_OBSERVED))
        .groupBy(columns);
  }

  private static Exprs averaging(int column, Expr total, Expr weight) {
    return list(total.as("total" + column), weight.as("weight" + column));
  }

  private static Expr byKind(Expr found, Expr missed, Expr extra) {
    return when(IS_FOUND, found, when(IS_MISSED, missed, extra));
  }

  private static Expr track(Shape shape, Pairing pairing) {
    Exprs digits =
        each(
            Util.range(shape.columns().size()),
            i ->
                when(
                    and(IS_FOUND, shape.key().contains(i) ? FALSE : not(pairing.same(List.of(i)))),
                    lit("1"),
                    lit("0")));
    // One chain of them all would nest deeper than a parser allows.
    return Op.CONCAT.of(each(Lists.partition(digits, 32), some -> Op.CONCAT.of(list(some))));
  }
}
