package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.catalog.Table;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Expr;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Dates in a column of text compare as text, which is right only if both sides are in ISO's form.
 */
final class DateBounds {
  private static final Pattern ISO = Pattern.compile("\\d{4}-\\d\\d(-\\d\\d([T ].*)?)?");
  private static final Pattern OTHER_DATE =
      Pattern.compile(
          "(?i)\\d\\d?([-/])\\d\\d?\\1\\d+.*|\\d\\d?\\.\\d\\d?\\.\\d{4}|\\d\\d?[/.]\\d{4}|(\\d+[-/."
              + " ]*)?(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|(sep|sept|oct|nov|dec)(ember|ober)?)[-/.,"
              + " \\d]*");

  private DateBounds() {}

  /** Only a file's cells are looked at. A database's owner chose the column's type. */
  static void refuseIfMisread(
      Source source, Table table, Column column, Expr cell, Check.Domain rule) {
    if (!column.type().isText()) {
      return;
    }
    for (Text bound : Stream.of(rule.min(), rule.max()).filter(Objects::nonNull).toList()) {
      String value = bound.value().strip();
      Optional<String> misread =
          OTHER_DATE.matcher(value).matches()
              ? Optional.of(value)
              : ISO.matcher(value).matches() && table.isFile()
                  ? unlike(value, source, table, cell)
                  : Optional.empty();
      if (misread.isPresent()) {
        throw Problem.input(
            bound.place(),
            "column %s is text, in which `%s` does not sort as a date does, so it cannot have this bound. For a file, give it `types: {%1$s: date}` and a `csv: {dateFormat: ...}` such as '%%b-%%y', and write the bound as in 2026-01-31."
                .formatted(column.name(), misread.get()));
      }
    }
  }

  /** A cell that is written otherwise than the bound. */
  private static Optional<String> unlike(String bound, Source source, Table table, Expr cell) {
    String form = "\\d{4}-\\d\\d" + (bound.length() > "2026-01".length() ? "-\\d\\d.*" : "");
    return source
        .engine()
        .one(
            select(min(cell)).from(table.stored()).where(not(cell.matches(form + "|\\s*"))),
            row -> Optional.ofNullable(row.getString(1)));
  }
}
