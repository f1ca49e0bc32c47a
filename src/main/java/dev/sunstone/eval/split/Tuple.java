package dev.sunstone.eval.split;

import com.google.common.collect.Sets;
import dev.sunstone.check.TableCheck;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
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

  /** The checks that make it missed or extra. They are kept only where rows are to be listed. */
  Set<TableCheck> causes = Set.of();

  /** The same for its wrong cells. Copies share it, so it is replaced and never changed. */
  private Map<Slot, Set<TableCheck>> cellCauses = Map.of();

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
    track(slot.index(), truth);
  }

  private void track(int index, @Nullable Distribution truth) {
    if (track == null && truth != null) {
      track = new Distribution[values.length];
    }
    if (track != null) {
      track[index] = truth;
    }
  }

  /** The checks behind those of these cells that are wrong. */
  Set<TableCheck> causesOf(List<Slot> slots) {
    return cellCauses.isEmpty()
        ? Set.of()
        : slots.stream()
            .filter(this::tracks)
            .flatMap(slot -> cellCauses.getOrDefault(slot, Set.of()).stream())
            .collect(Collectors.toSet());
  }

  void blame(Slot slot, Set<TableCheck> checks) {
    if (!checks.isEmpty()) {
      cellCauses = new HashMap<>(cellCauses);
      cellCauses.put(slot, checks);
    }
  }

  void blame(Set<TableCheck> checks) {
    causes = checks.isEmpty() ? causes : Sets.union(causes, checks).immutableCopy();
  }

  Tuple copy(double share) {
    Tuple copy = new Tuple(values.clone(), type, coef * share, source);
    copy.track = track == null ? null : track.clone();
    copy.causes = causes;
    copy.cellCauses = cellCauses;
    return copy;
  }

  /** Takes in the cells of a tuple from another input, which has other slots. */
  void unite(Tuple other) {
    blame(other.causes);
    other.cellCauses.forEach(this::blame);
    for (int i = 0; i < values.length; i++) {
      if (other.values[i] != null) {
        values[i] = other.values[i];
      }
      if (other.track != null && other.track[i] != null) {
        track(i, other.track[i]);
      }
    }
  }
}
