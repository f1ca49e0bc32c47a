package dev.sunstone.analysis.verify;

import dev.sunstone.analysis.assess.PortQuery;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.analysis.proof.BMachine;
import dev.sunstone.analysis.proof.Claim;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Output;
import dev.sunstone.product.Property;
import java.util.List;
import java.util.function.Supplier;

/** Gives a product's plans and properties to a {@link BMachine}. */
public final class Specification {
  private Specification() {}

  public static String of(Run run) {
    BMachine machine = new BMachine(run.engine());
    for (Output output : run.product().outputs()) {
      Problem.at(output.sql().place(), () -> add(run, output, machine));
    }
    return machine.text(run.product().name());
  }

  private static BMachine add(Run run, Output output, BMachine machine) {
    PortQuery port = new PortQuery(run, output, null);
    List<String> reads =
        run.source().reads(run.product(), output.sql()).ports().stream()
            .filter(read -> read.product().file().equals(run.product().file()))
            .map(read -> read.port().name())
            .toList();
    machine.addPort(
        output.name(),
        port.columns(),
        port.planForProof().orElseThrow(Specification::noPlan),
        reads);
    for (Property property : output.properties()) {
      if (property.demand() instanceof Property.UnaffectedBy) {
        port.warn(
            "not-in-machine",
            "`" + property.name() + "` is about flags, and is not in the machine.");
      } else {
        Supplier<Claim> claim =
            () ->
                RowProperty.of(run, output, port, property)
                    .claim()
                    .orElseThrow(Specification::noPlan);
        Problem.at(
            property.place(),
            () -> machine.addProperty(output.name(), property.name(), claim.get()));
      }
    }
    return machine;
  }

  private static Problem noPlan() {
    return BMachine.refusal(
        "this has no plan, or has a collation or a function that changes from call to call");
  }
}
