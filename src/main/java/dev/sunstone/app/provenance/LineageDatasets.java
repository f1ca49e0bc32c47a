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
import dev.sunstone.plan.InputColumn;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import io.openlineage.client.OpenLineage;
import java.net.URI;
import java.util.Collection;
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
    if (table == null) {
      return input.build();
    }
    input.facets(client.newDatasetFacetsBuilder().schema(schema(table.columns())).build());
    return table.checks().isEmpty() ? input.build() : input.inputFacets(checks(table)).build();
  }

  private OpenLineage.InputDatasetInputFacets checks(Lineage.OfTable table) {
    return client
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
        .build();
  }

  OpenLineage.OutputDataset output(Lineage.OfPort port) {
    Measurement measured = requireNonNull(port.result().measurement());
    Counts counts = measured.counts();
    OpenLineage.OutputDatasetFacet own =
        new OpenLineage.DefaultOutputDatasetFacet(URI.create("urn:sunstone:software"));
    Map<String, Object> fields = own.getAdditionalProperties();
    fields.putAll(Map.of("similar", counts.similar(), "different", counts.different()));
    fields.putAll(Map.of("missed", counts.missed(), "extra", counts.extra()));
    fields.put("method", measured.method());
    addQuality(fields, measured.quality(), measured.interval());
    if (!measured.doubts().isEmpty()) {
      fields.put("doubts", measured.doubts());
    }
    OpenLineage.DatasetFacetsBuilder facets =
        client.newDatasetFacetsBuilder().schema(schema(port.columns()));
    port.origins().ifPresent(from -> facets.columnLineage(columnLineage(port.columns(), from)));
    OpenLineage.OutputStatisticsOutputDatasetFacet rows =
        client.newOutputStatisticsOutputDatasetFacetBuilder().rowCount(measured.rows()).build();
    OpenLineage.OutputDatasetOutputFacetsBuilder made =
        client
            .newOutputDatasetOutputFacetsBuilder()
            .outputStatistics(rows)
            .put("sunstone_counts", own);
    Dataset table = port.dataset();
    return client.newOutputDataset(table.namespace(), table.name(), facets.build(), made.build());
  }

  /** The run's own facet. Its quality is that of the ports that were assessed. */
  OpenLineage.RunFacet estimate() {
    Assessment estimate = lineage.estimate();
    OpenLineage.RunFacet own = client.newRunFacet();
    Map<String, Object> fields = own.getAdditionalProperties();
    addQuality(fields, estimate.quality(), estimate.interval());
    fields.put("ports", Sql.map(estimate.ports(), PortResult::name));
    fields.put("prior", estimate.prior());
    fields.put("seed", estimate.seed());
    fields.put("worlds", requireNonNull(estimate.worlds()));
    fields.put("warnings", estimate.warnings());
    return own;
  }

  private static void addQuality(
      Map<String, Object> fields, @Nullable Double quality, @Nullable Interval interval) {
    Optional.ofNullable(quality).ifPresent(known -> fields.put("quality", known));
    Optional.ofNullable(interval)
        .ifPresent(known -> fields.put("interval", List.of(known.low(), known.high())));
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
    for (Lineage.OfCheck check : table.checks()) {
      if (check.type().equals("fullness") && Objects.equals(table.rows(), check.count().rows())) {
        metrics.put(
            check.columns().get(0),
            client
                .newDataQualityMetricsInputDatasetFacetColumnMetricsAdditionalBuilder()
                .nullCount(check.count().flagged())
                .build());
      }
    }
    return metrics.build();
  }

  private OpenLineage.SchemaDatasetFacet schema(List<Column> columns) {
    return client.newSchemaDatasetFacet(columns.stream().map(this::field).toList());
  }

  private OpenLineage.SchemaDatasetFacetFields field(Column own) {
    return client
        .newSchemaDatasetFacetFieldsBuilder()
        .name(own.name())
        .type(own.type().sql())
        .build();
  }

  private OpenLineage.ColumnLineageDatasetFacet columnLineage(
      List<Column> columns, ColumnLineage origins) {
    OpenLineage.ColumnLineageDatasetFacetFieldsBuilder fields =
        client.newColumnLineageDatasetFacetFieldsBuilder();
    for (Ord<Column> column : Ord.zip(columns)) {
      List<OpenLineage.InputField> read = inputFields(origins.attributes().get(column.i));
      fields.put(
          column.e.name(),
          client.newColumnLineageDatasetFacetFieldsAdditionalBuilder().inputFields(read).build());
    }
    return client.newColumnLineageDatasetFacet(fields.build(), inputFields(origins.rows()));
  }

  private List<OpenLineage.InputField> inputFields(Set<ColumnLineage.Origin> origins) {
    return Multimaps.index(origins, ColumnLineage.Origin::column).asMap().entrySet().stream()
        .map(uses -> inputField(uses.getKey(), uses.getValue()))
        .toList();
  }

  private OpenLineage.InputField inputField(
      InputColumn column, Collection<ColumnLineage.Origin> uses) {
    Dataset table = column.table().table().dataset();
    return client.newInputField(
        table.namespace(), table.name(), column.name(), uses.stream().map(this::use).toList());
  }

  private OpenLineage.InputFieldTransformations use(ColumnLineage.Origin origin) {
    return client
        .newInputFieldTransformationsBuilder()
        .type(origin.use().isDirect() ? "DIRECT" : "INDIRECT")
        .subtype(origin.use().name())
        .build();
  }
}
