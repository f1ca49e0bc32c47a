package dev.sunstone.analysis.whatif;

import dev.sunstone.eval.damage.Mishap;
import dev.sunstone.product.Tolerance;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one trial would do.
 *
 * @param column null if it strikes whole rows
 * @param loss that of the product
 * @param caught the share of the strikes that a check would flag or the database refuse
 * @param advice given for the first few findings
 */
public record Finding(
    String table,
    @Nullable String column,
    Mishap mishap,
    double loss,
    double caught,
    Map<String, Harm> ports,
    @Nullable Advice advice) {
  /** Ties are not to be settled by the last digits of a sum. */
  static final Comparator<Finding> WORST_FIRST =
      Comparator.<Finding>comparingDouble(each -> 0.0 - Math.rint(1e9 * each.uncaught()))
          .thenComparingDouble(
              each -> 0.0 - each.largestBias().map(bias -> Math.abs(bias.size())).orElse(0.0));

  /**
   * What it does to one port.
   *
   * @param biases of each column that has figures, or null where it has no size
   * @param failure the engine's message, if the port's SQL would fail
   */
  public record Harm(double loss, Map<String, @Nullable Double> biases, @Nullable String failure) {}

  /** How far one column of a port would be off. */
  public record Bias(String port, String column, double size) {}

  public double uncaught() {
    return loss * (1 - caught);
  }

  public Optional<Bias> largestBias() {
    List<Bias> all = new ArrayList<>();
    ports.forEach(
        (port, harm) ->
            harm.biases.forEach(
                (name, size) -> {
                  if (size != null && Math.abs(size) > Tolerance.FLOAT_NOISE) {
                    all.add(new Bias(port, name, size));
                  }
                }));
    return all.stream().max(Comparator.comparingDouble(bias -> Math.abs(bias.size)));
  }

  Finding with(Advice given) {
    return new Finding(table, column, mishap, loss, caught, ports, given);
  }
}
