package dev.sunstone.prior;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.prior.Terms.N;
import static dev.sunstone.prior.Terms.STRATUM;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Lists;
import dev.sunstone.check.Gap;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.MissedRows;
import dev.sunstone.check.MissedValues;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Finds the donors of some missed rows: the rows with no flag that agree with them on the {@code
 * by} columns, or on as many of the first as any row does.
 */
final class DonorRows {
  private static final Expr LEVEL = col("level");
  private static final Expr DONORS = col("donors");
  private static final Expr IS_WITHIN = col("is_within");

  private final LabelledTable table;
  private final MissedRows.Part part;
  private final Set<Integer> own = new TreeSet<>();

  /** From the whole table to the narrowest strata. */
  private final List<Level> levels = new ArrayList<>();

  private final Relation rows;
  private final List<Integer> levelsTaken;
  private final Set<Integer> held = new TreeSet<>();
  private @Nullable Relation donors;

  /** The rows that meet a condition, divided into strata. */
  private record Level(Expr within, Expr stratum) {}

  DonorRows(LabelledTable table, MissedRows.Part part, List<MissedRows.Part> earlier) {
    this.table = table;
    this.part = part;
    Gap gap = part.gap();
    own.addAll(Sql.concat(gap.known(), part.fresh()));
    if (!gap.within().equals(TRUE)) {
      addLevel(TRUE, List.of());
    }
    IntStream.rangeClosed(0, gap.by().size())
        .forEach(agreeing -> addLevel(gap.within(), gap.by().subList(0, agreeing)));
    this.rows = placed(earlier).kept();
    Relation taken = select(LEVEL).distinct().from(rows).where(DONORS.gt(0)).orderBy(LEVEL);
    this.levelsTaken = table.engine().list(taken, row -> row.getInt(1));
  }

  MissedValues with(Collection<Integer> columns) {
    if (held.addAll(columns) || donors == null) {
      held.addAll(table.expectedColumns());
      List<Integer> taken = levelsTaken.isEmpty() ? List.of(0) : levelsTaken;
      donors = unionAll(Sql.map(taken, level -> numbered(levels.get(level)))).kept();
    }
    return new MissedValues(part, rows, donors, own);
  }

  private void addLevel(Expr within, List<Integer> agreeing) {
    Exprs values = each(agreeing, c -> Op.CANONICAL.typed(table.columns().get(c).type(), col(c)));
    levels.add(new Level(within, hash(values, lit("level " + levels.size()))));
  }

  /** Each missed row with its fresh key, and the narrowest stratum that has a donor. */
  private Relation placed(List<MissedRows.Part> earlier) {
    Exprs by = cols(part.gap().by());
    Relation finest =
        select(by, IS_WITHIN, count().as(N))
            .from(
                select(part.gap().within().as(IS_WITHIN), by)
                    .from(table.rows())
                    .where(table.failsAnyCheck().isNotTrue()))
            .groupBy(by, IS_WITHIN);
    Select placed = select(cols(part.gap().known()), ID).from(part.rows());
    for (Ord<Level> level : Ord.zip(levels)) {
      Relation sizes =
          select(STRATUM, lit(level.i).as(LEVEL), sum(N).asBigint().as(DONORS))
              .from(
                  select(level.e.stratum.as(STRATUM), N)
                      .from(finest)
                      .where(onlyIf(!level.e.within.equals(TRUE), IS_WITHIN)))
              .groupBy(STRATUM);
      placed =
          placed.leftJoin(sizes.as("s" + level.i), STRATUM.of("s" + level.i).eq(level.e.stratum));
    }
    long missedEarlier = earlier.stream().mapToLong(MissedRows.Part::count).sum();
    return placed.plus(
        each(
            part.fresh(),
            c ->
                FreshValue.ofMissedRow(table, c, table.flaggedCells(c) + missedEarlier).as(col(c))),
        list(STRATUM, LEVEL, DONORS).map(this::ofNarrowest));
  }

  private Expr ofNarrowest(Expr term) {
    List<Integer> narrowestFirst = Lists.reverse(Util.range(levels.size()));
    return coalesce(each(narrowestFirst, level -> term.of("s" + level)), lit(0)).as(term);
  }

  /** Donors are numbered by their identity, so that every port draws the same one. */
  private Relation numbered(Level level) {
    Expr nth = rowNumber(partitionBy(STRATUM), orderBy(ID)).minus(1);
    return select(STRATUM, nth.as("nth"), cols(held))
        .from(
            select(level.stratum.as(STRATUM), ID, cols(held))
                .from(table.wholeIdentifiedRows())
                .where(level.within, table.failsAnyCheck().isNotTrue()))
        .where(STRATUM.in(select(STRATUM).from(rows)));
  }
}
