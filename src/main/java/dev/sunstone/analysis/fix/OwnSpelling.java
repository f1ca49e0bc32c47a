package dev.sunstone.analysis.fix;

import static dev.sunstone.sql.Dsl.NULL;
import static dev.sunstone.sql.Dsl.abs;
import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.lit;
import static dev.sunstone.sql.Dsl.user;
import static java.util.Objects.requireNonNull;

import dev.sunstone.catalog.DatabaseTable;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.ReadableDialect;
import dev.sunstone.connector.Vendor;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One table, its columns and their values, as the database that holds it spells them. */
record OwnSpelling(Table table) {
  /** A float of four bytes equals no literal in some databases. */
  private static final BigDecimal SINGLE_PRECISION = new BigDecimal("2e-7");

  Dialect dialect() {
    return table instanceof DatabaseTable own
        ? new ReadableDialect(
            own.database()::quote,
            own.database().vendor().has(Vendor.Trait.ESCAPES_BY_BACKSLASH),
            own.database().vendor().momentOfText())
        : new ReadableDialect(Sql::name, false, "%s");
  }

  Relation.Table name() {
    String schema = table.fullName().equals(table.name()) ? "" : Sql.name(table.schema()) + ".";
    return new Relation.Table(
        table instanceof DatabaseTable own ? own.ownName() : schema + Sql.name(table.toString()));
  }

  Expr cell(int column) {
    return col(table.plainNames().get(column));
  }

  /** Takes the value as the engine prints it. */
  Expr value(int column, @Nullable String text) {
    return text == null ? NULL : value(table.columns().get(column).type(), text);
  }

  /** Whether the cell has this value. */
  Expr is(int column, @Nullable String text) {
    Expr value = value(column, text);
    if (text == null) {
      return cell(column).isNull();
    } else if (table.columns().get(column).type().isSingle() && isNumber(text)) {
      BigDecimal slack = new BigDecimal(text).abs().multiply(SINGLE_PRECISION);
      return abs(cell(column).minus(value)).le(lit(slack));
    }
    return compared(column).eq(compared(column, value));
  }

  /** Whether {@link #is} is a bare equality, for which a list can stand. */
  boolean comparesPlainly(int column) {
    return !table.columns().get(column).type().isSingle() && !isMomentInText(column);
  }

  /** A cell in the form in which it is compared. */
  Expr compared(int column) {
    return compared(column, cell(column));
  }

  private Expr compared(int column, Expr value) {
    return isMomentInText(column) ? Op.CANONICAL.of(value) : value;
  }

  /** One moment then has many spellings. */
  private boolean isMomentInText(int column) {
    ColumnType type = table.columns().get(column).type();
    return !table.hasDateLiterals() && type.isOrdered() && !type.isNumeric();
  }

  /** A user's SQL with its parameters as literals. */
  Expr bound(String sql, Parameters parameters) {
    Function<Object, Expr> literal =
        value -> {
          ColumnType type =
              value instanceof Number
                  ? ColumnType.DOUBLE
                  : value instanceof Boolean
                      ? ColumnType.BOOLEAN
                      : value instanceof LocalDate
                          ? ColumnType.DATE
                          : value instanceof LocalDateTime ? ColumnType.TIMESTAMP : ColumnType.TEXT;
          return value(
              type,
              value instanceof LocalDateTime moment
                  ? Timestamp.valueOf(moment).toString()
                  : value.toString());
        };
    return user(
        parameters.mark(
            sql,
            name -> dialect().print(literal.apply(requireNonNull(parameters.values().get(name))))));
  }

  private Expr value(ColumnType type, String text) {
    if (type.isNumeric() && isNumber(text)) {
      return lit(new BigDecimal(text));
    } else if (type.equals(ColumnType.BOOLEAN)) {
      return lit(Boolean.parseBoolean(text));
    } else if (type.isText() || !table.hasDateLiterals()) {
      return lit(text);
    } else if (type.sql().matches("DATE|TIME|TIMESTAMP")) {
      return Op.LITERAL.typed(type, lit(text));
    }
    // A copy's types are not its source's, which takes a bare text as what it is compared with.
    return table.isRemote() ? lit(text) : lit(text).cast(type);
  }

  private static boolean isNumber(String text) {
    return text.matches("-?\\d+(\\.\\d+)?([eE][+-]?\\d+)?");
  }
}
