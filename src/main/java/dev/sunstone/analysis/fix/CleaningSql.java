package dev.sunstone.analysis.fix;

import static dev.sunstone.analysis.fix.Suggestions.CHANCE;
import static dev.sunstone.analysis.fix.Suggestions.VALUE;
import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.sql.Dsl.NULL;
import static dev.sunstone.sql.Dsl.and;
import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.count;
import static dev.sunstone.sql.Dsl.each;
import static dev.sunstone.sql.Dsl.equal;
import static dev.sunstone.sql.Dsl.list;
import static dev.sunstone.sql.Dsl.lit;
import static dev.sunstone.sql.Dsl.max;
import static dev.sunstone.sql.Dsl.min;
import static dev.sunstone.sql.Dsl.onlyIf;
import static dev.sunstone.sql.Dsl.or;
import static dev.sunstone.sql.Dsl.orderBy;
import static dev.sunstone.sql.Dsl.partitionBy;
import static dev.sunstone.sql.Dsl.real;
import static dev.sunstone.sql.Dsl.rowNumber;
import static dev.sunstone.sql.Dsl.select;
import static dev.sunstone.sql.Dsl.selectAll;

import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.problem.Place;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT of a table with its likely suggestions applied, for its own database. A correction holds
 * only while the cell has today's value, so that it never undoes a fix made in the source.
 */
final class CleaningSql {
  private static final double SURE = 0.9;

  /** A wrong text that so many rows have is corrected in any row, later ones too. */
  private static final int RECURRING = 3;

  private final Source source;
  private final Suggestions suggestions;
  private final LabelledTable table;
  private final OwnSpelling spelling;
  private final RowNames names;
  private final Expr copy;
  private long corrected;
  private long leftOut;

  CleaningSql(Source source, Suggestions suggestions, Place named) {
    this.source = source;
    this.suggestions = suggestions;
    this.table = suggestions.table();
    this.spelling = new OwnSpelling(table.table());
    this.names = new RowNames(table, named);
    this.copy =
        col(
            Util.last(
                SqlValidatorUtil.uniquify(
                    Sql.concat(table.table().plainNames(), "sunstone_copy"), false)));
  }

  String text() {
    Exprs cells = each(Util.range(table.columns().size()), this::cell);
    Select rows = select(cells).from(spelling.name()).where(scope());
    List<RowNames.Named> removed =
        new ArrayList<>(
            suggestions.mayRemoveRows()
                ? names.of(
                    select(ID, NULL.asText().as(VALUE))
                        .from(suggestions.removals())
                        .where(CHANCE.ge(real(SURE))))
                : List.of());
    // Which of the rows that only the source takes for equal would go, is up to the source.
    Predicate<RowNames.Named> isUnsure = row -> row.chosen() < row.copies() && !row.areIdentical();
    leftOut += removed.stream().filter(isUnsure).mapToLong(RowNames.Named::chosen).sum();
    removed.removeIf(isUnsure);
    if (removed.stream().anyMatch(row -> row.chosen() < row.copies())) {
      Exprs all = each(names.columns(), spelling::compared);
      Relation numbered =
          rows.withItems(
              each(Util.range(table.columns().size()), spelling::cell),
              rowNumber(partitionBy(all), orderBy(all.get(0))).as(copy));
      rows = select(cells).from(numbered.as("numbered"));
    }
    return "-- Corrects %s and removes %s, each with a chance of %s or more.\n%s%s\n"
        .formatted(
            Numbers.count((double) corrected, "cell"),
            Numbers.count((double) removed.stream().mapToLong(RowNames.Named::chosen).sum(), "row"),
            SURE,
            leftOut == 0
                ? ""
                : "-- It leaves out "
                    + leftOut
                    + " more, in rows that SQL cannot tell from others.\n",
            spelling.dialect().print(rows.where(stays(removed))));
  }

  /** Rows outside the input's `where` were not assessed, and may have the same keys. */
  private Exprs scope() {
    return list(
        source
            .where(table.table())
            .map(where -> spelling.bound(where.value(), source.parameters()))
            .stream()
            .toList());
  }

