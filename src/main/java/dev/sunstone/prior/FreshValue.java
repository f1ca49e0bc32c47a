package dev.sunstone.prior;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.MissedRows;
import dev.sunstone.connector.Dialect;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.UnaryOperator;

/** SQL for a value that no other row has. */
final class FreshValue {
  private static final String ORDINAL =
      "row_number() OVER (PARTITION BY distribution IS NULL ORDER BY id)";

  private FreshValue() {}

  /** For a flagged cell with the columns {@code id}, {@code x} and {@code distribution}. */
  static String ofCell(LabelledTable table, int column) {
    return sql(table, column, ORDINAL, "x");
  }

  /**
   * For a missed row with an {@code id}, after so many fresh values that other rows have {@code
   * taken}.
   */
  static String ofMissedRow(LabelledTable table, int column, long taken) {
    return table
        .engine()
        .dialect()
        .restored(
            sql(
                table,
                column,
                "row_number() OVER (ORDER BY id) + " + taken,
                ColumnType.BOOLEAN.cast("NULL")),
            table.columns().get(column).type());
  }

  private static String sql(LabelledTable table, int column, String nth, String observed) {
    ColumnType type = table.columns().get(column).type();
    Dialect dialect = table.engine().dialect();
    String cell = Sql.column(column);
    UnaryOperator<String> largest =
        otherwise ->
            "(SELECT coalesce(max(%s), %s) FROM %s%s)"
                .formatted(
                    cell,
                    otherwise,
                    held(table, column),
                    type.isNumeric()
                        ? dialect.mayBeNan(type) ? " WHERE " + dialect.isFinite(cell) : ""
                        : " WHERE " + dialect.isFiniteMoment(cell));
    String ordinal = "(" + nth + " + " + table.drawSpace().freshBefore(type) + ")";
    String unique =
        "md5(concat("
            + dialect.string(table.drawSpace().name() + "." + column + ".")
            + ", "
            + dialect.text("id")
            + "))";
    String fresh =
        type.cast(
            switch (type.family()) {
              case INTEGER -> largest.apply("0") + " + " + ordinal;
              case DECIMAL ->
                  largest.apply("0")
                      + " + "
                      + ordinal
                      + " * "
                      + BigDecimal.ONE.movePointLeft(type.scale()).toPlainString();
              // The step has to outgrow both the type's precision and the comparison's tolerance.
              case FLOAT ->
                  "%s + %s * greatest(1, abs(%1$s) * 1e-6)".formatted(largest.apply("0"), ordinal);
              case TEXT -> "'fresh ' || " + unique;
              case BOOLEAN -> "coalesce(NOT " + observed + ", TRUE)";
              case DATE ->
                  largest.apply("DATE '2000-01-01'") + " + CAST(" + ordinal + " AS INTEGER)";
              case TIMESTAMP ->
                  largest.apply(type.cast("'2000-01-01'"))
                      + " + "
                      + ordinal
                      + " * INTERVAL '1' SECOND";
              case OTHER -> type.isCaseless() ? unique : other(table, column, unique, ordinal);
            });
    return dialect.comparable(fresh, type);
  }

  /** The column's values, with those that are known of missed rows. */
  private static String held(LabelledTable table, int column) {
    String rows = table.rows(List.of(column));
    List<String> known =
        table.missedRows().parts().stream()
            .filter(part -> part.gap().known().contains(column))
            .map(MissedRows.Part::rows)
            .toList();
    return known.isEmpty()
        ? rows
        : Sql.derived(
            Sql.unionAll(
                Sql.map(
                    Sql.concat(known, rows),
                    each -> "SELECT " + Sql.column(column) + " FROM " + each)));
  }

  private static String other(LabelledTable table, int column, String unique, String ordinal) {
    Column fresh = table.columns().get(column);
    return switch (fresh.type().sql()) {
      case "UUID", "BLOB" -> unique;
      case "JSON", "JSONB" -> "to_json(" + unique + ")";
      case "TIME" -> "TIME '23:59:59' + " + ordinal + " * INTERVAL '1 microsecond'";
      default ->
          throw Problem.of(
              Problem.Kind.INPUT,
              "a flagged cell of %s.%s has no unflagged value to stand for its true one, and none of type %s can be made up. Remove its check, or the column from the port."
                  .formatted(table, fresh.name(), fresh.type().sql()),
              null);
    };
  }
}
