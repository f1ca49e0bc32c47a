package dev.sunstone.app.stage;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.calcite.util.Util;

/** Each port's rows at one moment, kept in one engine so that two moments can be compared. */
record PortRows(EmbeddedEngine engine, Map<String, Relation> byPort) {
  /** Runs the ports on a source. One that fails is left out, and {@code failed} hears why. */
  static PortRows of(
      Product product, Source source, EmbeddedEngine engine, BiConsumer<Output, Problem> failed) {
    Map<String, Relation> byPort = new HashMap<>();
    for (Output port : product.ports()) {
      try {
        Relation rows = source.result(source.sql(port)).table();
        byPort.put(
            port.name(),
            engine.equals(source.embedded()) ? rows : source.embedded().copyTo(engine, rows));
      } catch (Problem problem) {
        problem.rethrowIfOfSource();
        failed.accept(port, problem);
      }
    }
    return new PortRows(engine, byPort);
  }

  /** Whole rows are compared, as bags. */
  Refreshed.OfPort since(PortRows earlier, String port) {
    Relation now = byPort.get(port);
    Relation before = earlier.byPort.get(port);
    if (now == null || before == null || width(now) != width(before)) {
      return new Refreshed.OfPort(port, now == null ? null : engine.count(now), null, null);
    }
    List<Column> common = engine.describe(unionAll(now, before));
    Counts counts =
        Comparison.of(engine, new Shape(common, Util.range(common.size()), Map.of()), now, before)
            .mean();
    return new Refreshed.OfPort(
        port,
        Math.round(counts.observed()),
        Math.round(counts.extra()),
        Math.round(counts.missed()));
  }

  private int width(Relation rows) {
    return engine.describe(rows).size();
  }
}
