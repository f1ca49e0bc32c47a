package dev.sunstone.check;

import com.google.common.collect.Sets;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/** A table's checks as SQL over its own column names, to be put to rows that it does not hold. */
public final class RowTests {
  /** The column that numbers such rows. */
  public static final String NUMBER = Sql.name("$number");

  private final LabelledTable table;
  private final Source source;
  private final UnaryOperator<String> withConditions;

  RowTests(LabelledTable table, Source source, List<Text> conditions) {
    this.table = table;
    this.source = source;
    this.withConditions = LabelSql.withConditions(source, table.table(), conditions);
  }

  /** The SQL of each of the column's checks on one row, with the user's conditions written out. */
  public List<String> of(int column) {
    return table.checks().stream()
        .filter(check -> check.kind() == BoundCheck.Kind.ROW && check.columns().contains(column))
        .map(this::written)
        .toList();
  }

  /** Whether the engine takes a condition. One that the source tests may mean nothing to it. */
  public boolean accepts(String condition) {
    try {
      table
          .engine()
          .describe(
              "SELECT 1 FROM %s AS %s WHERE %s"
                  .formatted(table.unlabelledRows(), alias(), condition));
      return true;
    } catch (Problem refused) {
      refused.rethrowIfOfSource();
      return false;
    }
  }

  /** The input's `where`. */
  Optional<String> ofInput() {
    return source
        .where(table.table())
        .map(where -> Sql.enclose(source.spelled(table.table(), where.value())));
  }

  /** A check's `where`. */
  public Optional<String> scopeOf(TableCheck check) {
    return Optional.of(table.checks().get(check.index()).looksAt())
        .filter(sql -> !sql.equals("TRUE"))
        .map(withConditions);
  }

  public List<Integer> columnsIn(String sql) {
    Set<String> names = SqlText.names(sql);
    return Util.range(table.columns().size()).stream()
        .filter(i -> names.contains(table.columns().get(i).name().toLowerCase(Locale.ROOT)))
        .toList();
  }

  /** The columns that the declared checks read. */
  public Set<Integer> columnsRead() {
    return table.checks().stream()
        .filter(
            check ->
                check.kind() != BoundCheck.Kind.IMPLIED && check.kind() != BoundCheck.Kind.UNIQUE)
        .flatMap(
            check -> Stream.concat(check.subject().stream(), columnsIn(written(check)).stream()))
        .collect(Collectors.toSet());
  }

  /** Those of the column's first {@code dependency} check, if it has one. */
  public List<Integer> determinants(int column) {
    return table.checks().stream()
        .filter(
            check -> check.kind() == BoundCheck.Kind.DEPENDENCY && check.columns().contains(column))
        .findFirst()
        .map(check -> columnsIn(check.fails()))
        .orElse(List.of());
  }

  /** A pattern reads the hidden column that has a file's own text. */
  public Set<String> writtenNames(int column) {
    return Sets.filter(
        SqlText.names(table.table().asText(column)), name -> name.startsWith("$written"));
  }

  /**
   * The numbers of the rows that would fail a check if the table held them, or nothing if the
   * engine cannot tell.
   *
   * @param rows a relation of {@link #NUMBER} and all the table's columns, named by position
   */
  public Optional<Set<Integer>> failing(int index, String rows) {
    BoundCheck check = table.checks().get(index);
    return switch (check.kind()) {
      case IMPLIED, UNIQUE -> Optional.of(Set.of());
      case DEPENDENCY -> numbers(() -> outvoted(index, rows, Optional.empty()));
      case ROW, REFERENCE ->
          numbers(
              () ->
                  "SELECT %s FROM %s AS %s%s WHERE %s"
                      .formatted(
                          NUMBER,
                          named(rows),
                          alias(),
                          check.join(),
                          check.kind() == BoundCheck.Kind.ROW
                              ? written(check)
                              : source.reach(written(check))));
    };
  }

  /**
   * The same for rows that take the place of others of the same numbers, which then lose their
   * votes.
   */
  public Optional<Set<Integer>> failingInstead(int index, String rows, String replaced) {
    return table.checks().get(index).kind() == BoundCheck.Kind.DEPENDENCY
        ? numbers(() -> outvoted(index, rows, Optional.of(replaced)))
        : failing(index, rows);
  }

