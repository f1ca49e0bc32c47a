package dev.sunstone.eval.split;

import org.jspecify.annotations.Nullable;

/**
 * The paper's TransformCrossJoin, after its Table V, for one pair. {@link HashJoin} picks the
 * pairs.
 */
final class CrossProductTransform {
  private CrossProductTransform() {}

  /** The pair as one tuple, or null if no result has both: one is missed and the other extra. */
  static @Nullable Tuple pair(Tuple one, Tuple other) {
    if (one.type != Tuple.Type.FOUND && other.type != Tuple.Type.FOUND && one.type != other.type) {
      return null;
    }
    Tuple pair = one.copy(other.coef);
    pair.unite(other);
    pair.type = one.type == Tuple.Type.FOUND ? other.type : one.type;
    pair.source = mix(one.source) + other.source;
    return pair;
  }

  /** SplitMix64's finaliser, so that different pairs get different sources. */
  private static long mix(long source) {
    long bits = (source ^ (source >>> 30)) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
    return bits ^ (bits >>> 31);
  }
}
