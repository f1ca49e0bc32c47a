package dev.sunstone.eval.split;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The paper's labelled tuple: values, a type, the cells that are wrong, and a probability. */
final class Tuple {
  /** Whether the row is in the observed result, in the reference, or in both. */
  enum Type {
    FOUND,
    MISSED,
    EXTRA
  }

  /** The observed values, by slot. Only those that something reads are filled. */
  final @Nullable Object[] values;

  Type type;

  /** The tuple's probability, times the number of like rows that it stands for. */
  double coef;

  /** Stands for the source rows. The copies that a split makes share it. */
  long source;

  /** For each wrong cell, the distribution of its true value. Most tuples have none. */
  private @Nullable Distribution @Nullable [] track;

  Tuple(@Nullable Object[] values, Type type, double coef, long source) {
    this.values = values;
    this.type = type;
    this.coef = coef;
    this.source = source;
  }

  @Nullable Object value(Slot slot) {
    return values[slot.index()];
  }

  boolean isTrue(Slot slot) {
    return Boolean.TRUE.equals(value(slot));
  }

  @Nullable Distribution truth(Slot slot) {
    return track == null ? null : track[slot.index()];
  }

  boolean tracks(Slot slot) {
    return truth(slot) != null;
  }

  boolean tracksAny() {
    return track != null && Arrays.stream(track).anyMatch(Objects::nonNull);
  }

  boolean tracksAny(List<Slot> slots) {
    return track != null && slots.stream().anyMatch(this::tracks);
  }

  void track(Slot slot, @Nullable Distribution truth) {
    if (track == null && truth != null) {
      track = new Distribution[values.length];
    }
    if (track != null) {
      track[slot.index()] = truth;
    }
  }

  Tuple copy(double share) {
    Tuple copy = new Tuple(values.clone(), type, coef * share, source);
    copy.track = track == null ? null : track.clone();
    return copy;
  }

  /** Takes in the cells of a tuple from another input, which has other slots. */
  void unite(Tuple other) {
    for (int i = 0; i < values.length; i++) {
      if (other.values[i] != null) {
        values[i] = other.values[i];
      }
    }
    for (int i = 0; other.track != null && i < values.length; i++) {
      if (other.track[i] != null) {
        if (track == null) {
          track = new Distribution[values.length];
        }
        track[i] = other.track[i];
      }
    }
  }
}
