package dev.sunstone.app.provenance;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Multimaps;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Interval;
import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.lineage.Lineage;
import dev.sunstone.catalog.Dataset;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.plan.ColumnLineage;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import io.openlineage.client.OpenLineage;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.linq4j.Ord;
import org.jspecify.annotations.Nullable;

/** Tables and ports as OpenLineage's datasets, with their facets. */
record LineageDatasets(OpenLineage client, Lineage lineage) {
  OpenLineage.InputDataset input(Dataset dataset) {
    OpenLineage.InputDatasetBuilder input =
        client.newInputDatasetBuilder().namespace(dataset.namespace()).name(dataset.name());
    Lineage.OfTable table = lineage.tables().get(dataset);
    if (table != null) {
      input.facets(client.newDatasetFacetsBuilder().schema(schema(table.columns())).build());
    }
    if (table != null && !table.checks().isEmpty()) {
      input.inputFacets(
          client
              .newInputDatasetInputFacetsBuilder()
              .dataQualityAssertions(
                  client.newDataQualityAssertionsDatasetFacet(
                      table.checks().stream().map(this::assertion).toList()))
              .dataQualityMetrics(
                  client
                      .newDataQualityMetricsInputDatasetFacetBuilder()
                      .rowCount(table.rows())
                      .columnMetrics(columnMetrics(table))
                      .build())
              .build());
    }
    return input.build();
  }

  OpenLineage.OutputDataset output(Lineage.OfPort port) {
    Measurement measured = requireNonNull(port.result().measurement());
    Counts counts = measured.counts();
    OpenLineage.OutputDatasetFacet own =
        new OpenLineage.DefaultOutputDatasetFacet(URI.create("urn:sunstone:software"));
    own.getAdditionalProperties()
        .putAll(
            Map.of(
                "similar",
                counts.similar(),
                "different",
                counts.different(),
                "missed",
                counts.missed(),
                "extra",
                counts.extra(),
                "method",
                measured.method()));
    own.getAdditionalProperties().putAll(quality(measured.quality(), measured.interval()));
    if (!measured.doubts().isEmpty()) {
      own.getAdditionalProperties().put("doubts", measured.doubts());
    }
    return client.newOutputDataset(
        port.dataset().namespace(),
        port.dataset().name(),
        client
            .newDatasetFacetsBuilder()
            .schema(schema(port.columns()))
            .columnLineage(
                port.origins().map(origins -> columnLineage(port.columns(), origins)).orElse(null))
            .build(),
        client
            .newOutputDatasetOutputFacetsBuilder()
            .outputStatistics(
                client
                    .newOutputStatisticsOutputDatasetFacetBuilder()
                    .rowCount(measured.rows())
                    .build())
            .put("sunstone_counts", own)
            .build());
  }

  /** The run's own facet. Its quality is that of the ports that were assessed. */
  OpenLineage.RunFacet estimate() {
    Assessment estimate = lineage.estimate();
    OpenLineage.RunFacet own = client.newRunFacet();
    own.getAdditionalProperties().putAll(quality(estimate.quality(), estimate.interval()));
    own.getAdditionalProperties()
        .putAll(
            Map.of(
                "ports",
                Sql.map(estimate.ports(), PortResult::name),
                "prior",
                estimate.prior(),
                "seed",
                estimate.seed(),
                "worlds",
                requireNonNull(estimate.worlds()),
                "warnings",
                estimate.warnings()));
    return own;
  }

  private static Map<String, Object> quality(
      @Nullable Double quality, @Nullable Interval interval) {
    Map<String, Object> fields = new HashMap<>();
    Optional.ofNullable(quality).ifPresent(known -> fields.put("quality", known));
    Optional.ofNullable(interval)
        .ifPresent(known -> fields.put("interval", List.of(known.low(), known.high())));
    return fields;
  }

  private OpenLineage.DataQualityAssertionsDatasetFacetAssertions assertion(Lineage.OfCheck check) {
    return client
        .newDataQualityAssertionsDatasetFacetAssertionsBuilder()
        .assertion(check.type().equals("fullness") ? "not_null" : check.type())
        .name(check.ownName())
        .column(check.columns().size() == 1 ? check.columns().get(0) : null)
        .success(check.count().flagged() == 0)
        .expected("0")
        .actual(Long.toString(check.count().flagged()))
        .build();
  }

  /** A fullness check that looks at every row has counted the column's NULLs. */
  private OpenLineage.DataQualityMetricsInputDatasetFacetColumnMetrics columnMetrics(
      Lineage.OfTable table) {
    OpenLineage.DataQualityMetricsInputDatasetFacetColumnMetricsBuilder metrics =
        client.newDataQualityMetricsInputDatasetFacetColumnMetricsBuilder();
    table.checks().stream()
        .filter(
            check ->
                check.type().equals("fullness")
                    && Objects.equals(table.rows(), check.count().rows()))
        .forEach(
            check ->
                metrics.put(
                    check.columns().get(0),
                    client
                        .newDataQualityMetricsInputDatasetFacetColumnMetricsAdditionalBuilder()
                        .nullCount(check.count().flagged())
                        .build()));
    return metrics.build();
  }

  private OpenLineage.SchemaDatasetFacet schema(List<Column> columns) {
    return client.newSchemaDatasetFacet(
        columns.stream()
            .map(
                column ->
                    client
                        .newSchemaDatasetFacetFieldsBuilder()
                        .name(column.name())
                        .type(column.type().sql())
                        .build())
            .toList());
  }

  private OpenLineage.ColumnLineageDatasetFacet columnLineage(
      List<Column> columns, ColumnLineage origins) {
    OpenLineage.ColumnLineageDatasetFacetFieldsBuilder fields =
        client.newColumnLineageDatasetFacetFieldsBuilder();
    Ord.forEach(
        columns,
        (column, i) ->
            fields.put(
                column.name(),
                client
                    .newColumnLineageDatasetFacetFieldsAdditionalBuilder()
                    .inputFields(inputFields(origins.attributes().get(i)))
                    .build()));
    return client.newColumnLineageDatasetFacet(fields.build(), inputFields(origins.rows()));
  }

  private List<OpenLineage.InputField> inputFields(Set<ColumnLineage.Origin> origins) {
    return Multimaps.index(origins, ColumnLineage.Origin::column).asMap().entrySet().stream()
        .map(
            uses -> {
              Dataset table = uses.getKey().table().table().dataset();
              return client.newInputField(
                  table.namespace(),
                  table.name(),
                  uses.getKey().name(),
                  uses.getValue().stream()
                      .map(ColumnLineage.Origin::use)
                      .map(
                          use ->
                              client
                                  .newInputFieldTransformationsBuilder()
                                  .type(use.isDirect() ? "DIRECT" : "INDIRECT")
                                  .subtype(use.name())
                                  .build())
                      .toList());
            })
        .toList();
  }
}