  /** The numbers of the rows that meet a condition on the table's own names. */
  public Optional<Set<Integer>> meeting(String condition, String rows) {
    return numbers(
        () ->
            source.runnable(
                "SELECT %s FROM %s AS %s WHERE %s"
                    .formatted(NUMBER, named(rows), alias(), condition)));
  }

  /**
   * The numbers of the rows that have the same values as one of today's, where both are within a
   * scope.
   */
  public Optional<Set<Integer>> repeating(List<String> parts, String scope, String rows) {
    String values = Sql.list(Sql.asColumns(parts));
    return numbers(
        () ->
            "SELECT %1$s FROM (SELECT %1$s, %2$s FROM %3$s AS %4$s WHERE %5$s) AS r WHERE EXISTS (SELECT 1 FROM (SELECT %2$s FROM %6$s AS %4$s WHERE %5$s) AS t%7$s)"
                .formatted(
                    NUMBER,
                    values,
                    named(rows),
                    alias(),
                    scope,
                    table.unlabelledRows(),
                    Sql.where(Sql.map(Sql.columns(parts.size()), c -> "t." + c + " = r." + c))));
  }

  /** What a {@code unique} check compares, as SQL. Any other check has none. */
  public List<String> uniqueParts(int index) {
    return table.checks().get(index).finding() instanceof BoundCheck.Duplicates duplicates
        ? duplicates.parts()
        : List.of();
  }

  /** The columns that a check's outcome rests on. */
  public List<Integer> columnsOf(int index) {
    BoundCheck check = table.checks().get(index);
    return Sql.concat(
        check.subject(),
        columnsIn(
            check.kind() == BoundCheck.Kind.UNIQUE
                ? Sql.list(uniqueParts(index))
                : written(check)));
  }

  private Optional<Set<Integer>> numbers(Supplier<String> select) {
    try {
      return Optional.of(Set.copyOf(table.engine().list(select.get(), row -> row.getInt(1))));
    } catch (Problem refused) {
      refused.rethrowIfOfSource();
      return Optional.empty();
    }
  }

  private String named(String rows) {
    List<String> items = new ArrayList<>(List.of(NUMBER));
    for (int column : Util.range(table.columns().size())) {
      items.add(Sql.column(column) + " AS " + Sql.name(table.columns().get(column).name()));
      writtenNames(column)
          .forEach(
              name ->
                  items.add(
                      table.engine().dialect().text(Sql.column(column)) + " AS " + Sql.name(name)));
    }
    return "(SELECT " + Sql.list(items) + " FROM " + rows + ")";
  }

  /** Today's rows cast the votes. */
  private String outvoted(int index, String rows, Optional<String> replaced) {
    BoundCheck check = table.checks().get(index);
    List<String> group = Sql.map(columnsIn(check.fails()), Sql::column);
    int column = check.columns().get(0);
    String wasCast =
        Sql.and(
            Sql.map(Sql.concat(group, Sql.column(column)), cell -> "v." + cell + " = b." + cell));
    String votes = replaced.isEmpty() ? "v.n" : "v.n - CASE WHEN " + wasCast + " THEN 1 ELSE 0 END";
    return """
    SELECT r.%1$s FROM (SELECT * FROM %2$s) AS r JOIN (
      SELECT %3$s, %4$s, count(*) AS n FROM %5$s
      WHERE %6$s AND %4$s IS NOT NULL AND (NOT %7$s OR %8$s) GROUP BY %3$s, %4$s) AS v ON %9$s%10$s
    WHERE r.%4$s IS NOT NULL
    GROUP BY r.%1$s HAVING max(%11$s) > max(CASE WHEN v.%4$s = r.%4$s THEN %12$s ELSE 1 END)\
    """
        .formatted(
            NUMBER,
            rows,
            Sql.list(group),
            Sql.column(column),
            table.rows(),
            LabelSql.lookedAt(index),
            table.flag(column),
            LabelSql.failed(index),
            Sql.and(Sql.map(group, cell -> "v." + cell + " = r." + cell)),
            replaced
                .map(own -> " JOIN (SELECT * FROM %s) AS b ON b.%s = r.%2$s".formatted(own, NUMBER))
                .orElse(""),
            votes,
            replaced.isEmpty() ? votes : votes + " + 1");
  }

  private String written(BoundCheck check) {
    return withConditions.apply(Sql.and(List.of(check.looksAt(), check.fails())));
  }

  private String alias() {
    return Sql.name(table.table().name());
  }
}
