package dev.sunstone.product;

import dev.sunstone.sql.Parameters;
import java.util.List;

/** A data product: a source, checks on its inputs, and output ports. */
public record Product(
    String name,
    SourceSpec source,
    Prior prior,
    Parameters parameters,
    List<Input> inputs,
    List<Output> outputs) {

  /** How the true value of a flagged cell is distributed. */
  public enum Prior {
    MARGINAL,
    LEARNED
  }
}
