package dev.sunstone.app.report;

import static java.util.stream.Collectors.joining;

import dev.sunstone.analysis.MeshEntry;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Gates;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warning;
import dev.sunstone.sql.Sql;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.apache.calcite.util.Util;

/**
 * JUnit's XML, which CI servers show: a suite for each product, with a case for it and for each
 * port.
 */
public final class JunitReport {
  private JunitReport() {}

  private record Case(
      String name, String finding, Optional<String> failure, Optional<String> error) {}

  private record Suite(String name, List<Case> cases, List<Warning> warnings) {}

  public static String render(Assessment result, Gates gates) {
    return write(List.of(suite(result, gates)));
  }

  public static String render(List<MeshEntry> entries, Gates gates) {
    return write(
        entries.stream()
            .map(
                entry ->
                    entry.estimate() != null
                        ? suite(entry.estimate(), gates)
                        : new Suite(
                            entry.file().toString(),
                            List.of(
                                new Case(
                                    "product",
                                    "",
                                    Optional.empty(),
                                    Optional.ofNullable(entry.error()).map(Problem::getMessage))),
                            List.of()))
            .toList());
  }

  private static Suite suite(Assessment result, Gates gates) {
    Grid ports = Grid.ofPorts(result);
    boolean isUntested = gates.failUnder() != null && result.hasFailedPort();
    List<Case> cases =
        new ArrayList<>(
            List.of(
                new Case(
                    "product",
                    String.join(
                        " ",
                        Sql.concat(
                            List.of(Phrases.headline(result) + "."),
                            Sql.concat(Lead.of(result), DoubtText.of(result)))),
                    joined(gates.breaches(result)),
                    Optional.of(Phrases.verdict(result)).filter(verdict -> isUntested))));
    result
        .ports()
        .forEach(
            port ->
                cases.add(
                    new Case(
                        "port " + port.name(),
                        String.join(
                            "; ",
                            Sql.concat(
                                List.of(finding(ports, result.worstFirst().indexOf(port))),
                                DoubtText.of(port, true))),
                        joined(port.breaches()),
                        Optional.ofNullable(port.error()).map(Problem::getMessage))));
    return new Suite(result.product(), cases, result.warnings());
  }

  private static String finding(Grid ports, int row) {
    List<String> cells = ports.rows().get(row);
    return Util.range(1, cells.size()).stream()
        .filter(cell -> !cells.get(cell).isEmpty())
        .map(cell -> ports.header().get(cell) + " " + cells.get(cell))
        .collect(joining("; "));
  }

  private static Optional<String> joined(List<String> breaches) {
    return breaches.stream().reduce((one, other) -> one + " " + other);
  }

  private static String write(List<Suite> suites) {
    StringWriter text = new StringWriter();
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
      xml.writeStartDocument("UTF-8", "1.0");
      open(xml, 0, "testsuites", "sunstone");
      tally(xml, suites.stream().flatMap(suite -> suite.cases().stream()).toList());
      for (Suite suite : suites) {
        write(xml, suite);
      }
      close(xml, 0);
      xml.close();
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return text + "\n";
  }

  private static void write(XMLStreamWriter xml, Suite suite) throws XMLStreamException {
    open(xml, 1, "testsuite", suite.name());
    tally(xml, suite.cases());
    for (Case each : suite.cases()) {
      open(xml, 2, "testcase", each.name());
      xml.writeAttribute("classname", legal(suite.name()));
      Optional<String> message = each.error().or(each::failure);
      if (message.isPresent()) {
        xml.writeStartElement(each.error().isPresent() ? "error" : "failure");
        xml.writeAttribute("message", legal(message.get()));
        xml.writeCharacters(legal(message.get()));
        xml.writeEndElement();
      }
      leaf(xml, "system-out", List.of(each.finding()));
      xml.writeEndElement();
    }
    leaf(xml, "system-err", Sql.map(suite.warnings(), warning -> "warning: " + warning.message()));
    close(xml, 1);
  }

  private static void open(XMLStreamWriter xml, int depth, String element, String name)
      throws XMLStreamException {
    xml.writeCharacters("\n" + "  ".repeat(depth));
    xml.writeStartElement(element);
    xml.writeAttribute("name", legal(name));
  }

  private static void close(XMLStreamWriter xml, int depth) throws XMLStreamException {
    xml.writeCharacters("\n" + "  ".repeat(depth));
    xml.writeEndElement();
  }

  private static void leaf(XMLStreamWriter xml, String element, List<String> lines)
      throws XMLStreamException {
    if (!lines.isEmpty()) {
      xml.writeStartElement(element);
      xml.writeCharacters(lines.stream().map(JunitReport::legal).collect(joining("\n")));
      xml.writeEndElement();
    }
  }

  private static void tally(XMLStreamWriter xml, List<Case> cases) throws XMLStreamException {
    xml.writeAttribute("tests", Integer.toString(cases.size()));
    xml.writeAttribute(
        "failures",
        Long.toString(cases.stream().filter(each -> each.failure().isPresent()).count()));
    xml.writeAttribute(
        "errors", Long.toString(cases.stream().filter(each -> each.error().isPresent()).count()));
  }

  /** XML has no way to write these, and the writer would let them through. */
  private static String legal(String text) {
    return TextTable.printable(text).replaceAll("[\\x{FFFE}\\x{FFFF}]", " ");
  }
}
