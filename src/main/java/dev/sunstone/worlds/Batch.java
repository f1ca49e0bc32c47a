package dev.sunstone.worlds;

import dev.sunstone.count.Masks;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The repairs that one statement evaluates: {@code count} of them, after the first {@code skipped}.
 */
record Batch(int skipped, int count) {
  static List<Batch> covering(int worlds, int size) {
    return IntStream.iterate(0, done -> done < worlds, done -> done + size)
        .mapToObj(done -> new Batch(done, Math.min(size, worlds - done)))
        .toList();
  }

  Masks masks() {
    return new Masks(count);
  }
}
