package dev.sunstone.problem;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The warnings of one run, each once, in the order in which they arose. */
public final class Warnings {
  private final Set<Warning> all = new LinkedHashSet<>();

  public synchronized void add(String code, String message) {
    all.add(new Warning(code, message));
  }

  public synchronized List<Warning> list() {
    return List.copyOf(all);
  }
}
