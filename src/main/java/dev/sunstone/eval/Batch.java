package dev.sunstone.eval;

import com.google.common.collect.Lists;
import dev.sunstone.check.TableCheck;
import dev.sunstone.eval.compare.Masks;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The repairs that one statement evaluates: {@code count} of them, after the first {@code skipped}.
 * With checks {@code apart}, it has those repairs once for each check, whose cells alone take them.
 */
public record Batch(int skipped, int count, List<TableCheck> apart) {
  public Batch(int skipped, int count) {
    this(skipped, count, List.of());
  }

  /** Batches of at most {@code bits} worlds each, or of one, that cover every repair. */
  public static List<Batch> covering(int repairs, int bits) {
    int size = Math.max(1, bits);
    return IntStream.iterate(0, done -> done < repairs, done -> done + size)
        .mapToObj(done -> new Batch(done, Math.min(size, repairs - done)))
        .toList();
  }

  /** Batches of at most {@code bits} worlds each that have these repairs for each check apart. */
  public List<Batch> forEachOf(List<TableCheck> checks, int bits) {
    return Lists.partition(checks, Math.max(1, bits / count)).stream()
        .map(some -> new Batch(skipped, count, some))
        .toList();
  }

  public Masks masks() {
    return new Masks(count * Math.max(1, apart.size()));
  }

  /** How many worlds come before those of a check, leaving aside the observed one. */
  public int offset(TableCheck check) {
    return count * apart.indexOf(check);
  }

  /** The mask of a check's worlds. */
  public long worldsOf(TableCheck check) {
    return ((1L << count) - 1) << (1 + offset(check));
  }
}
