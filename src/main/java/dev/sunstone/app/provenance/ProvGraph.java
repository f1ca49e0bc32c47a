package dev.sunstone.app.provenance;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CaseFormat;
import com.google.common.collect.ImmutableMap;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.analysis.assess.PlanNode;
import dev.sunstone.analysis.lineage.Lineage;
import dev.sunstone.catalog.Dataset;
import dev.sunstone.product.Product;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.jena.rdf.model.Model;
import org.apache.jena.rdf.model.Resource;

/**
 * One run as PROV-O. Datasets, products and agents have the same URI in every graph, and all else
 * belongs to its run.
 */
public final class ProvGraph {
  private static final ImmutableMap<String, String> ACTIVITIES =
      ImmutableMap.<String, String>builder()
          .put("Scan", "Extract")
          .put("Values", "Extract")
          .put("FilterBoolean", "RowDelete")
          .put("Collapse", "RowDelete")
          .put("Limit", "RowDelete")
          .put("Except", "RowDelete")
          .put("Intersect", "RowDelete")
          .put("DropAttribute", "ColumnDelete")
          .put("AddAttribute", "ColumnAdd")
          .put("AddBoolean", "ColumnAdd")
          .put("Window", "ColumnAdd")
          .put("Aggregate", "RowAggregate")
          .put("CrossProduct", "Join")
          .put("OuterJoin", "Join")
          .put("Union", "Union")
          .buildOrThrow();

  private final Statements graph = new Statements();
  private final Lineage lineage;
  private final Detail detail;
  private final Resource run;
  private final List<Resource> agents;
  private final Measurements measurements;
  private int steps;

  private ProvGraph(Lineage lineage, Detail detail, String agent) {
    this.lineage = lineage;
    this.detail = detail;
    this.run =
        graph.node("urn:sunstone:run:" + UUID.randomUUID(), "etl:Run", lineage.product().name());
    this.agents =
        List.of(
            graph.node("urn:sunstone:software", "prov:SoftwareAgent", "Sunstone"),
            graph.node("urn:sunstone:agent:" + Dataset.escape(agent), "prov:Agent", agent));
    this.measurements = new Measurements(graph, run);
  }

  /** Takes who had Sunstone run. */
  public static Model of(Lineage lineage, Detail detail, String agent) {
    ProvGraph writer = new ProvGraph(lineage, detail, agent);
    writer.writeRun();
    return writer.graph.model();
  }

  private void writeRun() {
    Product product = lineage.product();
    Assessment estimate = lineage.estimate();
    Resource whole = graph.node(Dataset.uriOf(product), "etl:DataProduct", product.name());
    Resource workflow = graph.node(run.getURI() + ":workflow", "etl:Workflow", product.name());
    graph.add(
        workflow,
        "prov:atLocation",
        graph.model().createResource(product.file().toUri().toASCIIString()));
    graph.add(agents.get(0), "prov:actedOnBehalfOf", agents.get(1));
    graph.add(run, "prov:startedAtTime", lineage.started());
    graph.add(run, "prov:endedAtTime", lineage.ended());
    graph.add(run, "etl:prior", estimate.prior());
    graph.add(run, "etl:seed", estimate.seed());
    graph.add(run, "etl:worlds", estimate.worlds());
    estimate.warnings().forEach(warning -> graph.add(run, "etl:warning", warning.message()));
    perform(run, workflow, product.parameters().values());
    // Some of the ports say nothing of the whole product's quality.
    if (product.outputs().equals(product.ports())) {
      measurements.quality(whole, estimate.quality(), estimate.interval());
    }
    lineage
        .derivations()
        .forEach((reader, read) -> graph.add(entity(reader), "prov:wasDerivedFrom", entity(read)));
    lineage
        .tables()
        .forEach(
            (dataset, table) -> {
              graph.add(run, "etl:hadInput", entity(dataset));
              measurements.ofTable(entity(dataset), table);
            });
    for (Lineage.OfPort port : lineage.ports()) {
      graph.add(whole, "prov:hadMember", entity(port.dataset()));
      writePort(port);
    }
  }

