package dev.sunstone.app.provenance;

import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.apache.jena.datatypes.xsd.XSDDatatype;
import org.apache.jena.rdf.model.Model;
import org.apache.jena.rdf.model.ModelFactory;
import org.apache.jena.rdf.model.Property;
import org.apache.jena.rdf.model.RDFNode;
import org.apache.jena.rdf.model.Resource;
import org.apache.jena.rdf.model.Statement;
import org.apache.jena.riot.Lang;
import org.apache.jena.riot.RDFParser;
import org.apache.jena.vocabulary.RDF;
import org.apache.jena.vocabulary.RDFS;
import org.jspecify.annotations.Nullable;

/**
 * Writes a graph in the vocabulary's short names. Each term's parents are written too, so that a
 * reader needs no reasoner.
 */
final class Statements {
  private final Model model = vocabulary();

  static Model vocabulary() {
    Model vocabulary = ModelFactory.createDefaultModel();
    RDFParser.fromString(
            dev.sunstone.problem.Resource.text(
                Statements.class, "/dev/sunstone/provenance/vocabulary.ttl"),
            Lang.TURTLE)
        .parse(vocabulary);
    return vocabulary;
  }

  Model model() {
    return model;
  }

  Resource node(String uri, String type, String label) {
    Resource node = model.createResource(uri);
    withParents(term(type), RDFS.subClassOf).forEach(each -> node.addProperty(RDF.type, each));
    return node.addProperty(RDFS.label, label);
  }

  /** A node of just this type, with no label. */
  Resource node(String uri, String type) {
    return model.createResource(uri, term(type));
  }

  Resource term(String shortName) {
    return model.createResource(model.expandPrefix(shortName));
  }

  /** A null value adds nothing. Any value but a node, a number or a moment is text. */
  void add(Resource subject, String property, @Nullable Object value) {
    if (value != null) {
      withParents(term(property), RDFS.subPropertyOf)
          .forEach(each -> subject.addProperty(each.as(Property.class), object(value)));
    }
  }

  private RDFNode object(Object value) {
    if (value instanceof Instant moment) {
      return model.createTypedLiteral(
          moment.truncatedTo(ChronoUnit.MILLIS).toString(), XSDDatatype.XSDdateTime);
    } else if (value instanceof Long || value instanceof Integer) {
      return model.createTypedLiteral(value.toString(), XSDDatatype.XSDinteger);
    }
    return value instanceof RDFNode node
        ? node
        : value instanceof Double
            ? model.createTypedLiteral(value)
            : model.createLiteral(value.toString());
  }

  private static Iterable<Resource> withParents(Resource term, Property parent) {
    SuccessorsFunction<Resource> parents =
        each -> each.listProperties(parent).mapWith(Statement::getResource).toList();
    return Traverser.forGraph(parents).breadthFirst(term);
  }
}
