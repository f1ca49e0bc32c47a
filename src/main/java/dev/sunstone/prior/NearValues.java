package dev.sunstone.prior;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.prior.Terms.CHANCE;
import static dev.sunstone.prior.Terms.DISTRIBUTION;
import static dev.sunstone.prior.Terms.FAR;
import static dev.sunstone.prior.Terms.FRESH;
import static dev.sunstone.prior.Terms.IS_SEEN;
import static dev.sunstone.prior.Terms.SHARE;
import static dev.sunstone.prior.Terms.V;
import static dev.sunstone.prior.Terms.WEIGHT;
import static dev.sunstone.prior.Terms.X;
import static dev.sunstone.prior.Terms.quantilesAt;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.RepairedCell;
import dev.sunstone.check.TrueValues;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Gives a flagged cell that keeps a trace of its true value a distribution of its own: mostly the
 * values near it that pass its checks, and for the rest the one that it had.
 *
 * @param donors a relation of unflagged values {@code v}, which may be a sample
 * @param isOpen given a cell's distribution, whether no {@code dependency} knows better
 */
record NearValues(LabelledTable table, int column, Relation donors, UnaryOperator<Expr> isOpen) {
  /** All the values that are not near weigh as much as a certain one three edits away. */
  private static final double FAR_WEIGHT = Math.pow(NearTexts.PER_EDIT, 3);

  private static final double SUREST = 0.98;

  /** Below this chance, a trace is not worth the thinning of the far values. */
  private static final double FAINT = 0.3;

  private static final int FAR_VALUES = 16;
  private static final long SCALE = 1L << 40;
  private static final Expr STRAY = col("stray");

  /** Whether a check flags cells of the column that hold something. */
  static boolean arePossible(LabelledTable table, int column) {
    return (Rewrite.appliesTo(table, column) || table.columns().get(column).type().isNumeric())
        && table.tableChecks().stream()
            .anyMatch(
                check ->
                    check.columns().contains(column)
                        && !check.type().equals("fullness")
                        && check.flagged() > 0);
  }

  TrueValues addTo(TrueValues far) {
    Engine engine = table.engine();
    RepairedCell tests = table.repaired(column).forCandidates();
    Exprs context = tests.context();
    Optional<Expr> strayText = table.strayText(column);
    Expr stray = strayText.orElse(NULL.asText());
    Expr wider = DISTRIBUTION.of("c");
    // Cells that are alike share a distribution, with a negative number that no stratum has.
    Expr own = lit(-1).minus(hash(context, X, wider, onlyIf(strayText.isPresent(), stray)));
    Relation cells =
        select(ID.of("c"), X, wider.as(FAR), own.as(DISTRIBUTION), stray.as(STRAY), context)
            .from(far.cells().as("c"))
            .join(
                select(ID, tests.contextToday(), onlyIf(strayText.isPresent(), stray))
                    .from(table.flaggedRows(tests.others()))
                    .as("r"),
                equal("r", "c", ID))
            .where(or(X.isNotNull(), stray.isNotNull()))
            .where(isOpen.apply(wider))
            .kept();
    List<Relation> candidates = candidates(cells, context.plus(DISTRIBUTION, FAR, X));
    if (candidates.isEmpty()) {
      return far;
    }
    // Where some check cannot be put, a candidate must be a value that passed elsewhere.
    Relation allowed = selectAll(unionAll(candidates)).where(onlyIf(!tests.hasAllTests(), IS_SEEN));
    Relation near =
        weighed(tests.passing(allowed, list(DISTRIBUTION, FAR, X, V, WEIGHT, CHANCE))).kept();
    if (!engine.exists(near)) {
      return far;
    }
    Relation traced =
        select(ID, DISTRIBUTION)
            .from(cells)
            .where(DISTRIBUTION.in(select(DISTRIBUTION).from(near)));
    Relation all =
        select(ID.of("c"), X, coalesce(DISTRIBUTION.of("n"), wider).as(DISTRIBUTION))
            .plus(when(ID.of("n").isNull(), FRESH).as(FRESH))
            .from(far.cells().as("c"))
            .leftJoin(traced.as("n"), equal("n", "c", ID))
            .kept();
    return new TrueValues(
        all,
        unionAll(select(DISTRIBUTION, V, WEIGHT).from(far.weights()), mixed(near, far)).kept(),
        far.hasFresh() && engine.exists(selectAll(all).where(DISTRIBUTION.isNull())),
        false,
        far.mayHoldOwn());
  }

