package dev.sunstone.analysis.whatif;

import dev.sunstone.product.Tolerance;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one trial would do.
 *
 * @param loss that of the product
 * @param caught the share of the strikes that a check would flag or the database refuse
 * @param scored the ports that count towards the loss
 * @param advice given for the first few findings
 */
public record Finding(
    TrialName trial,
    double loss,
    double caught,
    Map<String, Harm> ports,
    Set<String> scored,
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
   * @param names those of these columns that seem to name something, and so interest nobody
   * @param failure the engine's message, if the port's SQL would fail
   */
  public record Harm(
      double loss,
      Map<String, @Nullable Double> biases,
      Set<String> names,
      @Nullable String failure) {
    public static final Harm NONE = new Harm(0, Map.of(), Set.of(), null);

    public Optional<Bias> largestBias(String port) {
      List<Bias> all = new ArrayList<>();
      biases.forEach(
          (column, size) -> {
            if (size != null && Math.abs(size) > Tolerance.FLOAT_NOISE && !names.contains(column)) {
              all.add(new Bias(port, column, size));
            }
          });
      return all.stream().max(Bias.BY_SIZE);
    }
  }

  /** How far one column of a port would be off. */
  public record Bias(String port, String column, double size) {
    static final Comparator<Bias> BY_SIZE = Comparator.comparingDouble(bias -> Math.abs(bias.size));
  }

  public double uncaught() {
    return loss * (1 - caught);
  }

  /** Among the ports that count. */
  public Optional<Bias> largestBias() {
    return scoredPorts()
        .flatMap(port -> port.getValue().largestBias(port.getKey()).stream())
        .max(Bias.BY_SIZE);
  }

  /** Of those, the one that loses most, if any loses. */
  public Optional<Map.Entry<String, Harm>> worstPort() {
    return scoredPorts()
        .filter(port -> port.getValue().loss > 0)
        .max(Comparator.comparingDouble(port -> port.getValue().loss));
  }

  private Stream<Map.Entry<String, Harm>> scoredPorts() {
    return ports.entrySet().stream().filter(port -> scored.contains(port.getKey()));
  }

  Finding with(Advice given) {
    return new Finding(trial, loss, caught, ports, scored, given);
  }
}
