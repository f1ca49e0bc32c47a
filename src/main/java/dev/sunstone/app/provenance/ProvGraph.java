package dev.sunstone.app.provenance;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CaseFormat;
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

  /** The {@code agent} is the one on whose behalf Sunstone ran. */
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
    Resource file = graph.model().createResource(product.file().toUri().toASCIIString());
    graph.add(workflow, "prov:atLocation", file);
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
    for (Map.Entry<Dataset, Dataset> read : lineage.derivations().entries()) {
      graph.add(entity(read.getKey()), "prov:wasDerivedFrom", entity(read.getValue()));
    }
    for (Map.Entry<Dataset, Lineage.OfTable> table : lineage.tables().entrySet()) {
      graph.add(run, "etl:hadInput", entity(table.getKey()));
      measurements.ofTable(entity(table.getKey()), table.getValue());
    }
    for (Lineage.OfPort port : lineage.ports()) {
      graph.add(whole, "prov:hadMember", entity(port.dataset()));
      writePort(port);
    }
  }

  private void writePort(Lineage.OfPort port) {
    Resource entity = entity(port.dataset());
    Set<Dataset> reads = lineage.derivations().get(port.dataset());
    String name = port.result().name();
    Measurement measured = port.result().measurement();
    if (measured == null) {
      String error = requireNonNull(port.result().error()).getMessage();
      graph.add(run, "etl:error", "port " + name + ": " + error);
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
    Resource load = graph.node(run + ":port:" + Dataset.escape(name), "etl:Load", name);
    Resource query = graph.node(load + ":query", "etl:Query", name);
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
    int id = Objects.requireNonNullElse(node.sameAs(), node.id());
    Resource operator = graph.node(load + ":operator:" + id, activity(node.operator()), label);
    Resource result = graph.node(operator.getURI() + ":result", "etl:IntermediateResult", label);
    if (node.sameAs() != null) {
      return result;
    }
    Optional.ofNullable(node.counts()).ifPresent(counts -> measurements.counts(result, counts));
    graph.add(operator, "rdfs:comment", node.note());
    agents.forEach(agent -> graph.add(operator, "prov:wasAssociatedWith", agent));
    Dataset scanned = port.scans().get(node.id());
    List<Resource> inputs =
        scanned == null
            ? node.inputs().stream().map(input -> writeOperator(input, port, load)).toList()
            : List.of(entity(scanned));
    finish(operator, load, inputs, result);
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
    Resource association = graph.node(activity + ":association", "prov:Association");
    agents.forEach(agent -> graph.add(activity, "prov:wasAssociatedWith", agent));
    graph.add(activity, "etl:performFollowed", plan);
    graph.add(activity, "prov:qualifiedAssociation", association);
    graph.add(association, "prov:agent", agents.get(0));
    graph.add(association, "prov:hadPlan", plan);
    parameters.forEach(
        (name, value) -> {
          String uri = run + ":parameter:" + Dataset.escape(name);
          Resource parameter = graph.node(uri, "etl:Parameter", name);
          graph.add(parameter, "prov:value", value);
          graph.add(activity, "etl:hadParameters", parameter);
        });
  }

  private Resource entity(Dataset dataset) {
    String type = CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, dataset.kind().name());
    return graph.node(dataset.uri(), "etl:" + type, dataset.label());
  }

  private static String activity(String operator) {
    return switch (operator) {
      case "Scan", "Values" -> "etl:Extract";
      case "FilterBoolean", "Collapse", "Limit", "Except", "Intersect" -> "etl:RowDelete";
      case "DropAttribute" -> "etl:ColumnDelete";
      case "AddAttribute", "AddBoolean", "Window" -> "etl:ColumnAdd";
      case "Aggregate" -> "etl:RowAggregate";
      case "CrossProduct", "OuterJoin" -> "etl:Join";
      case "Union" -> "etl:Union";
      default -> "etl:Transform";
    };
  }
}
