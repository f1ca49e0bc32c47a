package dev.sunstone.app.report;

import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.h4;
import static j2html.TagCreator.li;
import static j2html.TagCreator.p;
import static j2html.TagCreator.pre;
import static j2html.TagCreator.span;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.ul;

import dev.sunstone.analysis.Survey;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PlanNode;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.explain.ModelGraph;
import dev.sunstone.analysis.explain.Steps;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Tolerance;
import dev.sunstone.sql.Sql;
import j2html.tags.DomContent;
import j2html.tags.specialized.DivTag;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** One port on a page: how far it is off, in which rows, and at which step of its SQL. */
record PortSection(Survey survey, Occasion occasion, Prose prose, PortResult port) {
  DomContent render(boolean isOpen) {
    return details(
            summary(h3(port.name()), span(verdict()).withClass("score")),
            port.error() == null ? findings() : failure(),
            plan())
        .withId(HtmlPage.anchor("port", port.name()))
        .withClass(port.weight() == 0 && port.error() == null ? "card port unscored" : "card port")
        .condAttr(isOpen, "open", null);
  }

  private String verdict() {
    Measurement measured = port.measurement();
    if (measured == null) {
      return port.error() == null ? "" : "failed";
    }
    if (port.quality() == null) {
      return port.isInDoubt() ? DoubtText.CANNOT_TELL : "no rows";
    }
    if (port.hasNoKnownDamage()) {
      return Phrases.NO_KNOWN_DAMAGE;
    }
    String rows = ": " + Numbers.count((double) measured.rows(), "row") + ", with ";
    return "quality "
        + Tables.quality(port)
        + Phrases.damage(measured.counts()).map(rows::concat).orElse("");
  }

  private DomContent failure() {
    return p(Prose.PLAIN.of(
            occasion.showsData()
                ? Phrases.failure(port)
                : "The reason may quote data, and is in the command's messages."))
        .withClass("alarm");
  }

  private DomContent findings() {
    List<String> facts = new ArrayList<>(DoubtText.of(port, occasion.showsData()));
    facts.addAll(Phrases.columns(port));
    Map<Text, Tolerance> tolerances = occasion.port(port.name()).tolerances();
    tolerances.forEach((name, own) -> facts.add(name + " counts as right within " + shown(own)));
    if (survey.estimate().kind() != Assessment.Kind.AUDIT) {
      Phrases.unchecked(port).ifPresent(facts::add);
    }
    DivTag all = div(ul(each(facts, fact -> li(Prose.PLAIN.of(fact)))));
    Survey.Samples samples = survey.samples().get(port.name());
    if (samples != null) {
      samples
          .figures()
          .forEach(
              (column, list) -> all.with(FigurePicture.of(column, list, port, survey.estimate())));
      all.with(new SuspectTable(samples, port).render(prose));
    }
    return all;
  }

  private DomContent plan() {
    DivTag steps = div();
    DomContent sql = div(h4("Its SQL"), pre(occasion.port(port.name()).sql().value().strip()));
    DivTag all = div(div(sql, steps).withClass("beside"));
    if (port.plan() != null) {
      Set<String> onPage = Set.copyOf(Sql.map(survey.estimate().ports(), PortResult::name));
      PlanNode root = shown(port.plan(), onPage);
      steps.with(h4("Its steps, the last first"), new StepOutline(onPage).render(Steps.of(root)));
      DomContent picture = new PlanPicture(root).figure();
      all.with(details(summary("The elementary operators"), picture).withClass("operators"));
    }
    if (port.error() == null) {
      String method =
          occasion.showsData() ? Phrases.method(port, survey.estimate().kind()) : Phrases.key(port);
      all.with(HtmlPage.aside(StringUtils.capitalize(method) + "."));
    }
    return all;
  }

  /**
   * Cuts the plan at each port that has its own on the page. Without data it drops the notes of
   * uncounted nodes, since a failure may quote a cell.
   */
  private PlanNode shown(PlanNode node, Set<String> onPage) {
    return new PlanNode(
        node.id(),
        node.rel(),
        node.operator(),
        node.detail(),
        node.name(),
        node.counts(),
        node.counts() == null && !occasion.showsData() ? null : node.note(),
        node.arising(),
        node.sameAs(),
        ModelGraph.portAt(node).filter(onPage::contains).isPresent()
            ? List.of()
            : node.inputs().stream().map(input -> shown(input, onPage)).toList());
  }

  private static String shown(Tolerance tolerance) {
    return tolerance.relative() > 0
        ? Numbers.within(100 * tolerance.relative(), 0) + "%"
        : Numbers.within(tolerance.absolute(), 0);
  }
}
