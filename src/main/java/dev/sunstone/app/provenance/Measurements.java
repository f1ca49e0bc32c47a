package dev.sunstone.app.provenance;

import dev.sunstone.analysis.assess.Interval;
import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.analysis.lineage.Lineage;
import dev.sunstone.catalog.Dataset;
import dev.sunstone.check.CheckCount;
import dev.sunstone.eval.compare.Counts;
import java.util.Optional;
import org.apache.jena.rdf.model.Resource;
import org.jspecify.annotations.Nullable;

/**
 * Attaches one run's checks, counts and qualities to their entities, in the Data Quality
 * Vocabulary.
 */
final class Measurements {
  private final Statements graph;
  private final Resource run;
  private int made;

  Measurements(Statements graph, Resource run) {
    this.graph = graph;
    this.run = run;
  }

  void ofTable(Resource entity, Lineage.OfTable table) {
    measure(entity, graph.term("etl:rows"), table.rows());
    for (Lineage.OfCheck check : table.checks()) {
      CheckCount count = check.count();
      String uri = check.owner() + "#check/" + Dataset.escape(check.ownName());
      Resource metric = graph.node(uri, "etl:Check", check.ownName());
      graph.add(metric, "dqv:inDimension", graph.term("etl:validity"));
      graph.add(metric, "etl:checkType", check.type());
      check.columns().forEach(column -> graph.add(metric, "etl:column", column));
      measure(entity, metric, count.flagged())
          .ifPresent(measured -> graph.add(measured, "etl:rowsChecked", count.rows()));
    }
  }

  void ofPort(Resource entity, Measurement measured) {
    measure(entity, graph.term("etl:rows"), measured.rows());
    counts(entity, measured.counts());
    quality(entity, measured.quality(), measured.interval());
  }

  void counts(Resource entity, Counts counts) {
    measure(entity, graph.term("etl:similar"), counts.similar());
    measure(entity, graph.term("etl:different"), counts.different());
    measure(entity, graph.term("etl:missed"), counts.missed());
    measure(entity, graph.term("etl:extra"), counts.extra());
  }

  void quality(Resource entity, @Nullable Double quality, @Nullable Interval interval) {
    Optional<Resource> measured = measure(entity, graph.term("etl:quality"), quality);
    if (measured.isPresent() && interval != null) {
      graph.add(measured.get(), "etl:low", interval.low());
      graph.add(measured.get(), "etl:high", interval.high());
    }
  }

  private Optional<Resource> measure(Resource entity, Resource metric, @Nullable Number value) {
    if (value == null) {
      return Optional.empty();
    }
    Resource measured = graph.node(run + ":measurement:" + made++, "dqv:QualityMeasurement");
    graph.add(entity, "dqv:hasQualityMeasurement", measured);
    graph.add(measured, "dqv:computedOn", entity);
    graph.add(measured, "dqv:isMeasurementOf", metric);
    graph.add(measured, "dqv:value", value);
    graph.add(measured, "prov:wasGeneratedBy", run);
    return Optional.of(measured);
  }
}
