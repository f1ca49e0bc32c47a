package dev.sunstone.eval.repairs;

import static java.util.stream.Collectors.joining;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.syntax.Sql;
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

  @Override
  public Optional<String> copies(List<String> wanted) {
    List<String> parts =
        checks.stream()
            .filter(check -> !check.flagsRows())
            .map(check -> repairsOf(check, wanted))
            .toList();
    return parts.isEmpty() ? Optional.empty() : Optional.of(Sql.unionAll(parts));
  }

  @Override
  public String mayChange(int column) {
    return checks.stream().anyMatch(check -> check.columns().contains(column))
        ? table.flag(column)
        : "FALSE";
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

  /** Only the check's own cells are drawn, and the rest of the row is joined to them. */
  private String repairsOf(TableCheck check, List<String> wanted) {
    String rows = table.flaggedRows(columns);
    List<Integer> own = columns.stream().filter(check.columns()::contains).toList();
    List<String> items =
        new ArrayList<>(Sql.map(columns, c -> (own.contains(c) ? "d." : "r.") + Sql.column(c)));
    columns.stream()
        .filter(c -> !mayChange(c).equals("FALSE"))
        .forEach(c -> items.add(own.contains(c) + " AS " + table.flag(c)));
    return "SELECT %s, d.id, d.bit << %d AS bit FROM (%s) AS d JOIN %s AS r ON r.id = d.id"
        .formatted(
            Sql.list(items),
            batch.offset(check),
            draws.repairs(table, own, batch, Sql.concat(wanted, check.failed())),
            rows);
  }
}
