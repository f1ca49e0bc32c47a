package dev.sunstone.assess;

import dev.sunstone.count.Masks;
import java.util.OptionalInt;

/**
 * How to estimate.
 *
 * @param worlds the number of repairs to draw, if not the default
 */
public record Settings(Method method, OptionalInt worlds, long seed) {
  public static final long DEFAULT_SEED = 1;

  private static final int FEW_FLAGS = 10_000;
  private static final int WORLDS_FOR_MANY_FLAGS = 16;

  int worldsFor(long flaggedCells) {
    return worlds.orElse(flaggedCells < FEW_FLAGS ? Masks.MOST : WORLDS_FOR_MANY_FLAGS);
  }
}
