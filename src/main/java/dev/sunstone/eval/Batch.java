package dev.sunstone.eval;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.ColumnType;
import dev.sunstone.eval.compare.Masks;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;

/**
 * The repairs that one statement evaluates: {@code count} of them, after the first {@code skipped}.
 * Each is followed by one world for each check of {@code apart}, in which only that check's cells
 * have the repair's values.
 */
public record Batch(int skipped, int count, List<TableCheck> apart) {
  /** More would leave room for only one repair in a mask. */
  private static final int MOST_APART = 30;

  public Batch(int skipped, int count) {
    this(skipped, count, List.of());
  }

  /**
   * Batches of at most {@code bits} worlds each, or of one repair, that cover every repair and
   * check.
   */
  public static List<Batch> covering(int repairs, int bits, List<TableCheck> checks) {
    List<Batch> batches = new ArrayList<>();
    for (List<TableCheck> apart :
        checks.isEmpty() ? List.of(checks) : Lists.partition(checks, MOST_APART)) {
      int size = Math.max(1, bits / (apart.size() + 1));
      for (int done = 0; done < repairs; done += size) {
        batches.add(new Batch(done, Math.min(size, repairs - done), apart));
      }
    }
    return batches;
  }

  /** The worlds of one repair. */
  public int stride() {
    return apart.size() + 1;
  }

  public Masks masks() {
    return new Masks(count * stride());
  }

  /**
   * The world of a repair, counted from 0: the whole of it for variant 0, and else that check's
   * part.
   */
  public int world(int repair, int variant) {
    return 1 + repair * stride() + variant;
  }

  /** The variants that change these columns of a table. */
  public List<Integer> variants(LabelledTable table, Collection<Integer> columns) {
    return Util.range(1, stride()).stream()
        .filter(variant -> check(variant).table().equals(table) && check(variant).reaches(columns))
        .toList();
  }

  public TableCheck check(int variant) {
    return apart.get(variant - 1);
  }

  /** SQL for the worlds in which a row with a flag in these columns stays as it was observed. */
  public String unrepaired(LabelledTable table, Collection<Integer> columns) {
    if (apart.isEmpty()) {
      return Masks.only(0);
    }
    long eachRepair = IntStream.range(0, count).mapToLong(repair -> 1L << world(repair, 0)).sum();
    String failed =
        variants(table, columns).stream()
            .map(v -> " - CASE WHEN " + check(v).failed() + " THEN " + (1L << v) + " ELSE 0 END")
            .collect(joining());
    return "(1 + %s * (%s%s))"
        .formatted(ColumnType.BIGINT.cast(Long.toString(eachRepair)), (1L << stride()) - 2, failed);
  }
}
