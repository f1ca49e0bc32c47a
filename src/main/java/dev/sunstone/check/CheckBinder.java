package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNull;

import dev.sunstone.catalog.PortTable;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.BoundCheck.Heading;
import dev.sunstone.check.BoundCheck.Kind;
import dev.sunstone.check.BoundCheck.OfRow;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.product.Input;
import dev.sunstone.source.Source;
import dev.sunstone.source.Verdicts;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.Util;

/** Binds the checks of one input, and gathers the conditions that the source is to test. */
final class CheckBinder {
  private final Source source;
  private final Table table;
  private final Input input;
  private final List<Integer> key;
  private final List<Text> conditions = new ArrayList<>();
  private final List<AllowedValues> allowed = new ArrayList<>();
  private final List<Expr> references = new ArrayList<>();

  CheckBinder(Source source, Table table, Input input, List<Integer> key) {
    this.source = source;
    this.table = table;
    this.input = input;
    this.key = key;
  }

  List<Text> conditions() {
    return conditions;
  }

  List<AllowedValues> allowed() {
    return allowed;
  }

  List<BoundCheck> bind(CheckNames names, IntPredicate canBeReviewed) {
    String prefix = input.owner().upstream() == null ? "" : input.owner().upstream() + "/";
    List<BoundCheck> checks = new ArrayList<>();
    for (Check declared : input.checks()) {
      Check check =
          NestedField.lifted(source, table, declared.named(declared.nameOn(input.table().value())));
      String name = check.nameOn(input.table().value());
      BoundCheck bound =
          bind(
              check,
              new Heading(name, check.rule().type(), isByValue(check), check.place(), declared));
      if (checks.stream().noneMatch(bound::isSameAs)) {
        if (check.rule() instanceof Check.Domain rule) {
          int column = bound.columns().get(0);
          allowed.add(
              new AllowedValues(
                  checks.size(),
                  column,
                  new DomainSql(source.engine(), table, column, rule).literals()));
        }
        checks.add(bound);
      }
    }
    table.strayTexts().keySet().forEach(column -> checks.add(ofType(column)));
    if (!input.reviewed().isEmpty()) {
      Util.range(table.columns().size()).stream()
          .filter(column -> !key.contains(column) && canBeReviewed.test(column))
          .forEach(
              column -> checks.add(unfound(nameOf(column), OfRow.WRONG_CELLS, List.of(column))));
      checks.add(unfound(input.table().toString(), OfRow.EXTRA, List.of()));
    }
    return checks.stream().map(check -> check.named(names.claim(prefix + check.name()))).toList();
  }

  /** Flags the cells of a file whose text is not of the column's type. */
  private BoundCheck ofType(int column) {
    Heading heading =
        new Heading(nameOf(column) + ".type", "type", false, input.table().place(), null);
    Expr fails = requireNonNull(table.strayTexts().get(column)).isNotNull();
    return new BoundCheck(heading, Kind.IMPLIED, OfRow.WRONG_CELLS, List.of(column), TRUE, fails);
  }

  /**
   * Stands for the errors that a review shows and no check finds, in a column or in whole rows. It
   * flags nothing.
   */
  private BoundCheck unfound(String subject, OfRow finding, List<Integer> columns) {
    String type = BoundCheck.UNFOUND;
    Heading heading =
        new Heading(subject + "." + type, type, true, input.reviewed().get(0).place(), null);
    return new BoundCheck(heading, Kind.IMPLIED, finding, columns, TRUE, FALSE);
  }

  private String nameOf(int column) {
    return input.table() + "." + CaseTwins.plain(table.columns().get(column).name());
  }

  private BoundCheck bind(Check check, Heading heading) {
    List<Integer> columns =
        check.columns().isEmpty() && check.rule() instanceof Check.Consistency rule
            ? butKey(cellsRead(rule.condition()))
            : check.columns().stream().map(table::column).toList();
    if (table instanceof PortTable && check.rule() instanceof Check.Consistency) {
      columns = butKey(columns);
    }
    Expr looksAt = check.where() == null ? TRUE : verdict(check.where());
    OfRow finding =
        columns.isEmpty()
            ? OfRow.EXTRA
            : columns.size() > 1 ? OfRow.ONE_WRONG_CELL : OfRow.WRONG_CELLS;
    if (check.rule() instanceof Check.Spurious) {
      return new BoundCheck(heading, Kind.ROW, finding, columns, TRUE, looksAt);
    }
    if (check.rule() instanceof Check.Missing rule) {
      List<Integer> by = rule.by().stream().map(table::column).distinct().toList();
      by.forEach(column -> warnIfComparedOtherwise(heading, column));
      BoundCheck.Shortfall shortfall = new BoundCheck.Shortfall(rule.expected().value());
      return new BoundCheck(heading, Kind.ROW, shortfall, by, looksAt, FALSE);
    }
    if (check.rule() instanceof Check.Dependency rule) {
      return dependency(heading, rule, columns, looksAt);
    }
    if (check.rule() instanceof Check.Reference rule) {
      return reference(heading, rule, columns, looksAt);
    }
    if (check.rule() instanceof Check.Unique rule) {
      return unique(heading, rule, columns, looksAt);
    }
    return new BoundCheck(heading, Kind.ROW, finding, columns, looksAt, fails(check, columns));
  }

  private List<Integer> cellsRead(Text condition) {
    List<Integer> read = RowTests.columnsIn(table, user(source.spelled(table, condition.value())));
    if (read.isEmpty()) {
      throw Problem.input(
          condition.place(),
          "this condition reads no column of " + table + ". Name the `column` that it flags.");
    }
    return read;
  }

