package dev.sunstone.eval.repairs;

import dev.sunstone.connector.Engine;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * A table whose repairs also have the rows that it misses.
 *
 * @param present how the rows that it has vary
 * @param flagged those of the columns that have flags
 * @param missed a query of {@link RowDraws}
 */
record CompletedTable(
    Engine engine,
    WorldSource.Variation present,
    List<Integer> columns,
    List<Integer> flagged,
    String missed)
    implements WorldSource.Variation {
  @Override
  public Optional<String> ownRows() {
    return present.ownRows();
  }

  @Override
  public String isVarying() {
    return present.isVarying();
  }

  @Override
  public boolean keepsToItsColumns() {
    return present.keepsToItsColumns();
  }

  @Override
  public String keptIn() {
    return present.keptIn();
  }

  @Override
  public Optional<String> copies(List<String> wanted) {
    List<String> names = Sql.concat(Sql.map(columns, Sql::column), "id", "bit");
    List<String> flags =
        flagged.stream().map(present::mayChange).filter(flag -> !flag.equals("FALSE")).toList();
    List<String> selects = new ArrayList<>();
    present
        .copies(wanted)
        .ifPresent(
            rows ->
                selects.add(
                    "SELECT " + Sql.list(Sql.concat(names, flags)) + " FROM " + Sql.derived(rows)));
    selects.add(
        "SELECT "
            + Sql.list(Sql.concat(names, Sql.map(flags, flag -> "FALSE AS " + flag)))
            + " FROM "
            + Sql.derived(missed));
    return Optional.of(Sql.unionAll(selects));
  }

  @Override
  public String mayChange(int column) {
    return present.mayChange(column);
  }

  @Override
  public Optional<String> foundByKey() {
    return Optional.empty();
  }

  @Override
  public UnaryOperator<String> inWorld(Consumer<String> scratch) {
    UnaryOperator<String> others = present.inWorld(scratch);
    String drawn = engine.store(missed);
    scratch.accept(drawn);
    return bit ->
        "%s UNION ALL SELECT %s FROM %s WHERE %s <> 0"
            .formatted(
                others.apply(bit),
                Sql.list(columns, Sql::column),
                drawn,
                engine.dialect().bitAnd("bit", bit));
  }
}
