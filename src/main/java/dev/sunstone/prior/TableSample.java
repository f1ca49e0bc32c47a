package dev.sunstone.prior;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Dialect;
import dev.sunstone.source.GeneratedColumns;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;

/**
 * A bounded sample of a table, from which the prior is learned. It keeps each cell's rank among the
 * sample's values, and 0 for one that is NULL or flagged.
 */
final class TableSample {
  private static final int ROWS = 10_000;
  private static final int FLAGGED_ROWS = 2_500;
  static final int MOST_COLUMNS = 200;
  private static final int RANGES = 8;
  private static final int SCALE = 1 << 30;

  private final LabelledTable table;
  private final List<Integer> columns;
  private final String rows;
  private final Map<Integer, int[]> ranks = new ConcurrentHashMap<>();
  private final Map<Integer, int[]> ranges = new ConcurrentHashMap<>();
  private final Map<Integer, int[]> nulls = new ConcurrentHashMap<>();
  private final Map<Integer, Integer> values = new ConcurrentHashMap<>();
  private final Map<Integer, BitSet> flags = new HashMap<>();

  /** Flagged rows are sampled more densely. These are the rows of the even sample. */
  private final BitSet even = new BitSet();

  TableSample(LabelledTable table, SampledPart part) {
    this.table = table;
    Predicate<Integer> isNeeded =
        column ->
            table.isChecked(column)
                || Util.range(table.columns().size()).stream()
                    .anyMatch(other -> table.prior().declaredColumns(other).contains(column));
    List<Integer> all = Util.range(table.columns().size());
    this.columns =
        all.stream()
            .sorted(Comparator.comparing(column -> !isNeeded.test(column)))
            .limit(Math.max(MOST_COLUMNS, all.stream().filter(isNeeded).count()))
            .toList();
    this.rows = table.engine().store(select(part));
    List<Integer> checked = columns.stream().filter(table::isChecked).toList();
    List<String> items = new ArrayList<>(Sql.map(columns, this::number));
    checked.forEach(column -> items.add("CASE WHEN " + table.flag(column) + " THEN 1 ELSE 0 END"));
    items.add("CASE WHEN lot < " + share(ROWS, part.rows()) + " THEN 1 ELSE 0 END");
    List<double[]> sample =
        table
            .engine()
            .list(
                "SELECT "
                    + Sql.list(items, table.engine().dialect()::real)
                    + " FROM "
                    + rows
                    + " ORDER BY lot",
                row -> read(row, items.size()));
    IntStream.range(0, columns.size())
        .parallel()
        .forEach(i -> ranks.put(columns.get(i), ranked(sample, i)));
    checked.forEach(
        column -> flags.put(column, ones(sample, columns.size() + checked.indexOf(column))));
    even.or(ones(sample, items.size() - 1));
  }

  /** A sample from windows on the key, unless gaps in the key left them too full or too empty. */
  static Optional<TableSample> quick(LabelledTable table) {
    return SampledPart.windows(table)
        .map(part -> new TableSample(table, part))
        .filter(sample -> Math.abs(sample.even.cardinality() - ROWS) < FLAGGED_ROWS / 2);
  }

  /** The stored rows, in which a flagged cell is NULL. */
  String rows() {
    return rows;
  }

  List<Integer> columns() {
    return columns;
  }

  int[] ranks(int column) {
    return requireNonNull(ranks.get(column));
  }

  /** How many different values the column has. */
  int values(int column) {
    return values.computeIfAbsent(column, absent -> Ints.max(ranks(column)));
  }

  BitSet flagged(int column) {
    return flags.getOrDefault(column, new BitSet());
  }

  /** The rows that stand for those which can be donors of the column. */
  BitSet donors(int column) {
    BitSet donors = (BitSet) even.clone();
    donors.andNot(flagged(column));
    return donors;
  }

  BitSet evenFlagged(int column) {
    BitSet flagged = (BitSet) even.clone();
    flagged.and(flagged(column));
    return flagged;
  }

  /** A column that is generated from another is wrong with it, and so says nothing of its truth. */
  boolean isMadeFrom(int generated, int part) {
    return GeneratedColumns.madeFrom(table.table(), generated).contains(part);
  }

  boolean isOrdered(int column) {
    return table.columns().get(column).type().isOrdered();
  }

  /** For each row a small number, which is equal where the rows agree on the predictor. */
  int[] codes(int column, Predictor.Kind kind) {
    return switch (kind) {
      case VALUE -> ranks(column);
      case NULL ->
          nulls.computeIfAbsent(
              column, absent -> Arrays.stream(ranks(column)).map(Integer::signum).toArray());
      case RANGE -> ranges.computeIfAbsent(column, absent -> parts(column, RANGES));
    };
  }

  /** A number that none of the {@link #codes} is above. */
  int mostCode(int column, Predictor.Kind kind) {
    return kind == Predictor.Kind.VALUE ? values(column) : RANGES;
  }

