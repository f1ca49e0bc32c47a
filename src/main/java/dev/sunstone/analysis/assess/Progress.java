package dev.sunstone.analysis.assess;

import dev.sunstone.product.Product;
import java.util.function.Supplier;

/** Hears how far a run has come. */
public interface Progress {

  Progress UNHEARD = (step, done) -> {};

  /** Says what is under way, and what share of the whole run is done. */
  void at(String step, double done);

  /** Says which port is under way, after so many that are done, with a share of its own work. */
  default void atPort(Product product, int done, double within) {
    int ports = product.outputs().size();
    String step =
        "%s, %d more to go".formatted(product.outputs().get(done).name(), ports - done - 1);
    // The checks count as one more.
    at(step, (done + 1 + within) / (ports + 1));
  }

  /** Hands on what to report if the run is stopped now. It asks nothing more of the source. */
  default void soFar(Product product, Supplier<Assessment> report) {}
}
