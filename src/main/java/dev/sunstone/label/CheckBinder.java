package dev.sunstone.label;

import static java.util.stream.Collectors.joining;

import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.product.Input;
import dev.sunstone.source.CaseTwins;
import dev.sunstone.source.Column;
import dev.sunstone.source.ColumnType;
import dev.sunstone.source.Source;
import dev.sunstone.source.Table;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Turns the checks of one input into SQL, and gathers the conditions that the source is to test.
 */
final class CheckBinder {
  private final Source source;
  private final Table table;
  private final Input input;
  private final List<Integer> key;
  private final List<Text> conditions = new ArrayList<>();

  CheckBinder(Source source, Table table, Input input, List<Integer> key) {
    this.source = source;
    this.table = table;
    this.input = input;
    this.key = key;
  }

  List<Text> conditions() {
    return conditions;
  }

  List<BoundCheck> bind(CheckNames names) {
    List<BoundCheck> checks = new ArrayList<>();
    for (Check check : input.checks()) {
      BoundCheck bound = bind(check);
      if (checks.stream().noneMatch(bound::isSameAs)) {
        checks.add(bound);
      }
    }
    table
        .unparsedMarks()
        .forEach(
            (column, mark) -> {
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
                        mark,
                        input.table().place()));
              }
            });
    return checks.stream().map(check -> check.named(names.claim(check.name()))).toList();
  }

  private BoundCheck bind(Check check) {
    List<Integer> columns = check.columns().stream().map(table::column).toList();
    String subject =
        columns.isEmpty()
            ? ""
            : "." + check.columns().stream().map(Text::value).collect(joining("+"));
    String name =
        check.name() == null
            ? input.table() + subject + "." + check.rule().type()
            : check.name().value();
    String looksAt = check.where() == null ? "TRUE" : verdict(check.where());
    if (check.rule() instanceof Check.Dependency rule) {
      List<Integer> determinants = rule.determinedBy().stream().map(table::column).toList();
      if (determinants.contains(columns.get(0))) {
        throw Problem.input(
            check.place(), "a column cannot determine itself. Remove it from `determinedBy`.");
      }
      source.warnIfComparedOtherwise(
          table, name, Sql.list(determinants, this::name) + " " + name(columns.get(0)));
      String votes =
          Sql.and(Sql.concat(Sql.map(determinants, c -> name(c) + " IS NOT NULL"), looksAt));
      return new BoundCheck(
          name,
          BoundCheck.Kind.DEPENDENCY,
          columns,
          votes,
          Sql.list(determinants, this::name),
          check.place());
    }
    if (check.rule() instanceof Check.Reference rule && !table.isRemote()) {
      return new BoundCheck(
          name, BoundCheck.Kind.REFERENCE, columns, looksAt, orphan(columns, rule), check.place());
    }
    if (check.rule() instanceof Check.Unique rule) {
      source.warnIfComparedOtherwise(
          table, name, Sql.list(key, this::name) + " " + Objects.toString(rule.keep(), ""));
      return new BoundCheck(
          name,
          BoundCheck.Kind.UNIQUE,
          columns,
          looksAt,
          duplicate(check, rule, looksAt),
          check.place());
    }
    return new BoundCheck(
        name, BoundCheck.Kind.ROW, columns, looksAt, fails(check, columns), check.place());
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
      return inSource.apply(orphan(columns, rule));
    }
    return inSource.apply(name(columns.get(0)) + " IS NULL");
  }

  private String orphan(List<Integer> columns, Check.Reference rule) {
    Set<Table> targets = new HashSet<>();
    List<String> matches = new ArrayList<>();
    for (Text to : rule.to()) {
      int dot = to.value().lastIndexOf('.');
      if (dot < 0) {
        throw Problem.input(to.place(), "`" + to + "` names no table. Write table.column.");
      }
      Table target = source.catalog().table(to.withValue(to.value().substring(0, dot)));
      if (target.isView()) {
        source.expansion(target);
      }
      Column parent =
          target.columns().get(target.column(to.withValue(to.value().substring(dot + 1))));
      int child = columns.get(matches.size());
      List<String> sides =
          List.of(
              "sunstone_parent." + Sql.name(parent.name()),
              Sql.name(table.name(), table.columns().get(child).name()));
      // One stray word makes a file's column text. It is then an orphan, not a failed cast.
      boolean oneIsText =
          parent.type().equals(ColumnType.TEXT)
              != table.columns().get(child).type().equals(ColumnType.TEXT);
      matches.add(
          String.join(
              " = ", oneIsText ? Sql.map(sides, side -> Sql.cast(side, "VARCHAR(4000)")) : sides));
      targets.add(target);
    }
    if (targets.size() > 1) {
      throw Problem.input(
          rule.to().get(0).place(), "`to` names several tables. A reference points at one.");
    }
    return Sql.and(
        Sql.concat(
            Sql.map(columns, column -> name(column) + " IS NOT NULL"),
            "NOT EXISTS (SELECT 1 FROM %s sunstone_parent%s)"
                .formatted(targets.iterator().next().qualifiedName(), Sql.where(matches))));
  }

  private String duplicate(Check check, Check.Unique rule, String looksAt) {
    if (key.isEmpty()) {
      throw Problem.input(
          check.place(),
          "`unique` needs a key, and table " + table + " has none. Give the input a `key`.");
    }
    List<String> order = Sql.map(table.columns(), column -> Sql.name(column.name()));
    if (rule.keep() != null) {
      order = Sql.concat(List.of(rule.keep().value() + "\n"), order);
    }
    return Sql.and(
        Sql.concat(
            Sql.map(key, column -> name(column) + " IS NOT NULL"),
            "row_number() OVER (PARTITION BY %s, %s ORDER BY %s) > 1"
                .formatted(looksAt, Sql.list(key, this::name), Sql.list(order))));
  }

  private String verdict(Text condition) {
    int known = Sql.map(conditions, Text::value).indexOf(condition.value());
    if (known < 0) {
      conditions.add(condition);
    }
    return Source.verdict(known < 0 ? conditions.size() - 1 : known);
  }

  private String name(int column) {
    return Sql.name(table.columns().get(column).name());
  }
}
