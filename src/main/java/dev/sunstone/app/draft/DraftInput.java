package dev.sunstone.app.draft;

import com.google.common.collect.Iterables;
import dev.sunstone.problem.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An entry of {@code inputs} as it will be written. */
final class DraftInput {
  final List<String> key = new ArrayList<>();
  final Map<String, String> types = new LinkedHashMap<>();
  final List<DraftCheck> checks = new ArrayList<>();

  /** Checks that may as well be wrong as right. They are written as comments. */
  final List<DraftCheck> doubtful = new ArrayList<>();

  void suggest(DraftCheck check, boolean isSure) {
    if (isSure) {
      add(check);
    } else {
      doubtful.add(check);
    }
  }

  /** Of two checks that ask the same, the first stays, and names both origins. */
  void add(DraftCheck check) {
    int same = Iterables.indexOf(checks, check::asksTheSame);
    if (same < 0) {
      checks.add(check);
      return;
    }
    DraftCheck known = checks.get(same);
    if (!known.origin().contains(check.origin())) {
      checks.set(same, new DraftCheck(known.fields(), known.origin() + "; " + check.origin()));
    }
  }

  /** Whether it says anything that counts, and not only comments. */
  boolean isDeclared() {
    return !checks.isEmpty() || !key.isEmpty();
  }

  /** Takes these columns for the key, unless it has another. */
  boolean acceptsKey(List<String> columns) {
    if (key.isEmpty()) {
      key.addAll(columns);
    }
    return key.size() == columns.size()
        && columns.stream().allMatch(column -> !Names.matches(column, key).isEmpty());
  }
}
