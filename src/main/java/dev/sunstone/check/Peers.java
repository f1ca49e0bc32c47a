package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import java.util.Optional;

/** The rows against which a {@code unique} or a {@code dependency} check judges a row. */
public final class Peers {
  /** Twins have the same number here. */
  public static final Expr GROUP = col("$group");

  /** The text of the value that most rows of the group have. */
  public static final Expr USUAL = col("$usual");

  private Peers() {}

  /** The labelled rows that have a twin, be they extra or not, with their {@link #GROUP}. */
  public static Optional<Relation> twins(TableCheck check) {
    if (!(check.bound().finding() instanceof BoundCheck.Duplicates twins)) {
      return Optional.empty();
    }
    Exprs group = list(LabelSql.lookedAt(check.index()), twins.parts());
    Expr extra = col("$extra");
    Relation rows =
        check
            .table()
            .rowsAnew()
            .plus(
                Op.DENSE_RANK.of().over(orderBy(group)).as(GROUP),
                countIf(check.failed()).over(partitionBy(group)).as(extra));
    return Optional.of(selectAll(rows).where(extra.gt(0)));
  }

  /** The labelled rows, each with its {@link #USUAL} value. */
  public static Optional<Relation> voters(TableCheck check) {
    if (!(check.bound().finding() instanceof BoundCheck.Outvoted vote)) {
      return Optional.empty();
    }
    Expr cell = check.table().table().cell(check.columns().get(0));
    Expr usual = min(when(LabelSql.place(check.index()).eq(1), cell.asText()));
    return Optional.of(
        check.table().rowsAnew().plus(usual.over(partitionBy(vote.determinants())).as(USUAL)));
  }
}