  private Expr cell(int column) {
    Expr cell = spelling.cell(column);
    if (!suggestions.columns().contains(column)) {
      return cell;
    }
    Relation sure =
        select(ID, VALUE.asText().as(VALUE))
            .from(suggestions.cells(column))
            .where(CHANCE.ge(real(SURE)))
            .kept();
    Relation recurring = recurring(column, sure).kept();
    List<Expr> branches = new ArrayList<>();
    table
        .engine()
        .list(
            selectAll(recurring).orderBy(col("n").desc(), col("x")),
            row -> {
              corrected += row.getLong(3);
              return branches.add(
                  Op.WHEN.of(
                      spelling.is(column, row.getString(1)),
                      spelling.value(column, row.getString(2))));
            });
    Relation others =
        select(list(ID, VALUE).of("s"))
            .from(sure.as("s"))
            .join(table.rowsAsDrawn(List.of(column)).as("r"), equal("r", "s", ID))
            .leftJoin(recurring.as("k"), col("k", "x").eq(col("r", column).asText()))
            .where(col("k", "x").isNull());
    Map<List<@Nullable String>, List<RowNames.Named>> byRewrite = new LinkedHashMap<>();
    for (RowNames.Named row : names.of(others)) {
      // SQL cannot tell equal rows apart, so all of them must be due the same correction.
      if (row.chosen() == row.copies()) {
        corrected += row.chosen();
        byRewrite
            .computeIfAbsent(
                Arrays.asList(row.cells().get(column), row.value()), absent -> new ArrayList<>())
            .add(row);
      } else {
        leftOut += row.chosen();
      }
    }
    byRewrite.forEach(
        (rewrite, rows) -> {
          Exprs isUnchanged = list(spelling.is(column, rewrite.get(0)));
          for (Exprs name : naming(rows)) {
            Exprs tests = list(new LinkedHashSet<>(name.plus(isUnchanged)));
            branches.add(Op.WHEN.of(and(tests), spelling.value(column, rewrite.get(1))));
          }
        });
    return branches.isEmpty()
        ? cell
        : Op.CASE.of(list(names.within(branches)), Op.ELSE.of(cell)).as(cell);
  }

  /** Each text {@code x} that is wrong in itself, with its correction and its {@code n} rows. */
  private Relation recurring(int column, Relation sure) {
    boolean isOfText =
        table.columns().get(column).type().isText()
            && table.flagsByValue(column)
            && table.repaired(column).statedAt().isEmpty()
            && !table.table().isCollated(column);
    Expr text = col("r", column).asText();
    Expr to = VALUE.of("s");
    return select(text.as("x"), min(to).as(VALUE), count().as("n"))
        .from(table.rowsAsDrawn(List.of(column)).as("r"))
        .leftJoin(sure.as("s"), equal("s", "r", ID))
        .where(lit(isOfText), table.flag(column).of("r"), text.isNotNull())
        .groupBy(text)
        .having(
            count().ge(lit(RECURRING)),
            count(ID.of("s")).eq(count()),
            or(count(to).eq(0), and(count(to).eq(count()), min(to).eq(max(to)))));
  }

  /** A CASE stays flat, where a long OR is too deep for some databases. */
  private Exprs stays(List<RowNames.Named> removed) {
    Map<Long, List<RowNames.Named>> byCopiesLeft = new TreeMap<>();
    removed.forEach(
        row ->
            byCopiesLeft
                .computeIfAbsent(row.copies() - row.chosen(), absent -> new ArrayList<>())
                .add(row));
    List<Expr> branches = new ArrayList<>();
    byCopiesLeft.forEach(
        (left, rows) ->
            naming(rows)
                .forEach(
                    name ->
                        branches.add(
                            Op.WHEN.of(
                                and(name, onlyIf(left > 0, copy.gt(left))), lit("remove")))));
    return branches.isEmpty()
        ? Exprs.NONE
        : list(Op.CASE.of(list(branches), Op.ELSE.of(lit("keep"))).eq(lit("keep")));
  }

  /** Lists of conditions, of which each of these rows meets one and no other row meets any. */
  private List<Exprs> naming(List<RowNames.Named> rows) {
    List<Exprs> ways = new ArrayList<>();
    List<Expr> keys = new ArrayList<>();
    int key = table.key().isEmpty() ? 0 : table.key().get(0);
    for (RowNames.Named row : rows) {
      if (rows.size() > 1
          && row.by().equals(List.of(key))
          && row.cells().get(key) != null
          && spelling.comparesPlainly(key)) {
        keys.add(spelling.value(key, row.cells().get(key)));
      } else {
        ways.add(each(row.by(), column -> spelling.is(column, row.cells().get(column))));
      }
    }
    if (!keys.isEmpty()) {
      ways.add(0, list(spelling.cell(key).in(list(keys))));
    }
    return ways;
  }
}
