package dev.sunstone.app.stage;

import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.calcite.util.Util;

/** Each port's rows at one moment, kept in one engine so that two moments can be compared. */
record PortRows(EmbeddedEngine engine, Map<String, String> byPort) {
  /** Runs the ports on a source. One that fails is left out, and {@code failed} hears why. */
  static PortRows of(
      Product product, Source source, EmbeddedEngine engine, BiConsumer<Output, Problem> failed) {
    Map<String, String> byPort = new HashMap<>();
    for (Output port : product.ports()) {
      try {
        String rows = source.result(source.sql(port)).table();
        byPort.put(
            port.name(),
            engine.equals(source.embedded())
                ? rows
                : source.embedded().copyTo(engine, "SELECT * FROM " + rows));
      } catch (Problem problem) {
        problem.rethrowIfOfSource();
        failed.accept(port, problem);
      }
    }
    return new PortRows(engine, byPort);
  }

  /** Whole rows are compared, as bags. */
  Refreshed.OfPort since(PortRows earlier, String port) {
    String now = byPort.get(port);
    String before = earlier.byPort.get(port);
    if (now == null || before == null || width(now) != width(before)) {
      return new Refreshed.OfPort(port, now == null ? null : engine.count(now), null, null);
    }
    List<Column> common =
        engine.describe("SELECT * FROM " + now + " UNION ALL SELECT * FROM " + before);
    Counts counts =
        Comparison.of(engine, new Shape(common, Util.range(common.size()), Map.of()), now, before)
            .mean();
    return new Refreshed.OfPort(
        port,
        Math.round(counts.observed()),
        Math.round(counts.extra()),
        Math.round(counts.missed()));
  }

  private int width(String rows) {
    return engine.describe("SELECT * FROM " + rows).size();
  }
}
