package dev.sunstone.analysis.assess;

import dev.sunstone.problem.Problem;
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
      progress.soFar(product, () -> report.apply(withRest(done)));
    }
    return ports;
  }

  private List<PortResult> withRest(List<PortResult> done) {
    Product product = run.product();
    Problem stopped = Problem.source("it was not assessed, since the run was stopped.", null);
    return Sql.concat(
        done,
        Sql.map(
            Util.skip(product.outputs(), done.size()),
            port -> PortResult.failed(port, product.share(port), stopped)));
  }
}