  /** A key that a condition reads only looks the row up elsewhere, unless it reads nothing else. */
  private List<Integer> butKey(List<Integer> read) {
    List<Integer> cells = read.stream().filter(column -> !key.contains(column)).toList();
    return cells.isEmpty() ? read : cells;
  }

  private Expr fails(Check check, List<Integer> columns) {
    UnaryOperator<Expr> inSource = test -> verdict(test, check.place());
    if (check.rule() instanceof Check.Domain rule) {
      int column = columns.get(0);
      DateBounds.refuseIfMisread(
          source, table, table.columns().get(column), table.cell(column), rule);
      return new DomainSql(source.engine(), table, column, rule).fails(inSource);
    }
    if (check.rule() instanceof Check.Consistency rule) {
      Expr fails = not(user(rule.condition().value()));
      // A guard keeps the condition from failing on rows that the check does not look at.
      Expr guarded =
          check.where() == null
              ? fails
              : when(user(check.where().value()), when(fails, lit(1))).eq(1);
      return verdict(rule.condition().withValue(source.engine().dialect().print(guarded)));
    }
    return inSource.apply(table.cell(columns.get(0)).isNull());
  }

  private BoundCheck dependency(
      Heading heading, Check.Dependency rule, List<Integer> columns, Expr looksAt) {
    List<Integer> determinants = rule.determinedBy().stream().map(table::column).toList();
    if (determinants.contains(columns.get(0))) {
      throw Problem.input(
          heading.place(), "a column cannot determine itself. Remove it from `determinedBy`.");
    }
    // The source must know of this comparison before it gives its verdicts.
    compared(heading, columns.get(0));
    return new BoundCheck(
        heading,
        Kind.DEPENDENCY,
        new BoundCheck.Outvoted(each(determinants, column -> compared(heading, column))),
        columns,
        and(each(determinants, table::cell).map(Expr::isNotNull), looksAt),
        FALSE);
  }

  private BoundCheck reference(
      Heading heading, Check.Reference rule, List<Integer> columns, Expr looksAt) {
    Reference reference = new Reference(source, table, columns, rule);
    Expr isOrphan = reference.isOrphan();
    BoundCheck check =
        new BoundCheck(
            heading, Kind.REFERENCE, reference.orphans(rule.fault()), columns, looksAt, isOrphan);
    if (table.isRemote()) {
      return check.onRow(verdict(isOrphan, heading.place()), Optional.empty());
    }
    if (!(source.engine() instanceof RemoteEngine)) {
      return check;
    }
    // Checks that differ only in their name or their `where` share one join.
    if (!references.contains(isOrphan)) {
      references.add(isOrphan);
    }
    return reference.asJoin(check, references.indexOf(isOrphan));
  }

  private BoundCheck unique(
      Heading heading, Check.Unique rule, List<Integer> columns, Expr looksAt) {
    source.warnIfComparedOtherwise(table, heading.name(), Objects.toString(rule.keep(), ""));
    if (key.isEmpty() && rule.by().isEmpty()) {
      throw Problem.input(
          heading.place(),
          "`unique` needs a key, and table " + table + " has none. Give the input a `key`.");
    }
    Exprs kept =
        rule.keep() == null
            ? Exprs.NONE
            : list(user(Template.of(source.spelled(table, rule.keep().value()) + "\n")));
    Exprs cells = each(table.columns(), column -> col(column.name()).comparable(column.type()));
    Exprs parts =
        rule.by().isEmpty()
            ? each(key, column -> compared(heading, column))
            : each(rule.by(), part -> part(heading, part));
    Expr repeats =
        and(
            parts.map(Expr::isNotNull),
            rowNumber(partitionBy(looksAt, parts), orderBy(kept, cells)).gt(1));
    return new BoundCheck(
        heading, Kind.UNIQUE, new BoundCheck.Duplicates(parts, kept), columns, looksAt, repeats);
  }

  /** A pattern is about how a value is written, and equal numbers can be written in two ways. */
  private boolean isByValue(Check check) {
    Check.Rule rule = check.rule();
    return check.where() == null
        && check.columns().size() == 1
        && (rule instanceof Check.Fullness
            || (!table.isRemote() && rule instanceof Check.Reference)
            || (!table.isRemote()
                && rule instanceof Check.Domain domain
                && domain.pattern() == null));
  }

  /** A column of a {@code unique} check, or an expression. */
  private Expr part(Heading check, Text part) {
    if (part.value().matches("\\w+")
        || !Names.matches(part.value(), Column.names(table.columns())).isEmpty()) {
      return compared(check, table.column(part));
    }
    source.warnIfComparedOtherwise(table, check.name(), part.value());
    return user(source.spelled(table, part.value()));
  }

  /** The cell as the source compares it, or else as it is, with a warning. */
  private Expr compared(Heading check, int column) {
    Optional<Expr> compared = source.asCompared(table, column);
    if (compared.isEmpty()) {
      warnIfComparedOtherwise(check, column);
    }
    return compared.orElse(table.cell(column));
  }

  private void warnIfComparedOtherwise(Heading check, int column) {
    source.warnIfComparedOtherwise(
        table, check.name(), Sql.name(table.columns().get(column).name()));
  }

  /** The source takes a condition as the user would have written it. */
  private Expr verdict(Expr condition, Place place) {
    return verdict(new Text(source.engine().dialect().print(condition), place));
  }

  private Expr verdict(Text condition) {
    int known = Sql.map(conditions, Text::value).indexOf(condition.value());
    if (known < 0) {
      conditions.add(condition);
    }
    return Verdicts.name(known < 0 ? conditions.size() - 1 : known);
  }
}
