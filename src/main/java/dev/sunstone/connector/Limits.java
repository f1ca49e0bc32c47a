package dev.sunstone.connector;

import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * What the embedded engine may use. Without a limit, it takes every core and most of the memory.
 *
 * @param memory in bytes
 */
public record Limits(OptionalLong memory, OptionalInt threads) {
  public static final Limits NONE = new Limits(OptionalLong.empty(), OptionalInt.empty());
}
