package dev.sunstone.prior;

import static dev.sunstone.prior.Terms.IS_SEEN;
import static dev.sunstone.prior.Terms.SHARE;
import static dev.sunstone.prior.Terms.V;
import static dev.sunstone.prior.Terms.WEIGHT;
import static dev.sunstone.prior.Terms.X;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.List;

/** The texts that a column's flagged ones may be a spoilt form of. */
record NearTexts(Relation cells, Relation donors) {
  static final double PER_EDIT = 0.02;

  private static final double PRIOR_OF_NULL = 1e-3;

  /**
   * A query of {@code x}, a form {@code v}, its {@code weight}, and whether it {@code is_seen}
   * among the unflagged values. A text that is among them itself is no slip.
   */
  Relation candidates() {
    Relation known =
        select(V, count().asDouble().dividedBy(sum(count()).over()).as(SHARE))
            .from(donors)
            .groupBy(V);
    Relation odd =
        select(X).distinct().from(cells).leftJoin(known, V.eq(X)).where(X.isNotNull(), V.isNull());
    Relation texts = select(X).from(odd).where(not(Rewrite.isPlaceholder(X)));
    Expr ofSlip = SHARE.times(Op.POWER.of(real(PER_EDIT), col("edits")));
    return unionAll(
        rewritten(texts, known),
        select(X, V.of("p"), ofSlip.as(WEIGHT), TRUE.as(IS_SEEN))
            .from(Misspellings.pairs(texts, known).as("p"))
            .join(known.as("k"), equal("k", "p", V)),
        select(X, NULL.asText().as(V), real(PRIOR_OF_NULL).as(WEIGHT), FALSE.as(IS_SEEN))
            .from(odd)
            .where(Rewrite.isPlaceholder(X)));
  }

  /** A rewrite that gives a known value for some texts is believed for the others too. */
  private static Relation rewritten(Relation texts, Relation known) {
    Expr way = col("way");
    Expr unseen = col("unseen");
    Expr standsAlone = col("stands_alone");
    Expr proven = col("proven");
    List<Select> forms =
        Sql.map(
            List.of(Rewrite.values()),
            rewrite ->
                select(X, rewrite.of(X).as(V), lit(rewrite.name()).as(way))
                    .plus(
                        real(rewrite.unseen).as(unseen), lit(rewrite.standsAlone()).as(standsAlone))
                    .from(texts));
    return select(X, V, coalesce(SHARE, unseen).as(WEIGHT), SHARE.isNotNull().as(IS_SEEN))
        .from(
            select(X, V.of("f"), unseen, standsAlone, SHARE)
                .plus(count(SHARE).over(partitionBy(way)).as(proven))
                .from(unionAll(forms).as("f"))
                .leftJoin(known.as("k"), equal("k", "f", V))
                .where(V.of("f").ne(X)))
        .where(or(standsAlone, proven.gt(0)));
  }
}
