package dev.sunstone.analysis.assess;

import java.util.Locale;

/** How a port's counts are found. */
public enum Method {
  AUTO,
  SPLIT,
  WORLDS,
  RERUN;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
