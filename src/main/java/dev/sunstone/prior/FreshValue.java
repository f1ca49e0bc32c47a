package dev.sunstone.prior;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.prior.Terms.DISTRIBUTION;
import static dev.sunstone.prior.Terms.X;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.MissedRows;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A value that no other row has. */
public final class FreshValue {
  private static final Expr FIRST_DAY = lit("2000-01-01");

  private FreshValue() {}

  /** For a flagged cell with the columns {@code id}, {@code x} and {@code distribution}. */
  static Expr ofCell(LabelledTable table, int column) {
    return of(table, column, rowNumber(partitionBy(DISTRIBUTION.isNull()), orderBy(ID)), X);
  }

  /**
   * For a cell with an {@code id} that no value lets pass in some world. It is NULL for a type of
   * which none can be made up.
   *
   * @param nth its number among such cells
   */
  static Expr ofUnknown(LabelledTable table, int column, Expr nth) {
    ColumnType type = table.columns().get(column).type();
    return type.family() == ColumnType.Family.OTHER
        ? NULL.cast(type)
        : of(table, column, nth.plus(table.flaggedCells(column)), col(column));
  }

  /**
   * Another stand-in for an unknown cell, in its comparable form: the least that the column holds,
   * or for a number one below that. A figure that differs between the two rests on that cell.
   */
  public static Expr alternative(LabelledTable table, int column) {
    ColumnType type = table.columns().get(column).type();
    Expr cell = col(column).comparable(type);
    Relation least =
        select(cell.as(X))
            .from(table.rows(List.of(column)))
            .where(not(table.flag(column)))
            .orderBy(Op.NULLS_LAST.of(cell))
            .limit(1);
    // An unsigned type has nothing below zero.
    return scalar(
        select(type.isNumeric() ? coalesce(Op.OR_NULL.of(X.minus(1).cast(type)), X) : X)
            .from(least));
  }

  /** For a missed row with an {@code id}, where other rows have {@code taken} so many already. */
  static Expr ofMissedRow(LabelledTable table, int column, long taken) {
    return of(table, column, rowNumber(orderBy(ID)).plus(taken), NULL.cast(ColumnType.BOOLEAN))
        .restored(table.columns().get(column).type());
  }

  private static Expr of(LabelledTable table, int column, Expr nth, Expr observed) {
    ColumnType type = table.columns().get(column).type();
    UnaryOperator<Expr> largest = otherwise -> largest(table, column, otherwise);
    Expr ordinal = nth.plus(table.drawSpace().freshBefore(type));
    Expr unique =
        Op.MD5.of(Op.CONCAT.of(lit(table.drawSpace().name() + "." + column + "."), ID.asText()));
    Expr fresh =
        switch (type.family()) {
          case INTEGER -> largest.apply(lit(0)).plus(ordinal);
          case DECIMAL ->
              largest.apply(lit(0)).plus(ordinal.times(lit(BigDecimal.valueOf(1, type.scale()))));
          case FLOAT -> {
            Expr last = largest.apply(lit(0));
            // The step has to outgrow both the type's precision and the comparison's tolerance.
            yield last.plus(ordinal.times(greatest(lit(1), abs(last).times(real(1e-6)))));
          }
          case TEXT -> Op.CONCAT.of(lit("fresh "), unique);
          case BOOLEAN -> coalesce(not(observed), TRUE);
          case DATE -> Op.PLUS_DAYS.of(largest.apply(FIRST_DAY.cast(type)), ordinal);
          case TIMESTAMP -> Op.PLUS_SECONDS.of(largest.apply(FIRST_DAY.cast(type)), ordinal);
          case OTHER -> type.isCaseless() ? unique : other(table, column, unique, ordinal);
        };
    return fresh.cast(type).comparable(type);
  }

  /** The largest finite value of the column, counting those that are known of missed rows. */
  private static Expr largest(LabelledTable table, int column, Expr otherwise) {
    ColumnType type = table.columns().get(column).type();
    Stream<Relation> missed =
        table.missedRows().parts().stream()
            .filter(part -> part.gap().known().contains(column))
            .map(MissedRows.Part::rows);
    List<Select> held =
        Stream.concat(missed, Stream.of(table.rows(List.of(column))))
            .map(rows -> select(col(column)).from(rows))
            .toList();
    return scalar(
        select(coalesce(max(col(column)), otherwise))
            .from(unionAll(held).view())
            .where(
                type.isNumeric()
                    ? onlyIf(table.engine().dialect().mayBeNan(type), Op.IS_FINITE.of(col(column)))
                    : Op.IS_FINITE_MOMENT.of(col(column))));
  }

  private static Expr other(LabelledTable table, int column, Expr unique, Expr ordinal) {
    Column fresh = table.columns().get(column);
    return switch (fresh.type().sql()) {
      case "UUID", "BLOB" -> unique;
      case "JSON", "JSONB" -> Op.TO_JSON.of(unique);
      case "TIME" -> Op.PLUS_MICROSECONDS.of(lit("23:59:59").cast(fresh.type()), ordinal);
      default ->
          throw Problem.of(
              Problem.Kind.INPUT,
              "a flagged cell of %s.%s has no unflagged value to stand for its true one, and none of type %s can be made up. Remove its check, or the column from the port."
                  .formatted(table, fresh.name(), fresh.type().sql()),
              null);
    };
  }
}
