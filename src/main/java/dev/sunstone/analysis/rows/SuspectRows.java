package dev.sunstone.analysis.rows;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Splitter;
import dev.sunstone.analysis.assess.EstimatedPort;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.RowSource;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * A port's labelled rows. A row's {@code _coef} is the chance that it is so: exact under {@code
 * split}, and else its share of the repairs.
 */
public final class SuspectRows implements RowSource {
  private static final List<Column> LABELS =
      List.of(
          new Column("_type", ColumnType.TEXT),
          new Column("_track", ColumnType.TEXT),
          new Column("_coef", ColumnType.DOUBLE),
          new Column("_checks", ColumnType.TEXT));

  private final EstimatedPort port;
  private final Listing listing;
  private final EmbeddedEngine gathering;
  private final int width;
  private final List<Column> shown;

  /** What a list may have besides the suspect rows, their type, their track and their chance. */
  public enum Extra {
    /** Each row as a right one, if it may be. */
    RIGHT_ROWS,
    /** Leaving these out spares the worlds that find them. */
    CHECKS,
    /** The expected value of each wrong number. */
    EXPECTED
  }

  private SuspectRows(EstimatedPort port, Listing listing) {
    this.port = port;
    this.listing = listing;
    this.gathering = port.run().source().embedded();
    List<Column> columns = listing.shape().columns();
    this.width = columns.size();
    List<String> names = Column.names(RowList.namedApart(columns));
    List<Column> means =
        Sql.map(
            listing.averaged(), i -> new Column("_expected_" + names.get(i), ColumnType.DOUBLE));
    this.shown =
        RowList.namedApart(Sql.concat(labelled(columns, listing.has(Extra.CHECKS)), means));
  }

  /** The likeliest come first. */
  public static RowSource of(EstimatedPort port, Set<Extra> extras) {
    return new SuspectRows(port, new Listing(port.shape(), port.causes(), extras, false));
  }

  /** The rows that change, however little, when one check's cells alone are repaired. */
  public static RowSource changedBy(EstimatedPort port, TableCheck check) {
    return new SuspectRows(
        port, new Listing(port.shape().withoutTolerances(), List.of(check), Set.of(), true));
  }

  public static List<Column> labelled(List<Column> columns, boolean namesChecks) {
    return RowList.namedApart(Sql.concat(columns, namesChecks ? LABELS : Util.skipLast(LABELS)));
  }

  @Override
  public List<Column> columns() {
    return shown;
  }

  @Override
  public boolean read(int limit, Consumer<List<@Nullable String>> sink) {
    Optional<Relation> exact =
        listing.isOfOneCheck() ? Optional.empty() : new ExactEvents(port, listing).store();
    List<Relation> parts = exact.map(List::of).orElseGet(new SampledEvents(port, listing)::store);
    Select rows =
        new Gathering(listing, exact.isPresent(), port.samplers().count()).of(unionAll(parts));
    boolean isCut = RowList.stream(gathering, rows, limit, this::read, sink);
    parts.forEach(gathering::drop);
    return isCut;
  }

  private List<@Nullable String> read(ResultSet row) throws SQLException {
    List<@Nullable String> cells = Engine.cells(row, 1, width);
    String kind = row.getString(width + 1);
    List<Integer> track = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      if (row.getString(width + 2).charAt(i) == '1' || row.getBoolean(width + 5 + i)) {
        track.add(i);
      }
    }
    cells.addAll(
        List.of(
            kind.equals("right") ? "found" : kind,
            Sql.list(track, i -> shown.get(i).name()),
            row.getString(width + 3)));
    if (listing.has(Extra.CHECKS)) {
      cells.add(
          kind.equals("right") ? "" : Sql.list(checks(row.getString(width + 4)), TableCheck::name));
    }
    for (Ord<Integer> column : Ord.zip(listing.averaged())) {
      boolean isTold = track.contains(column.e) && !port.unknown().columns().contains(column.e);
      cells.add(isTold ? row.getString(2 * width + 5 + column.i) : null);
    }
    return cells;
  }

  /** Where no check changes the row alone, it takes several together. */
  private List<TableCheck> checks(@Nullable String numbers) {
    return numbers == null
        ? listing.causes()
        : Splitter.on(',')
            .splitToStream(numbers)
            .map(Integer::valueOf)
            .sorted()
            .map(listing.causes()::get)
            .toList();
  }
}
