package dev.sunstone.eval.repairs;

import static java.util.stream.Collectors.joining;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * A table in the worlds in which only one check's cells are repaired. A duplicate keeps its place
 * in all but those of the check that found it.
 *
 * @param checks those of the batch that change these columns of the table
 */
record PartlyRepairedTable(
    Repairs draws, LabelledTable table, List<Integer> columns, Batch batch, List<TableCheck> checks)
    implements WorldSource.Variation {
  @Override
  public String isVarying() {
    return Sql.or(Sql.map(checks, TableCheck::failed));
  }

  @Override
  public boolean keepsToItsColumns() {
    return true;
  }

  @Override
  public String keptIn() {
    return "("
        + batch.masks().full()
        + checks.stream()
            .map(
                check ->
                    " - CASE WHEN %s THEN %d ELSE 0 END"
                        .formatted(check.failed(), batch.worldsOf(check)))
            .collect(joining())
        + ")";
  }

  /** Only the checks' own cells are drawn, and the rest of each row is joined to them. */
  @Override
  public Optional<String> copies(List<String> wanted) {
    List<Integer> drawn = columns.stream().filter(this::isDrawn).toList();
    if (drawn.isEmpty()) {
      return Optional.empty();
    }
    String rows = table.flaggedRows(columns);
    List<String> items = new ArrayList<>();
    for (int column : columns) {
      items.add(
          (isDrawn(column) ? "CASE WHEN d.%2$s THEN d.%1$s ELSE r.%1$s END AS %1$s" : "r.%s")
              .formatted(Sql.column(column), table.flag(column)));
    }
    drawn.forEach(column -> items.add("d." + table.flag(column)));
    List<String> parts =
        checks.stream()
            .filter(check -> !check.flagsRows())
            .map(check -> cellsOf(check, drawn, rows, wanted))
            .toList();
    return Optional.of(
        "SELECT %s, d.id, d.bit FROM (%s) AS d JOIN %s AS r ON r.id = d.id"
            .formatted(Sql.list(items), Sql.unionAll(parts), rows));
  }

  @Override
  public String mayChange(int column) {
    return isDrawn(column) ? table.flag(column) : "FALSE";
  }

  @Override
  public Optional<String> foundByKey() {
    return table.keyFindsFlaggedRows() ? Optional.of(table.flaggedRows(columns)) : Optional.empty();
  }

  @Override
  public UnaryOperator<String> inWorld(Consumer<String> scratch) {
    Engine engine = draws.engine();
    String names = Sql.list(columns, Sql::column);
    Optional<String> copies = copies(List.of()).map(engine::store);
    copies.ifPresent(scratch);
    return bit ->
        "SELECT %s FROM %s WHERE %s <> 0"
                .formatted(names, table.rows(), engine.dialect().bitAnd(keptIn(), bit))
            + copies
                .map(
                    rows ->
                        " UNION ALL SELECT %s FROM %s WHERE %s <> 0"
                            .formatted(names, rows, engine.dialect().bitAnd("bit", bit)))
                .orElse("");
  }

  private boolean isDrawn(int column) {
    return checks.stream().anyMatch(check -> check.columns().contains(column));
  }

  /** One check's draws, in its worlds. A flag says whether the cell beside it is one of them. */
  private String cellsOf(TableCheck check, List<Integer> drawn, String rows, List<String> wanted) {
    List<Integer> own = drawn.stream().filter(check.columns()::contains).toList();
    List<String> items =
        Sql.map(
            drawn,
            c ->
                "%s AS %s, %s AS %s"
                    .formatted(
                        own.contains(c)
                            ? Sql.column(c)
                            : draws.engine().dialect().nullLike(Sql.column(c), rows),
                        Sql.column(c),
                        own.contains(c),
                        table.flag(c)));
    return "SELECT %s, id, bit << %d AS bit FROM %s"
        .formatted(
            Sql.list(items),
            batch.offset(check),
            Sql.derived(draws.repairs(table, own, batch, Sql.concat(wanted, check.failed()))));
  }
}
