package dev.sunstone.app.report;

import static java.util.Objects.requireNonNull;

import com.google.common.xml.XmlEscapers;
import dev.sunstone.analysis.MeshEntry;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Gates;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.problem.Warning;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * JUnit's XML, which CI servers show: a suite for each product, with a case for it and for each
 * port.
 */
public final class JunitReport {
  private JunitReport() {}

  private record Case(String name, String finding, List<String> breaches, @Nullable String error) {}

  private record Suite(String name, List<Case> cases, List<Warning> warnings) {}

  public static String render(Assessment result, Gates gates) {
    return xml(List.of(suite(result, gates)));
  }

  public static String render(List<MeshEntry> entries, Gates gates) {
    return xml(entries.stream().map(entry -> suite(entry, gates)).toList());
  }

  private static Suite suite(MeshEntry entry, Gates gates) {
    if (entry.estimate() != null) {
      return suite(entry.estimate(), gates);
    }
    Case failed = new Case("product", "", List.of(), requireNonNull(entry.error()).getMessage());
    return new Suite(entry.file().toString(), List.of(failed), List.of());
  }

  private static Suite suite(Assessment result, Gates gates) {
    List<String> lead = new ArrayList<>(List.of(Phrases.headline(result) + "."));
    lead.addAll(Sql.concat(Lead.of(result), DoubtText.of(result)));
    String untested =
        gates.failUnder() != null && result.hasFailedPort() ? Phrases.verdict(result) : null;
    List<Case> cases = new ArrayList<>();
    cases.add(new Case("product", String.join(" ", lead), gates.breaches(result), untested));
    Grid<PortResult> table = Tables.ports(result);
    for (PortResult port : result.ports()) {
      List<String> facts = Sql.concat(Util.skip(table.labelled(port)), DoubtText.of(port, true));
      String error = port.error() == null ? null : port.error().getMessage();
      cases.add(new Case("port " + port.name(), String.join("; ", facts), port.breaches(), error));
    }
    return new Suite(result.product(), cases, result.warnings());
  }

  private static String xml(List<Suite> suites) {
    List<Case> all = suites.stream().flatMap(suite -> suite.cases.stream()).toList();
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>%s\n</testsuites>\n"
        .formatted(tally("sunstone", all), String.join("", Sql.map(suites, JunitReport::xml)));
  }

  private static String xml(Suite suite) {
    String cases = String.join("", Sql.map(suite.cases, each -> xml(suite, each)));
    String warnings =
        String.join("\n", Sql.map(suite.warnings, each -> "warning: " + escaped(each.message())));
    String log = warnings.isEmpty() ? "" : "<system-err>" + warnings + "</system-err>";
    return "\n  <testsuite %s>%s%s\n  </testsuite>"
        .formatted(tally(suite.name, suite.cases), cases, log);
  }

  private static String xml(Suite suite, Case each) {
    String kind = each.error == null ? "failure" : "error";
    String message = Objects.toString(each.error, String.join(" ", each.breaches));
    String fault = "<%s message=%s>%s</%1$s>".formatted(kind, quoted(message), escaped(message));
    return "\n    <testcase name=%s classname=%s>%s<system-out>%s</system-out></testcase>"
        .formatted(
            quoted(each.name),
            quoted(suite.name),
            each.error == null && each.breaches.isEmpty() ? "" : fault,
            escaped(each.finding));
  }

  private static String tally(String name, List<Case> cases) {
    long failures = cases.stream().filter(each -> !each.breaches.isEmpty()).count();
    long errors = cases.stream().filter(each -> each.error != null).count();
    return "name=%s tests=\"%s\" failures=\"%s\" errors=\"%s\""
        .formatted(quoted(name), cases.size(), failures, errors);
  }

  private static String quoted(String text) {
    return '"' + escaped(text).replace("\"", "&quot;") + '"';
  }

  /** XML has no way to write control characters, U+FFFE or U+FFFF. */
  private static String escaped(String text) {
    return XmlEscapers.xmlContentEscaper()
        .escape(text.replaceAll("[\\p{Cc}\\x{FFFE}\\x{FFFF}]", " "));
  }
}