  /** The column cut into parts of about equal size, numbered from 1 in order. */
  int[] parts(int column, int count) {
    int[] cuts = cuts(column, count);
    int[] partOfRank = new int[values(column) + 1];
    for (int rank = 1; rank < partOfRank.length; rank++) {
      int found = Arrays.binarySearch(cuts, rank);
      partOfRank[rank] = 1 + (found < 0 ? -found - 1 : found);
    }
    int[] parts = ranks(column).clone();
    Arrays.setAll(parts, row -> partOfRank[parts[row]]);
    return parts;
  }

  Predictor predictor(int column, Predictor.Kind kind) {
    int[] cuts = kind == Predictor.Kind.RANGE ? cuts(column, RANGES) : new int[0];
    if (cuts.length == 0) {
      return new Predictor(column, kind, List.of());
    }
    Dialect dialect = table.engine().dialect();
    String select =
        "SELECT min(%s) FROM (SELECT %s, %s AS place FROM %s WHERE %2$s IS NOT NULL) AS ranked WHERE place IN (%s) GROUP BY place ORDER BY place"
            .formatted(
                dialect.text(Sql.column(column)),
                Sql.column(column),
                rank(column),
                rows,
                Sql.list(Ints.asList(cuts), Object::toString));
    ColumnType type = table.columns().get(column).type();
    return new Predictor(
        column,
        kind,
        table.engine().list(select, row -> type.cast(dialect.string(row.getString(1)))));
  }

  private int[] cuts(int column, int parts) {
    int[] all = ranks(column);
    int[] sorted = even.stream().map(row -> all[row]).filter(rank -> rank > 0).sorted().toArray();
    return sorted.length == 0
        ? sorted
        : IntStream.range(1, parts)
            .map(i -> sorted[i * sorted.length / parts])
            .distinct()
            .toArray();
  }

  /**
   * A hash chooses the rows, so that the same data gives the same prior. Flagged rows fill the room
   * that the even sample leaves.
   */
  private String select(SampledPart part) {
    boolean isWhole = part.rows() <= ROWS;
    String identity =
        isWhole || table.key().isEmpty()
            ? table.engine().dialect().hash(Sql.map(columns, Sql::column))
            : table.keyHash();
    boolean byIdentity = !isWhole && table.key().isEmpty();
    String lot = "(%s & %s)".formatted(byIdentity ? LabelledTable.ID : identity, SCALE - 1);
    List<String> items = new ArrayList<>(List.of(lot + " AS lot"));
    columns.forEach(
        column -> items.add(Predictor.known(table, column) + " AS " + Sql.column(column)));
    columns.stream().filter(table::isChecked).forEach(column -> items.add(table.flag(column)));

    return "SELECT %s FROM %s WHERE %s AND (%s < %s OR %s) ORDER BY 1 LIMIT %s"
        .formatted(
            Sql.list(items),
            byIdentity ? table.wholeIdentifiedRows() : table.rows(),
            part.condition(),
            lot,
            share(ROWS, part.rows()),
            table.failsAnyCheck(),
            ROWS + FLAGGED_ROWS);
  }

  /**
   * A number that sorts as an ordered cell does, and else tells values apart. A cluster gives only
   * ranks.
   */
  private String number(int column) {
    String cell = Sql.column(column);
    String number;
    if (!table.engine().sharesRows()) {
      number = rank(column);
    } else if (isOrdered(column)) {
      number =
          table.columns().get(column).type().isNumeric()
              ? cell
              : "extract(epoch FROM " + cell + ")";
    } else {
      number = table.engine().dialect().hash(cell);
    }
    return "CASE WHEN " + cell + " IS NOT NULL THEN " + number + " END";
  }

  private static int[] ranked(List<double[]> sample, int position) {
    double[] cells = new double[sample.size()];
    Arrays.setAll(cells, row -> sample.get(row)[position]);
    double[] sorted = cells.clone();
    Arrays.sort(sorted);
    int distinct = 0;
    for (double cell : sorted) {
      if (!Double.isNaN(cell) && (distinct == 0 || cell != sorted[distinct - 1])) {
        sorted[distinct++] = cell;
      }
    }
    int[] ranks = new int[cells.length];
    for (int row = 0; row < cells.length; row++) {
      ranks[row] = Math.max(0, 1 + Arrays.binarySearch(sorted, 0, distinct, cells[row]));
    }
    return ranks;
  }

  private String rank(int column) {
    return "dense_rank() OVER (ORDER BY " + Sql.column(column) + " NULLS LAST)";
  }

  private static long share(long wanted, long all) {
    return all <= wanted ? SCALE : SCALE * wanted / all;
  }

  /** NULL is read as not a number, and NaN as the largest, which it is in SQL. */
  private static double[] read(ResultSet row, int width) throws SQLException {
    double[] numbers = new double[width];
    for (int i = 0; i < width; i++) {
      numbers[i] =
          row.getObject(i + 1) instanceof Double number
              ? (number.isNaN() ? Double.POSITIVE_INFINITY : number + 0.0)
              : Double.NaN;
    }
    return numbers;
  }

  private static BitSet ones(List<double[]> sample, int position) {
    BitSet ones = new BitSet();
    IntStream.range(0, sample.size()).filter(i -> sample.get(i)[position] == 1).forEach(ones::set);
    return ones;
  }
}
