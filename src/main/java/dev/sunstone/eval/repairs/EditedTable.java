package dev.sunstone.eval.repairs;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * A reviewed table in a batch of worlds. A row has a copy only in those that edit it.
 *
 * @param changes a relation of each row in each world that edits or removes it: the columns, {@link
 *     #isEdited} for the {@code edited} ones, {@code id}, {@code bit} and {@code is_gone}
 * @param today today's rows, with the worlds that have them otherwise as {@code lost}
 */
record EditedTable(
    Dialect dialect,
    List<Integer> columns,
    List<Integer> edited,
    Batch batch,
    String changes,
    String today)
    implements WorldSource.Variation {

  static EditedTable of(
      LabelledTable table,
      List<Integer> columns,
      List<Integer> edited,
      Batch batch,
      String changes) {
    Engine engine = table.engine();
    String lost =
        engine.store(
            "SELECT id, %s AS lost FROM %s GROUP BY id"
                .formatted(engine.dialect().bitOr("bit", List.of()), changes));
    return new EditedTable(
        engine.dialect(),
        columns,
        edited,
        batch,
        changes,
        engine.view(
            "SELECT r.*, k.lost FROM (SELECT * FROM %s) AS r LEFT JOIN %s AS k ON k.id = r.id"
                .formatted(table.rowsAsDrawn(columns), lost)));
  }

  static String isEdited(int column) {
    return "edited" + column;
  }

  @Override
  public Optional<String> ownRows() {
    return Optional.of(today);
  }

  @Override
  public String isVarying() {
    return "(lost IS NOT NULL)";
  }

  @Override
  public String keptIn() {
    return dialect.bitAndNot(batch.masks().full(), "lost");
  }

  @Override
  public Optional<String> copies(List<String> wanted) {
    return Optional.of("SELECT * FROM " + changes + " WHERE NOT is_gone");
  }

  @Override
  public String mayChange(int column) {
    return edited.contains(column) ? isEdited(column) : "FALSE";
  }

  @Override
  public Optional<String> foundByKey() {
    return Optional.empty();
  }

  @Override
  public UnaryOperator<String> inWorld(Consumer<String> scratch) {
    return bit ->
        "SELECT %1$s FROM %2$s WHERE %3$s = 0 UNION ALL SELECT %1$s FROM %4$s WHERE NOT is_gone AND %5$s <> 0"
            .formatted(
                Sql.list(columns, Sql::column),
                today,
                dialect.bitAnd("coalesce(lost, 0)", bit),
                changes,
                dialect.bitAnd("bit", bit));
  }
}
