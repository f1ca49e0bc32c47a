package dev.sunstone.check;

import com.google.common.collect.Sets;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.source.Source;
import dev.sunstone.syntax.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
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
  Optional<String> scopeOf(TableCheck check) {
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
    try {
      return Optional.of(
          switch (check.kind()) {
            case IMPLIED, UNIQUE -> Set.of();
            case DEPENDENCY -> numbers(outvoted(index, rows));
            case ROW, REFERENCE ->
                numbers(
                    "SELECT %s FROM %s AS %s%s WHERE %s"
                        .formatted(
                            NUMBER,
                            named(rows),
                            alias(),
                            check.join(),
                            check.kind() == BoundCheck.Kind.ROW
                                ? written(check)
                                : source.reach(written(check))));
          });
    } catch (Problem refused) {
      refused.rethrowIfOfSource();
      return Optional.empty();
    }
  }

  private Set<Integer> numbers(String select) {
    return Set.copyOf(table.engine().list(select, row -> row.getInt(1)));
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
  private String outvoted(int index, String rows) {
    BoundCheck check = table.checks().get(index);
    List<String> group = Sql.map(columnsIn(check.fails()), Sql::column);
    int column = check.columns().get(0);
    return """
    SELECT r.%1$s FROM (SELECT * FROM %2$s) AS r JOIN (
      SELECT %3$s, %4$s, count(*) AS n FROM %5$s
      WHERE %6$s AND %4$s IS NOT NULL AND (NOT %7$s OR %8$s) GROUP BY %3$s, %4$s) AS v ON %9$s
    WHERE r.%4$s IS NOT NULL
    GROUP BY r.%1$s HAVING max(v.n) > max(CASE WHEN v.%4$s = r.%4$s THEN v.n ELSE 1 END)\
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
            Sql.and(Sql.map(group, cell -> "v." + cell + " = r." + cell)));
  }

  private String written(BoundCheck check) {
    return withConditions.apply(Sql.and(List.of(check.looksAt(), check.fails())));
  }

  private String alias() {
    return Sql.name(table.table().name());
  }
}
