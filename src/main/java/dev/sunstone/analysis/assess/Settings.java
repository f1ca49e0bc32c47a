package dev.sunstone.analysis.assess;

import dev.sunstone.eval.compare.Masks;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import java.util.OptionalInt;

/**
 * How to estimate.
 *
 * @param worlds the number of repairs to draw, if not the default
 */
public record Settings(Method method, OptionalInt worlds, long seed) {
  public static final long DEFAULT_SEED = 1;

  public static final Settings DEFAULT =
      new Settings(Method.AUTO, OptionalInt.empty(), DEFAULT_SEED);
  private static final int MOST_WORLDS = 100_000;
  private static final int FEW_FLAGS = 10_000;
  private static final int WORLDS_FOR_MANY_FLAGS = 16;

  /** These settings with the number of worlds that the user gave at a place. */
  public Settings withWorlds(int count, Place named) {
    if (count < 1 || count > MOST_WORLDS) {
      throw Problem.input(named, "give a number from 1 to " + MOST_WORLDS + ".");
    }
    return new Settings(method, OptionalInt.of(count), seed);
  }

  int worldsFor(long flaggedCells) {
    return worlds.orElse(flaggedCells < FEW_FLAGS ? Masks.MOST : WORLDS_FOR_MANY_FLAGS);
  }
}
