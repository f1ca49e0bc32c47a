package dev.sunstone.eval.compare;

import dev.sunstone.connector.Dialect;
import dev.sunstone.syntax.Sql;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;

/** Two worlds of a mask to compare, the first as the observed one. */
public record WorldPair(int observed, int reference) {
  /** The observed world against each other one. */
  public static List<WorldPair> all(Masks masks) {
    return IntStream.rangeClosed(1, masks.references())
        .mapToObj(world -> new WorldPair(0, world))
        .toList();
  }

  /**
   * The rows that only one world of a pair has: the pair's place from 1 as {@code world}, whether
   * the row is its {@code observed} one's, and the columns. A row that both have is similar.
   */
  static String unshared(
      Dialect dialect, String masked, int width, Masks masks, List<WorldPair> pairs) {
    String listed =
        Sql.list(
            Util.range(pairs.size()),
            i ->
                "(%d, %s, %s)"
                    .formatted(
                        i + 1,
                        Masks.only(pairs.get(i).observed),
                        Masks.only(pairs.get(i).reference)));
    String worlds =
        pairs.equals(all(masks))
            ? "(SELECT world, %s, each_world.bit FROM %s AS each_world)"
                .formatted(Masks.only(0), masks.worlds(dialect, 1))
            : "(VALUES " + listed + ")";
    return "SELECT world, (m & seen) <> 0 AS observed%s FROM %s JOIN %s AS w(world, seen, truth) ON ((m & seen) <> 0) <> ((m & truth) <> 0) WHERE m <> %s"
        .formatted(Sql.clause(",", Sql.columns(width)), masked, worlds, masks.full());
  }
}
