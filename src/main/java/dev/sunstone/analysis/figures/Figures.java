package dev.sunstone.analysis.figures;

import com.google.common.collect.ImmutableList;
import dev.sunstone.analysis.assess.EstimatedPort;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.RowSource;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.Sampler;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.frontend.text.ReadOnlySql;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A port's figures, the largest expected difference first. Each has its row's key and then {@link
 * #FIELDS}. They are computed in the engine, and only those that are listed leave it.
 */
public final class Figures implements RowSource {
  public static final ImmutableList<Column> FIELDS =
      ImmutableList.of(
          new Column("column", ColumnType.TEXT),
          number("observed"),
          number("expected"),
          number("low"),
          number("high"),
          number("exists"),
          new Column("present", ColumnType.BOOLEAN));

  private final EstimatedPort port;
  private final Engine engine;
  private final Shape shape;
  private final List<Integer> chosen;
  private final String wanted;

  /**
   * Which figures to list.
   *
   * @param columns none for all
   * @param where a condition on the port's row
   */
  public record Choice(List<Text> columns, @Nullable Text where) {}

  public Figures(EstimatedPort port, Choice choice) {
    this.port = port;
    this.engine = port.run().engine();
    this.shape = port.shape();
    if (shape.values().isEmpty()) {
      throw keyFault("its rows are matched whole, so no number is outside its key");
    }
    this.chosen =
        choice.columns.isEmpty()
            ? shape.measured()
            : choice.columns.stream()
                .map(name -> port.query().figureColumn(shape, name))
                .distinct()
                .sorted()
                .toList();
    this.wanted = choice.where == null ? "TRUE" : accepted(choice.where);
  }

  public List<Column> key() {
    return shape.key().stream().map(RowList.namedApart(shape.columns())::get).toList();
  }

  /** The names of the columns whose figures are listed. */
  public List<String> names() {
    return Sql.map(chosen, i -> RowList.namedApart(shape.columns()).get(i).name());
  }

  @Override
  public List<Column> columns() {
    return RowList.namedApart(Sql.concat(key(), FIELDS));
  }

  @Override
  public boolean read(int limit, Consumer<List<@Nullable String>> sink) {
    FigureSql sql = new FigureSql(engine, shape, chosen, port.samplers().count(), isKnown());
    if (!port.measurement().isReached()) {
      Batch none = new Batch(0, 0);
      String rows =
          marked(
              engine.view(
                  "SELECT *, "
                      + Masks.only(0)
                      + " AS m FROM "
                      + Sql.derived(port.query().ownRows())));
      return list(sql, rows, List.of(sql.changes(none, rows)), limit, sink);
    }
    Sampler sampler = port.sampler();
    List<FigureSql.Changes> changes = new ArrayList<>();
    AtomicBoolean isCut = new AtomicBoolean();
    for (Batch batch : sampler.batches()) {
      sampler.read(
          batch,
          rows -> {
            changes.add(sql.changes(batch, marked(rows)));
            if (batch.equals(Util.last(sampler.batches()))) {
              isCut.set(list(sql, marked(rows), changes, limit, sink));
            }
          });
    }
    return isCut.get();
  }

  /**
   * SQL over a figure's {@code place} for whether anything tells its true value. A made-up value
   * spoils only the rows that a repair changes.
   */
  private String isKnown() {
    List<String> unknown =
        port.measurement().columns().stream()
            .filter(column -> column.isUnknown() && chosen.contains(column.position()))
            .map(column -> "h.place = " + chosen.indexOf(column.position()))
            .toList();
    return port.measurement().doubts().isEmpty()
        ? "NOT (h.is_changed AND " + Sql.or(unknown) + ")"
        : "FALSE";
  }

  private boolean list(
      FigureSql sql,
      String rows,
      List<FigureSql.Changes> changes,
      int limit,
      Consumer<List<@Nullable String>> sink) {
    // Where the worlds are not kept, the port's own SQL is the shorter way to today's rows.
    requireOwnKeys(
        engine.keepsRows()
            ? "SELECT * FROM " + rows + " WHERE (m & 1) = 1"
            : port.query().ownRows());
    return !chosen.isEmpty()
        && RowList.stream(engine, sql.figures(rows, changes), limit, this::read, sink);
  }

  private List<@Nullable String> read(ResultSet row) throws SQLException {
    int width = shape.key().size();
    List<@Nullable String> cells = Engine.cells(row, 1, width);
    // Spark's driver reads no long as an int.
    int place = Integer.parseInt(row.getString(width + 1));
    cells.add(names().get(place));
    cells.add(row.getString(width + 2));
    for (int at = width + 3; at < width + FIELDS.size(); at++) {
      cells.add(
          row.getObject(at) instanceof Number number && Double.isFinite(number.doubleValue())
              ? BigDecimal.valueOf(number.doubleValue()).stripTrailingZeros().toPlainString()
              : null);
    }
    cells.add(Boolean.toString(row.getBoolean(width + FIELDS.size())));
    if (Double.parseDouble(row.getString(width + FIELDS.size() + 1)) > 0) {
      port.run()
          .warnings()
          .add(
              "key-not-unique",
              "Port "
                  + port.query().name()
                  + ": in some repairs, several rows share a key. Its figures there are the mean of"
                  + " those rows.");
    }
    return cells;
  }

  /**
   * The rows with whether each is {@code wanted}. The condition reads them under the port's own
   * names.
   */
  private String marked(String rows) {
    List<String> cells = Sql.columns(shape.columns().size());
    if (wanted.equals("TRUE")) {
      return engine.view("SELECT *, 1 AS wanted FROM " + rows);
    }
    List<String> names =
        Sql.map(RowList.namedApart(shape.columns()), column -> Sql.name(column.name()));
    return engine.view(
        port.run()
            .source()
            .runnable(
                "SELECT %s, \"$mask\" AS m, CASE WHEN %s THEN 1 ELSE 0 END AS wanted FROM (SELECT %s, m AS \"$mask\" FROM %s) AS %s"
                    .formatted(
                        Sql.list(
                            Sql.asColumns(
                                Sql.map(
                                    names, name -> Sql.name(port.query().name()) + "." + name))),
                        wanted,
                        Sql.list(
                            Util.range(names.size()), i -> cells.get(i) + " AS " + names.get(i)),
                        rows,
                        Sql.name(port.query().name()))));
  }

  private String accepted(Text where) {
    Source source = port.run().source();
    source.parameters().requireValues(where);
    String condition = Sql.enclose(source.reach(ReadOnlySql.fragment(where).value()));
    source.copyAllOf(condition);
    try {
      engine.describe(
          source.runnable(
              "SELECT 1 FROM %s AS %s(%s) WHERE %s"
                  .formatted(
                      Sql.enclose(port.query().ownRows()),
                      Sql.name(port.query().name()),
                      Sql.list(
                          RowList.namedApart(shape.columns()), column -> Sql.name(column.name())),
                      condition)));
    } catch (Problem refused) {
      refused.rethrowIfOfSource();
      throw Problem.input(
          where.place(),
          StringUtils.appendIfMissing(refused.getMessage(), ".", "?")
              + " Write a condition on the port's columns: "
              + Sql.list(Column.names(shape.columns()))
              + ".");
    }
    return condition;
  }

  private void requireOwnKeys(String observed) {
    List<String> key = Sql.map(shape.key(), column -> "today." + Sql.column(column));
    engine
        .list(
            "SELECT %s FROM %s AS today%s HAVING count(*) > 1%s LIMIT 1"
                .formatted(
                    Sql.list(
                        Sql.asColumns(
                            Sql.map(Sql.concat(key, "count(*)"), engine.dialect()::text))),
                    Sql.enclose(observed),
                    Sql.clause("GROUP BY", key),
                    Sql.clause("ORDER BY", key)),
            row -> Engine.cells(row, 1, key.size() + 1))
        .forEach(
            repeated -> {
              throw keyFault(
                  repeated.get(key.size())
                      + " of its rows share "
                      + (key.isEmpty()
                          ? "an empty key"
                          : Sql.list(
                              Util.range(key.size()),
                              i ->
                                  shape.keyNames().get(i)
                                      + " "
                                      + Objects.toString(repeated.get(i), "NULL"))));
            });
  }

  private Problem keyFault(String cause) {
    return Problem.input(
        port.query().text().place(),
        "the port has no figures, because "
            + cause
            + ". Give it a `key` that tells its rows apart, or with --sql a --key.");
  }

  private static Column number(String name) {
    return new Column(name, ColumnType.DOUBLE);
  }
}
