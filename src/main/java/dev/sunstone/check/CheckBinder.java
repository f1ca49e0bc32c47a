package dev.sunstone.check;

import static java.util.stream.Collectors.joining;

import dev.sunstone.catalog.Table;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.product.Input;
import dev.sunstone.source.Source;
import dev.sunstone.source.Verdicts;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.Util;

/**
 * Turns the checks of one input into SQL, and gathers the conditions that the source is to test.
 */
final class CheckBinder {
  private final Source source;
  private final Table table;
  private final Input input;
  private final List<Integer> key;
  private final List<Text> conditions = new ArrayList<>();
  private final List<AllowedValues> allowed = new ArrayList<>();
  private final List<String> references = new ArrayList<>();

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
      BoundCheck bound =
          bind(check)
              .declaredAs(check.rule().type(), finding(check), isByValue(check))
              .declaredBy(declared);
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
    table
        .strayTexts()
        .forEach(
            (column, text) -> {
              if (table.columns().get(column).type().family() != ColumnType.Family.TEXT) {
                String name =
                    input.table()
                        + "."
                        + CaseTwins.plain(table.columns().get(column).name())
                        + ".type";
                checks.add(
                    new BoundCheck(
                        name,
                        BoundCheck.Kind.IMPLIED,
                        List.of(column),
                        "TRUE",
                        "(" + text + " IS NOT NULL)",
                        input.table().place()));
              }
            });
    if (!input.reviewed().isEmpty()) {
      Util.range(table.columns().size()).stream()
          .filter(column -> !key.contains(column) && canBeReviewed.test(column))
          .forEach(column -> checks.add(unfound(List.of(column))));
      checks.add(unfound(List.of()));
    }
    return checks.stream().map(check -> check.named(names.claim(prefix + check.name()))).toList();
  }

  /**
   * Stands for the errors that a review shows and no check finds, in a column or in whole rows. It
   * flags nothing.
   */
  private BoundCheck unfound(List<Integer> columns) {
    String subject =
        columns.stream()
            .map(column -> "." + CaseTwins.plain(table.columns().get(column).name()))
            .collect(joining());
    return new BoundCheck(
            input.table() + subject + "." + BoundCheck.UNFOUND,
            BoundCheck.Kind.IMPLIED,
            columns,
            "TRUE",
            "FALSE",
            input.reviewed().get(0).place())
        .declaredAs(
            BoundCheck.UNFOUND,
            columns.isEmpty() ? BoundCheck.OfRow.EXTRA : BoundCheck.OfRow.WRONG_CELLS,
            true);
  }

  private BoundCheck bind(Check check) {
    List<Integer> columns = check.columns().stream().map(table::column).toList();
    String name = check.nameOn(input.table().value());
    String looksAt = check.where() == null ? "TRUE" : verdict(check.where());
    if (check.rule() instanceof Check.Spurious) {
      return new BoundCheck(name, BoundCheck.Kind.ROW, columns, "TRUE", looksAt, check.place());
    }
    if (check.rule() instanceof Check.Missing rule) {
      List<Integer> by = rule.by().stream().map(table::column).distinct().toList();
      by.forEach(column -> source.warnIfComparedOtherwise(table, name, name(column)));
      return new BoundCheck(name, BoundCheck.Kind.ROW, by, looksAt, "FALSE", check.place());
    }
    if (check.rule() instanceof Check.Dependency rule) {
      List<Integer> determinants = rule.determinedBy().stream().map(table::column).toList();
      if (determinants.contains(columns.get(0))) {
        throw Problem.input(
            check.place(), "a column cannot determine itself. Remove it from `determinedBy`.");
      }
      compared(name, columns.get(0));
      String votes =
          Sql.and(Sql.concat(Sql.map(determinants, c -> name(c) + " IS NOT NULL"), looksAt));
      return new BoundCheck(
          name,
          BoundCheck.Kind.DEPENDENCY,
          columns,
          votes,
          Sql.list(determinants, column -> compared(name, column)),
          check.place());
    }
    if (check.rule() instanceof Check.Reference rule && !table.isRemote()) {
      Reference reference = new Reference(source, table, columns, rule);
      BoundCheck bound =
          new BoundCheck(
              name,
              BoundCheck.Kind.REFERENCE,
              columns,
              looksAt,
              reference.isOrphan(),
              check.place());
      return source.engine() instanceof RemoteEngine ? joined(reference, bound) : bound;
    }
    if (check.rule() instanceof Check.Unique rule) {
      source.warnIfComparedOtherwise(table, name, Objects.toString(rule.keep(), ""));
      return new BoundCheck(
          name,
          BoundCheck.Kind.UNIQUE,
          columns,
          looksAt,
          duplicate(check, name, rule, looksAt),
          check.place());
    }
    return new BoundCheck(
        name, BoundCheck.Kind.ROW, columns, looksAt, fails(check, columns), check.place());
  }

  private BoundCheck.Finding finding(Check check) {
    if (check.rule() instanceof Check.Reference rule) {
      return new Reference(
              source, table, check.columns().stream().map(table::column).toList(), rule)
          .orphans(rule.fault());
    }
    if (check.rule() instanceof Check.Missing rule) {
      return new BoundCheck.Shortfall(rule.expected().value());
    }
    if (check.rule() instanceof Check.Unique rule) {
      return new BoundCheck.Duplicates(parts(check.nameOn(input.table().value()), rule));
    }
    return check.columns().isEmpty() ? BoundCheck.OfRow.EXTRA : BoundCheck.OfRow.WRONG_CELLS;
  }

  private String fails(Check check, List<Integer> columns) {
    UnaryOperator<String> inSource = sql -> verdict(new Text(sql, check.place()));
    if (check.rule() instanceof Check.Domain rule) {
      return new DomainSql(source.engine(), table, columns.get(0), rule).fails(inSource);
    }
    if (check.rule() instanceof Check.Consistency rule) {
      String condition = Sql.enclose(rule.condition().value());
      // A guard keeps the condition from failing on rows that the check does not look at.
      String sql =
          check.where() == null
              ? "NOT " + condition
              : "CASE WHEN %s THEN CASE WHEN NOT %s THEN 1 END END = 1"
                  .formatted(Sql.enclose(check.where().value()), condition);
      return verdict(rule.condition().withValue(sql));
    }
    if (check.rule() instanceof Check.Reference rule) {
      return inSource.apply(new Reference(source, table, columns, rule).isOrphan());
    }
    return inSource.apply(name(columns.get(0)) + " IS NULL");
  }

  /** Checks that differ only in their name or their `where` share one join. */
  private BoundCheck joined(Reference reference, BoundCheck check) {
    if (!references.contains(check.fails())) {
      references.add(check.fails());
    }
    BoundCheck joined = reference.asJoin(check, references.indexOf(check.fails()));
    Problem.at(
        check.place(),
        () ->
            source
                .engine()
                .describe(
                    "SELECT 1 FROM "
                        + source.rows(table)
                        + " AS "
                        + Sql.name(table.name())
                        + joined.join()));
    return joined;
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

  private String duplicate(Check check, String name, Check.Unique rule, String looksAt) {
    if (key.isEmpty() && rule.by().isEmpty()) {
      throw Problem.input(
          check.place(),
          "`unique` needs a key, and table " + table + " has none. Give the input a `key`.");
    }
    List<String> order =
        Sql.map(
            table.columns(),
            column -> source.engine().dialect().comparable(Sql.name(column.name()), column.type()));
    if (rule.keep() != null) {
      order = Sql.concat(List.of(source.spelled(table, rule.keep().value()) + "\n"), order);
    }
    List<String> parts = parts(name, rule);
    return Sql.and(
        Sql.concat(
            Sql.map(parts, part -> part + " IS NOT NULL"),
            "row_number() OVER (PARTITION BY %s, %s ORDER BY %s) > 1"
                .formatted(looksAt, Sql.list(parts), Sql.list(order))));
  }

  private List<String> parts(String name, Check.Unique rule) {
    return rule.by().isEmpty()
        ? Sql.map(key, column -> compared(name, column))
        : Sql.map(rule.by(), part -> part(name, part));
  }

  /** A column of a {@code unique} check, or an expression. */
  private String part(String check, Text part) {
    if (part.value().matches("\\w+")
        || !Names.matches(part.value(), Column.names(table.columns())).isEmpty()) {
      return compared(check, table.column(part));
    }
    source.warnIfComparedOtherwise(table, check, part.value());
    return Sql.enclose(source.spelled(table, part.value()));
  }

  /** The cell as the source compares it, or else as it is, with a warning. */
  private String compared(String check, int column) {
    Optional<String> compared = source.asCompared(table, column);
    if (compared.isEmpty()) {
      source.warnIfComparedOtherwise(table, check, name(column));
    }
    return compared.orElse(name(column));
  }

  private String verdict(Text condition) {
    int known = Sql.map(conditions, Text::value).indexOf(condition.value());
    if (known < 0) {
      conditions.add(condition);
    }
    return Verdicts.name(known < 0 ? conditions.size() - 1 : known);
  }

  private String name(int column) {
    return Sql.name(table.columns().get(column).name());
  }
}
