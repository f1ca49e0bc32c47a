package dev.sunstone.prior;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.source.GeneratedColumns;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import java.sql.ResultSet;
import java.sql.SQLException;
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

  /** A hash of the row below {@link #SCALE}. The lowest are sampled. */
  private static final Expr LOT = col("lot");

  private final LabelledTable table;
  private final List<Integer> columns;
  private final Relation rows;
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
    this.rows = chosen(part).kept();
    List<Integer> checked = columns.stream().filter(table::isChecked).toList();
    Exprs items =
        list(
            each(columns, this::number),
            each(checked, column -> oneIf(table.flag(column))),
            oneIf(LOT.lt(evenBelow(part))));
    Relation numbers = select(items.map(Expr::asDouble)).from(rows).orderBy(LOT);
    List<double[]> sample = table.engine().list(numbers, row -> read(row, items.size()));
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
  Relation rows() {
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
      return new Predictor(column, kind, Exprs.NONE);
    }
    Expr cell = col(column);
    Expr place = col("place");
    Relation texts =
        select(min(cell.asText()))
            .from(select(cell, rank(column).as(place)).from(rows).where(cell.isNotNull()))
            .where(place.in(each(Ints.asList(cuts), cut -> lit(cut))))
            .groupBy(place)
            .orderBy(place);
    ColumnType type = table.columns().get(column).type();
    return new Predictor(
        column, kind, list(table.engine().list(texts, row -> lit(row.getString(1)).cast(type))));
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
  private Relation chosen(SampledPart part) {
    Expr identity =
        part.rows() <= ROWS ? hash(cols(columns)) : table.key().isEmpty() ? ID : table.keyHash();
    boolean byId = part.rows() > ROWS && table.key().isEmpty();
    Expr lot = identity.bitAnd(lit(SCALE - 1));
    return select(
            lot.as(LOT),
            each(columns, column -> Predictor.known(table, column).as(col(column))),
            each(columns.stream().filter(table::isChecked).toList(), table::flag))
        .from(byId ? table.wholeIdentifiedRows() : table.rows())
        .where(part.condition(), or(lot.lt(evenBelow(part)), table.failsAnyCheck()))
        .orderBy(LOT)
        .limit(ROWS + FLAGGED_ROWS);
  }

  /**
   * A number that sorts as an ordered cell does, and else tells values apart. Where rows may not
   * leave the source, it is only a rank.
   */
  private Expr number(int column) {
    Expr cell = col(column);
    Expr number;
    if (!table.engine().sharesRows()) {
      number = rank(column);
    } else if (isOrdered(column)) {
      number = table.columns().get(column).type().isNumeric() ? cell : Op.EPOCH_SECONDS.of(cell);
    } else {
      number = hash(cell);
    }
    return when(cell.isNotNull(), number);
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

  private static Expr rank(int column) {
    return Op.DENSE_RANK.of().over(orderBy(Op.NULLS_LAST.of(col(column))));
  }

  /** The lot below which the even sample lies. */
  private static Expr evenBelow(SampledPart part) {
    return lit(part.rows() <= ROWS ? SCALE : (long) SCALE * ROWS / part.rows());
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