  /**
   * Queries of each distinct cell's {@code own} columns, and its forms {@code v} with their {@code
   * weight}, {@code chance} and {@code is_seen}.
   */
  private List<Relation> candidates(Relation cells, Exprs own) {
    ColumnType type = table.columns().get(column).type();
    Select distinct = select(own.of("c")).from(select(own, STRAY).distinct().from(cells).as("c"));
    Expr noChance = NULL.asDouble().as(CHANCE);
    if (type.isText()) {
      return List.of(
          distinct
              .plus(V, WEIGHT, noChance, IS_SEEN)
              .join(new NearTexts(cells, donors).candidates().as("n"), equal("n", "c", X)));
    }
    List<Relation> queries = new ArrayList<>();
    Select rescaled = distinct.plus(V, WEIGHT, CHANCE, V.in(select(V).from(donors)).as(IS_SEEN));
    new NearNumbers(table.engine(), type, cells, donors)
        .candidates()
        .ifPresent(forms -> queries.add(rescaled.join(forms.as("n"), equal("n", "c", X))));
    if (table.strayText(column).isPresent()) {
      Expr number = exactly(Rewrite.SHORT_NUMBER.of(STRAY), type);
      queries.add(
          distinct
              .plus(number.as(V), real(1).as(WEIGHT), noChance, FALSE.as(IS_SEEN))
              .where(number.isNotNull()));
    }
    return queries;
  }

  /** A plain numeral as a number, or NULL if the type would round it or cannot hold it. */
  private static Expr exactly(Expr numeral, ColumnType type) {
    Expr number = Op.TRY_CAST.typed(type, numeral);
    return type.isFloat()
        ? number
        : when(numeral.matches("-?\\d+(\\.\\d{0," + type.scale() + "})?"), number);
  }

  /**
   * Each near value's {@code share} among its cell's, and the {@code chance} that one of them is
   * true.
   */
  private static Relation weighed(Relation passing) {
    Exprs form = list(DISTRIBUTION, FAR, X, V);
    Relation forms =
        select(form, max(WEIGHT).as(WEIGHT), max(CHANCE).as(CHANCE))
            .from(passing)
            .where(WEIGHT.gt(0))
            .groupBy(form);
    Expr total = sum(WEIGHT).over(partitionBy(DISTRIBUTION));
    Expr chance =
        coalesce(
            max(CHANCE).over(partitionBy(DISTRIBUTION)),
            total.dividedBy(total.plus(real(FAR_WEIGHT))));
    return selectAll(
            select(form, WEIGHT.dividedBy(total).as(SHARE), least(real(SUREST), chance).as(CHANCE))
                .from(forms))
        .where(CHANCE.ge(real(FAINT)));
  }

  /**
   * The far values are thinned to their quantiles, since each distinct cell gets a copy of them.
   */
  private static Relation mixed(Relation near, TrueValues far) {
    Expr share = quantilesAt(DISTRIBUTION, WEIGHT, FAR_VALUES).dividedBy(real(FAR_VALUES));
    Relation thinned =
        select(DISTRIBUTION, V, share.as(SHARE))
            .from(far.weights())
            .where(DISTRIBUTION.in(select(FAR).from(near)));
    Relation parts =
        unionAll(
            select(DISTRIBUTION, V, weight(CHANCE)).from(near),
            select(DISTRIBUTION.of("c"), V, weight(lit(1).minus(CHANCE)))
                .from(select(DISTRIBUTION, FAR, X, CHANCE).distinct().from(near).as("c"))
                .join(
                    thinned.as("t"),
                    DISTRIBUTION.of("t").eq(FAR),
                    SHARE.gt(0),
                    not(V.agreesWith(X))));
    return select(DISTRIBUTION, V, sum(WEIGHT).asBigint().as(WEIGHT))
        .from(parts)
        .groupBy(DISTRIBUTION, V);
  }

  /** A value's share of a chance, as a whole number. */
  private static Expr weight(Expr chance) {
    return Op.CEIL.of(SHARE.times(chance).times(SCALE)).asBigint().as(WEIGHT);
  }
}
