package dev.sunstone.analysis.assess;

/** Hears how far a run has come. */
public interface Progress {

  Progress UNHEARD = (step, done) -> {};

  /** Says what is under way, and what share of the whole run is done. */
  void at(String step, double done);
}
