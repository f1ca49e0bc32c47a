package dev.sunstone.assess;

/** Hears how far a run has come. */
public interface Progress {

  /** Says what is under way, and what share of the whole run is done. */
  void at(String step, double done);
}
