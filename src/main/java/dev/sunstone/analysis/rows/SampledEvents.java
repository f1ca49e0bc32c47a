package dev.sunstone.analysis.rows;

import dev.sunstone.analysis.assess.EstimatedPort;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.Sampler;
import dev.sunstone.eval.compare.Differences;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;

/** The {@link Differences} of a port's rows in each repair, and in each check's part of it. */
record SampledEvents(EstimatedPort port, Listing listing) {
  /** Tables of the embedded engine. */
  List<String> store() {
    return listing.causes().isEmpty() ? List.of(unchanged()) : differences();
  }

  private String unchanged() {
    Engine engine = port.run().engine();
    return observed(
        engine.view(
            "SELECT *, 1 AS m FROM "
                + Sql.derived(port.query().ownRows())
                + (listing.has(SuspectRows.Extra.RIGHT_ROWS) ? "" : " WHERE FALSE")));
  }

  private List<String> differences() {
    Dialect dialect = port.run().engine().dialect();
    Sampler sampler = port.sampler();
    List<TableCheck> causes = listing.causes();
    List<String> parts = new ArrayList<>();
    for (Batch batch : sampler.batches()) {
      if (!listing.isOfOneCheck()) {
        sampler.read(
            batch,
            rows -> {
              if (listing.has(SuspectRows.Extra.RIGHT_ROWS) && batch.skipped() == 0) {
                parts.add(observed(rows));
              }
              parts.add(
                  fetch(
                      Differences.select(
                          dialect,
                          listing.shape(),
                          batch.masks(),
                          rows,
                          Listing.WHOLE,
                          listing.averaged())));
            });
      }
      boolean isTold = listing.isOfOneCheck() || listing.tellsCausesApart();
      sampler.read(
          batch.forEachOf(isTold ? causes : List.of(), sampler.bits()),
          (part, rows) -> {
            String cause =
                listing.isOfOneCheck()
                    ? Listing.WHOLE
                    : causes.indexOf(part.apart().get(0))
                        + " + "
                        + dialect.wholeDivision("(world - 1)", Integer.toString(part.count()));
            // A check is a cause even if its part of the change is within the tolerance.
            parts.add(
                fetch(
                    Differences.select(
                        dialect,
                        listing.shape().withoutTolerances(),
                        part.masks(),
                        rows,
                        cause,
                        listing.averaged())));
          });
    }
    return parts;
  }

  private String observed(String rows) {
    return fetch(
        Differences.observed(
            port.run().engine().dialect(), listing.shape(), rows, listing.averaged()));
  }

  private String fetch(String select) {
    Engine engine = port.run().engine();
    EmbeddedEngine gathering = port.run().source().embedded();
    return engine.equals(gathering)
        ? engine.store(select)
        : engine.read(
            select,
            rows ->
                gathering.load(
                    listing.eventWidth(),
                    sink -> {
                      while (rows.next()) {
                        sink.add(Engine.cells(rows, 1, listing.eventWidth()));
                      }
                    }));
  }
}
