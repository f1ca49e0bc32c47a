package dev.sunstone.analysis.assess;

import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warning;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.util.Util;

/** Assesses a product's ports in turn, and keeps a report ready for a run that is stopped. */
public record PortByPort(Run run, Progress progress) {
  /** Measures the port at a position, which has this share of the product's quality. */
  public interface Work {
    PortResult on(int position, double weight);
  }

  /** Takes what makes a report of all the ports' results, without asking the source. */
  public List<PortResult> assess(Work work, Function<List<PortResult>, Assessment> report) {
    Product product = run.product();
    List<PortResult> ports = new ArrayList<>();
    for (Output output : product.outputs()) {
      progress.atPort(product, ports.size(), 0);
      ports.add(run.guarded(output, weight -> work.on(ports.size(), weight)));
      List<PortResult> done = List.copyOf(ports);
      progress.soFar(product, () -> stopped(product, done, report));
    }
    return ports;
  }

  /** Readies a report with no port done, so that a stopped run leaves no earlier one in place. */
  public static void begin(Product product, Assessment.Kind kind, Progress progress) {
    Function<List<PortResult>, Assessment> bare =
        ports ->
            new Assessment(
                kind,
                product.name(),
                null,
                null,
                product.prior().toString(),
                Settings.DEFAULT_SEED,
                null,
                List.of(),
                List.of(),
                List.of(),
                ports,
                null,
                List.of());
    progress.soFar(product, () -> stopped(product, List.of(), bare));
  }

  private static Assessment stopped(
      Product product, List<PortResult> done, Function<List<PortResult>, Assessment> report) {
    List<Output> rest = Util.skip(product.outputs(), done.size());
    Problem why = Problem.source("it was not assessed, since the run was stopped.", null);
    Assessment soFar =
        report.apply(
            Sql.concat(
                done, Sql.map(rest, port -> PortResult.failed(port, product.share(port), why))));
    String message =
        "The run was stopped %s. This report has only the ports that were done, and ranks no checks."
            .formatted(
                rest.isEmpty()
                    ? "after its last port"
                    : "before port " + rest.get(0).name() + " was done");
    return soFar.withWarnings(
        Sql.concat(soFar.warnings(), List.of(new Warning(Assessment.STOPPED, message))));
  }
}
