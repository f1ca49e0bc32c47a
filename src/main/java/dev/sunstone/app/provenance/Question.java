package dev.sunstone.app.provenance;

import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Sql;
import java.util.List;
import org.apache.jena.rdf.model.Model;
import org.apache.jena.rdf.model.Resource;
import org.apache.jena.riot.out.NodeFmtLib;
import org.apache.jena.vocabulary.RDF;
import org.apache.jena.vocabulary.RDFS;

/** The three questions of Ke and others, as SPARQL about one agent or dataset. */
public enum Question {
  /** What did this agent take part in? */
  ACTIVITIES(
      "prov:Agent",
      "agent",
      """
      SELECT ?started ?product ?step ?activity ?output WHERE {
        ?action prov:wasAssociatedWith %s ; rdfs:label ?activity ; etl:partOf* ?run .
        ?run a etl:Run ; rdfs:label ?product ; prov:startedAtTime ?started .
        OPTIONAL { ?action etl:step ?step }
        OPTIONAL { ?action etl:hadOutput ?output . ?output a etl:Port }
      } ORDER BY ?started ?run ?step ?output\
      """),

  /** What does this dataset come from? */
  SOURCES(
      "etl:DataObject",
      "dataset",
      """
      SELECT DISTINCT ?name ?source WHERE {
        %s prov:hadMember?/prov:wasDerivedFrom+ ?source .
        ?source rdfs:label ?name .
        FILTER NOT EXISTS { ?source a etl:IntermediateResult }
      } ORDER BY ?source\
      """),

  /** By what process was it made? */
  PROCESS(
      "etl:DataObject",
      "dataset",
      """
      SELECT DISTINCT ?started ?product ?step ?activity ?agent WHERE {
        %s prov:hadMember?/prov:wasDerivedFrom*/prov:wasGeneratedBy ?action .
        ?action rdfs:label ?activity ; etl:partOf* ?run .
        ?run a etl:Run ; rdfs:label ?product ; prov:startedAtTime ?started ; prov:wasAssociatedWith ?who .
        ?who rdfs:label ?agent .
        FILTER NOT EXISTS { ?who a prov:SoftwareAgent }
        OPTIONAL { ?action etl:step ?step }
      } ORDER BY ?started ?run ?step\
      """);

  private final String type;
  private final String noun;
  private final String sparql;

  Question(String type, String noun, String sparql) {
    this.type = type;
    this.noun = noun;
    this.sparql = sparql;
  }

  /** Takes a name or a URI. Only the graph's own URI goes into the query. */
  public Text about(Text subject, Model graph) {
    List<Resource> known =
        graph
            .listSubjectsWithProperty(RDF.type, graph.createResource(graph.expandPrefix(type)))
            .filterKeep(each -> each.isURIResource() && each.hasProperty(RDFS.label))
            .filterDrop(each -> each.getURI().startsWith("urn:sunstone:run:"))
            .toList();
    List<String> labels =
        Sql.map(known, each -> each.getRequiredProperty(RDFS.label).getObject().toString());
    List<String> uris = Sql.map(known, Resource::getURI);
    List<Integer> found =
        uris.contains(subject.value())
            ? List.of(uris.indexOf(subject.value()))
            : Names.matches(subject.value(), labels);
    if (found.size() > 1) {
      String choices = Sql.list(found.stream().map(uris::get).sorted().toList());
      throw Problem.input(
          subject.place(),
          "`" + subject + "` is the name of several. Give one of " + choices + ".");
    }
    int one =
        found.isEmpty() ? Names.find(subject, labels, "the graph has no " + noun) : found.get(0);
    return subject.withValue(sparql.formatted(NodeFmtLib.strNT(known.get(one).asNode())));
  }
}
