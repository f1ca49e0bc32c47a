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
import static j2html.TagCreator.text;
import static j2html.TagCreator.ul;

import com.google.common.collect.Streams;
import dev.sunstone.analysis.Survey;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PlanNode;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.explain.ModelGraph;
import dev.sunstone.analysis.explain.Steps;
import dev.sunstone.product.Tolerance;
import dev.sunstone.sql.Sql;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** One port on a page: how far it is off, in which rows, and at which step of its SQL. */
record PortSection(Survey survey, Occasion occasion, PortResult port) {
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
    return "quality "
        + Grid.quality(port)
        + Phrases.damage(measured.counts())
            .map(
                damage ->
                    ": " + Numbers.count((double) measured.rows(), "row") + ", with " + damage)
            .orElse("");
  }

  private DomContent failure() {
    return p(occasion.showsData()
            ? Phrases.failure(port)
            : "The reason may quote data, and is in the command's messages.")
        .withClass("alarm");
  }

  private DomContent findings() {
    List<String> facts =
        Streams.concat(
                DoubtText.of(port, occasion.showsData()).stream(),
                Phrases.columns(port).stream(),
                occasion.port(port.name()).tolerances().entrySet().stream()
                    .map(
                        each ->
                            each.getKey() + " counts as right within " + shown(each.getValue())),
                Phrases.unchecked(port)
                    .filter(any -> survey.estimate().kind() != Assessment.Kind.AUDIT)
                    .stream())
            .toList();
    Survey.Samples samples = survey.samples().get(port.name());
    return div(
        ul(each(facts, fact -> li(fact))),
        samples == null
            ? text("")
            : each(
                List.copyOf(samples.figures().entrySet()),
                column ->
                    new FigurePicture(column.getKey(), column.getValue(), survey.estimate())
                        .render()),
        samples == null || samples.suspects().rows().isEmpty()
            ? text("")
            : new SuspectTable(samples.suspects()).render());
  }

  private DomContent plan() {
    DomContent sql = div(h4("Its SQL"), pre(occasion.port(port.name()).sql().value().strip()));
    Set<String> onPage = Set.copyOf(Sql.map(survey.estimate().ports(), PortResult::name));
    // A port that it reads has a plan of its own on the page.
    Optional<PlanNode> plan = Optional.ofNullable(port.plan()).map(root -> shown(root, onPage));
    return div(
        div(
                sql,
                plan.map(
                        root ->
                            div(
                                h4("Its steps, the last first"),
                                new StepOutline(onPage).render(Steps.of(root))))
                    .orElse(div()))
            .withClass("beside"),
        plan.<DomContent>map(
                root ->
                    details(summary("The elementary operators"), new PlanPicture(root).figure())
                        .withClass("operators"))
            .orElse(text("")),
        port.error() != null
            ? text("")
            : HtmlPage.aside(
                StringUtils.capitalize(
                        occasion.showsData()
                            ? Phrases.method(port, survey.estimate().kind())
                            : Phrases.key(port))
                    + "."));
  }

  /** The reason that a node has no counts may be a failure that quotes a cell. */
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
