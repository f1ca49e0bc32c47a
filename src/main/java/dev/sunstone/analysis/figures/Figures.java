package dev.sunstone.analysis.figures;

import static dev.sunstone.eval.compare.Masks.MASK;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.ImmutableList;
import dev.sunstone.analysis.assess.EstimatedPort;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.RowSource;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.Sampler;
import dev.sunstone.eval.compare.Keys;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.frontend.text.ReadOnlySql;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Relation;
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
  private final Expr wanted;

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
    this.wanted = choice.where == null ? TRUE : accepted(choice.where);
  }

  public List<Column> key() {
    return shape.key().stream().map(RowList.namedApart(shape.columns())::get).toList();
  }

  /** The names of the columns whose figures are listed. */
  public List<String> names() {
    return Sql.map(chosen, ownNames()::get);
  }

  @Override
  public List<Column> columns() {
    return RowList.namedApart(Sql.concat(key(), FIELDS));
  }

  @Override
  public boolean read(int limit, Consumer<List<@Nullable String>> sink) {
    FigureSql sql = new FigureSql(port, chosen);
    if (!port.measurement().isReached()) {
      Relation rows = marked(selectAll(port.query().ownRows()).plus(Masks.only(0).as(MASK)));
      return stream(sql, rows, List.of(sql.changes(new Batch(0, 0), rows)), limit, sink);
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
              isCut.set(stream(sql, marked(rows), changes, limit, sink));
            }
          });
    }
    return isCut.get();
  }

  private boolean stream(
      FigureSql sql,
      Relation rows,
      List<FigureSql.Changes> changes,
      int limit,
      Consumer<List<@Nullable String>> sink) {
    // Where the worlds are not kept, the port's own SQL is the cheaper way to today's rows.
    requireOwnKeys(
        engine.keepsRows()
            ? selectAll(rows).where(FigureSql.OBSERVED_BIT.eq(1))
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
      String message =
          "Port %s: in some repairs, several rows share a key. Its figures there are the mean of"
              + " those rows.";
      port.run().warnings().add("key-not-unique", message.formatted(port.query().name()));
    }
    return cells;
  }

  /**
   * The rows with whether each is {@code wanted}. The condition reads them under the port's own
   * names.
   */
  private Relation marked(Relation rows) {
    if (wanted.equals(TRUE)) {
      return selectAll(rows).plus(lit(1).as(FigureSql.WANTED)).view();
    }
    List<String> names = ownNames();
    Relation named =
        select(each(Util.range(names.size()), i -> col(i).as(names.get(i))), MASK.as("$mask"))
            .from(rows);
    String alias = port.query().name();
    return select(
            each(names, name -> col(alias, name)).byPosition(),
            col("$mask").as(MASK),
            oneIf(wanted).as(FigureSql.WANTED))
        .from(named.as(alias))
        .view();
  }

  private List<String> ownNames() {
    return Column.names(RowList.namedApart(shape.columns()));
  }

  private Expr accepted(Text where) {
    Source source = port.run().source();
    source.parameters().requireValues(where);
    String reached = source.reach(ReadOnlySql.fragment(where).value());
    source.copyAllOf(reached);
    try {
      Expr condition = source.value(reached);
      From rows = port.query().ownRows().as(port.query().name(), ownNames());
      engine.describe(select(lit(1)).from(rows).where(condition));
      return condition;
    } catch (Problem refused) {
      refused.rethrowIfOfSource();
      throw Problem.input(
          where.place(),
          StringUtils.appendIfMissing(refused.getMessage(), ".", "?")
              + " Write a condition on the port's columns: "
              + Sql.list(Column.names(shape.columns()))
              + ".");
    }
  }

  private void requireOwnKeys(Relation observed) {
    List<Integer> key = shape.key();
    Relation first =
        select(cols(key.size() + 1).map(Expr::asText).byPosition())
            .from(Keys.repeated(observed, key).as("r"))
            .orderBy(cols(key.size()).of("r"))
            .limit(1);
    for (List<@Nullable String> repeated :
        engine.list(first, row -> Engine.cells(row, 1, key.size() + 1))) {
      String shared =
          Sql.list(
              Util.range(key.size()),
              i -> shape.keyNames().get(i) + " " + Objects.toString(repeated.get(i), "NULL"));
      throw keyFault(
          repeated.get(key.size())
              + " of its rows share "
              + (key.isEmpty() ? "an empty key" : shared));
    }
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
