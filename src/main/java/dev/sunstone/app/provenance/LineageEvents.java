package dev.sunstone.app.provenance;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.sunstone.analysis.lineage.Lineage;
import dev.sunstone.catalog.Dataset;
import dev.sunstone.problem.Problem;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineage.RunEvent.EventType;
import io.openlineage.client.OpenLineageClientUtils;
import java.net.URI;
import java.time.ZoneOffset;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * One run as OpenLineage events, one to a line. The product is a job, and each port a job inside
 * it.
 */
public final class LineageEvents {
  private static final String NAMESPACE = "sunstone";

  private final OpenLineage client = new OpenLineage(URI.create("urn:sunstone:software"));
  private final Lineage lineage;
  private final LineageDatasets datasets;
  private final UUID productRun = UUID.randomUUID();
  private final String productJob;

  private LineageEvents(Lineage lineage) {
    this.lineage = lineage;
    this.datasets = new LineageDatasets(client, lineage);
    this.productJob =
        lineage.product().isNamed()
            ? lineage.product().name()
            : lineage.product().file().toString();
  }

  public static String of(Lineage lineage, Detail detail) {
    return new LineageEvents(lineage)
        .events(detail)
        .map(event -> OpenLineageClientUtils.toJson(event) + "\n")
        .collect(joining());
  }

  private Stream<OpenLineage.RunEvent> events(Detail detail) {
    boolean hasSteps = detail != Detail.PRODUCT;
    List<Lineage.OfPort> own = hasSteps ? List.of() : lineage.ports();
    Set<Dataset> unread = new LinkedHashSet<>(lineage.tables().keySet());
    lineage.ports().forEach(port -> unread.removeAll(lineage.sourcesOf(port.dataset())));
    OpenLineage.RunFacetsBuilder facets =
        client.newRunFacetsBuilder().put("sunstone_estimate", datasets.estimate());
    OpenLineage.JobBuilder job = client.newJobBuilder().name(productJob);
    List<OpenLineage.RunEvent> whole =
        startAndEnd(productRun, facets, job, own, unread, lineage.ports());
    return Streams.concat(
        Stream.of(whole.get(0)),
        lineage.ports().stream().filter(port -> hasSteps).flatMap(port -> ofPort(port).stream()),
        Stream.of(whole.get(1)));
  }

  private List<OpenLineage.RunEvent> ofPort(Lineage.OfPort port) {
    OpenLineage.ParentRunFacet parent =
        client
            .newParentRunFacetBuilder()
            .run(client.newParentRunFacetRunBuilder().runId(productRun).build())
            .job(client.newParentRunFacetJobBuilder().namespace(NAMESPACE).name(productJob).build())
            .build();
    OpenLineage.SQLJobFacet sql = client.newSQLJobFacetBuilder().query(port.sql()).build();
    OpenLineage.JobBuilder job =
        client.newJobBuilder().name(productJob + "." + port.result().name());
    job.facets(client.newJobFacetsBuilder().sql(sql).build());
    OpenLineage.RunFacetsBuilder facets = client.newRunFacetsBuilder().parent(parent);
    return startAndEnd(UUID.randomUUID(), facets, job, List.of(port), Set.of(), List.of(port));
  }

  /**
   * A job's two events.
   *
   * @param made the ports that are the job's outputs
   * @param checked tables that no port reads, which are its inputs because it checks them
   * @param awaited the ports whose failure is its own
   */
  private List<OpenLineage.RunEvent> startAndEnd(
      UUID id,
      OpenLineage.RunFacetsBuilder facets,
      OpenLineage.JobBuilder job,
      List<Lineage.OfPort> made,
      Set<Dataset> checked,
      List<Lineage.OfPort> awaited) {
    List<String> errors =
        awaited.stream()
            .flatMap(port -> Stream.ofNullable(port.result().error()))
            .map(Problem::getMessage)
            .toList();
    if (!errors.isEmpty()) {
      facets.errorMessage(client.newErrorMessageRunFacet(String.join("\n", errors), "SQL", null));
    }
    Set<Dataset> inputs = new LinkedHashSet<>(checked);
    made.forEach(port -> inputs.addAll(lineage.sourcesOf(port.dataset())));
    made.forEach(port -> inputs.remove(port.dataset()));
    OpenLineage.Job named = job.namespace(NAMESPACE).build();
    OpenLineage.Run run = client.newRun(id, facets.build());
    return List.of(
        client.newRunEvent(
            lineage.started().atZone(ZoneOffset.UTC),
            EventType.START,
            client.newRun(
                id, client.newRunFacetsBuilder().parent(run.getFacets().getParent()).build()),
            named,
            List.of(),
            List.of()),
        client.newRunEvent(
            lineage.ended().atZone(ZoneOffset.UTC),
            errors.isEmpty() ? EventType.COMPLETE : EventType.FAIL,
            run,
            named,
            inputs.stream().map(datasets::input).toList(),
            made.stream()
                .filter(port -> port.result().error() == null)
                .map(datasets::output)
                .toList()));
  }
}