  private void writePort(Lineage.OfPort port) {
    Resource entity = entity(port.dataset());
    Set<Dataset> reads = lineage.derivations().get(port.dataset());
    Measurement measured = port.result().measurement();
    if (measured == null) {
      graph.add(
          run,
          "etl:error",
          "port "
              + port.result().name()
              + ": "
              + requireNonNull(port.result().error()).getMessage());
      return;
    }
    measurements.ofPort(entity, measured);
    graph.add(run, "etl:hadOutput", entity);
    reads.stream()
        .filter(read -> lineage.ports().stream().noneMatch(own -> own.dataset().equals(read)))
        .forEach(read -> graph.add(run, "etl:hadInput", entity(read)));
    if (detail == Detail.PRODUCT) {
      graph.add(entity, "prov:wasGeneratedBy", run);
      return;
    }
    Resource load =
        graph.node(
            run.getURI() + ":port:" + Dataset.escape(port.result().name()),
            "etl:Load",
            port.result().name());
    Resource query = graph.node(load.getURI() + ":query", "etl:Query", port.result().name());
    graph.add(query, "prov:value", port.sql());
    graph.add(load, "etl:method", measured.method());
    perform(load, query, port.parameters());
    reads.forEach(read -> graph.add(load, "etl:hadInput", entity(read)));
    List<PlanNode> below =
        port.result().plan() == null || port.origins().isEmpty()
            ? List.of()
            : port.result().plan().inputs();
    finish(load, run, below.stream().map(node -> writeOperator(node, port, load)).toList(), entity);
  }

  /** Gives the operator's result. */
  private Resource writeOperator(PlanNode node, Lineage.OfPort port, Resource load) {
    String label = node.operator() + " " + node.detail();
    Resource operator =
        graph.node(
            load.getURI() + ":operator:" + Objects.requireNonNullElse(node.sameAs(), node.id()),
            "etl:" + ACTIVITIES.getOrDefault(node.operator(), "Transform"),
            label);
    Resource result = graph.node(operator.getURI() + ":result", "etl:IntermediateResult", label);
    if (node.sameAs() != null) {
      return result;
    }
    Optional.ofNullable(node.counts()).ifPresent(counts -> measurements.counts(result, counts));
    graph.add(operator, "rdfs:comment", node.note());
    agents.forEach(agent -> graph.add(operator, "prov:wasAssociatedWith", agent));
    Dataset scanned = port.scans().get(node.id());
    finish(
        operator,
        load,
        scanned == null
            ? node.inputs().stream().map(input -> writeOperator(input, port, load)).toList()
            : List.of(entity(scanned)),
        result);
    return result;
  }

  /** A step gets its number once those that feed it have theirs. */
  private void finish(Resource step, Resource whole, List<Resource> inputs, Resource output) {
    for (Resource input : inputs) {
      graph.add(step, "etl:hadInput", input);
      graph.add(output, "prov:wasDerivedFrom", input);
    }
    graph.add(step, "etl:partOf", whole);
    graph.add(step, "etl:step", ++steps);
    graph.add(step, "etl:hadOutput", output);
    graph.add(output, "prov:wasGeneratedBy", step);
  }

  private void perform(Resource activity, Resource plan, Map<String, Object> parameters) {
    Resource association =
        graph
            .model()
            .createResource(activity.getURI() + ":association", graph.term("prov:Association"));
    agents.forEach(agent -> graph.add(activity, "prov:wasAssociatedWith", agent));
    graph.add(activity, "etl:performFollowed", plan);
    graph.add(activity, "prov:qualifiedAssociation", association);
    graph.add(association, "prov:agent", agents.get(0));
    graph.add(association, "prov:hadPlan", plan);
    parameters.forEach(
        (name, value) -> {
          Resource parameter =
              graph.node(
                  run.getURI() + ":parameter:" + Dataset.escape(name), "etl:Parameter", name);
          graph.add(parameter, "prov:value", value);
          graph.add(activity, "etl:hadParameters", parameter);
        });
  }

  private Resource entity(Dataset dataset) {
    return graph.node(
        dataset.uri(),
        "etl:" + CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, dataset.kind().name()),
        dataset.label());
  }
}
