package dev.sunstone.analysis.rows;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.analysis.assess.EstimatedPort;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.Sampler;
import dev.sunstone.eval.compare.Differences;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import java.util.ArrayList;
import java.util.List;

/** The {@link Differences} of a port's rows in each repair, and in each check's part of it. */
record SampledEvents(EstimatedPort port, Listing listing) {
  /** Tables of the embedded engine. */
  List<Relation> store() {
    return listing.causes().isEmpty() ? List.of(unchanged()) : differences();
  }

  private Relation unchanged() {
    return observed(
        selectAll(port.query().ownRows())
            .plus(lit(1).as(Masks.MASK))
            .where(onlyIf(!listing.has(SuspectRows.Extra.RIGHT_ROWS), FALSE)));
  }

  private List<Relation> differences() {

    Sampler sampler = port.sampler();
    List<TableCheck> causes = listing.causes();
    List<Relation> parts = new ArrayList<>();
    for (Batch batch : sampler.batches()) {
      if (!listing.isOfOneCheck()) {
        sampler.read(
            batch,
            rows -> {
              if (listing.has(SuspectRows.Extra.RIGHT_ROWS) && batch.skipped() == 0) {
                parts.add(observed(rows));
              }
              parts.add(changes(listing.shape(), batch, rows, lit(Listing.WHOLE)));
            });
      }
      boolean isTold = listing.isOfOneCheck() || listing.tellsCausesApart();
      sampler.read(
          batch.forEachOf(isTold ? causes : List.of(), sampler.bits()),
          (part, rows) -> {
            Expr nth = Op.WHOLE_DIVISION.of(Masks.WORLD.minus(1), lit(part.count()));
            Expr cause =
                listing.isOfOneCheck()
                    ? lit(Listing.WHOLE)
                    : lit(causes.indexOf(part.apart().get(0))).plus(nth);
            // A check is a cause even if its part of the change is within the tolerance.
            parts.add(changes(listing.shape().withoutTolerances(), part, rows, cause));
          });
    }
    return parts;
  }

  private Relation changes(Shape shape, Batch batch, Relation rows, Expr cause) {
    Dialect dialect = port.run().engine().dialect();
    return fetch(
        Differences.select(dialect, shape, batch.masks(), rows, cause, listing.averaged()));
  }

  private Relation observed(Relation rows) {
    return fetch(Differences.observed(listing.shape(), rows, listing.averaged()));
  }

  private Relation fetch(Relation select) {
    Engine engine = port.run().engine();
    EmbeddedEngine gathering = port.run().source().embedded();
    return engine.equals(gathering)
        ? engine.store(select)
        : engine.read(select, rows -> gathering.load(rows, listing.eventWidth()));
  }
}
