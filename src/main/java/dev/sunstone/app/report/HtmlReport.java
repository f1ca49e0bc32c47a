package dev.sunstone.app.report;

import static j2html.TagCreator.a;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.footer;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.header;
import static j2html.TagCreator.li;
import static j2html.TagCreator.main;
import static j2html.TagCreator.p;
import static j2html.TagCreator.section;
import static j2html.TagCreator.tag;
import static j2html.TagCreator.text;
import static j2html.TagCreator.ul;

import dev.sunstone.analysis.Survey;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Gates;
import dev.sunstone.analysis.assess.Interval;
import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.syntax.Sql;
import j2html.tags.ContainerTag;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.linq4j.Ord;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One page with all that a survey found. */
public final class HtmlReport {
  private final Survey survey;
  private final Assessment result;

  private HtmlReport(Survey survey) {
    this.survey = survey;
    this.result = survey.estimate();
  }

  public static String render(Survey survey, Gates gates) {
    return HtmlPage.render(Phrases.headline(survey.estimate()), new HtmlReport(survey).page(gates));
  }

  private DomContent page(Gates gates) {
    boolean hasNumbers = result.kind() != Assessment.Kind.PLAN_ONLY;
    List<DomContent> parts = new ArrayList<>();
    parts.add(
        header(
            h1(result.product()),
            p(StringUtils.capitalize(Phrases.verdict(result))).withClass("verdict"),
            gauge(result.hasNoKnownDamage() ? null : result.quality(), result.interval()),
            each(Lead.abovePorts(result), sentence -> p(sentence))));
    Phrases.alarms(result, gates)
        .forEach(alarm -> parts.add(p("Failed: " + alarm).withClass("alarm")));
    result
        .warnings()
        .forEach(warning -> parts.add(p("Warning: " + warning.message()).withClass("warning")));
    if (hasNumbers) {
      parts.add(
          section(
              h2("Ports"),
              HtmlPage.grid(Grid.ofPorts(result), (row, name) -> a(name).withHref("#port-" + row)),
              p(Phrases.COUNTS).withClass("aside")));
    }
    if (!survey.gains().isEmpty()) {
      Grid gains = Grid.ofGains(survey.gains(), survey.ranking().isOfAllPorts());
      Grid falls = Grid.ofFalls(result, survey.gains());
      parts.add(
          section(
              h2("What to fix first"),
              gains.rows().isEmpty()
                  ? p(Phrases.NOTHING_FLAGGED)
                  : div(
                      HtmlPage.grid(gains),
                      p(Phrases.GAINS).withClass("aside"),
                      falls.rows().isEmpty() ? text("") : HtmlPage.grid(falls))));
    }
    Ord.forEach(result.worstFirst(), (port, i) -> parts.add(port(port, i)));
    if (!result.checks().isEmpty()) {
      parts.add(section(h2("Checks"), HtmlPage.grid(Grid.ofChecks(result.checks()))));
    }
    if (!result.reviews().isEmpty()) {
      Grid findings = Lessons.findings(result);
      parts.add(
          section(
              h2("Review"),
              each(Lessons.samples(result), sentence -> p(sentence)),
              findings.rows().isEmpty() ? text("") : HtmlPage.grid(findings)));
    }
    parts.add(footer(Phrases.basis(result).orElse("")).withClass("aside"));
    return main().with(parts);
  }

  private DomContent port(PortResult port, int number) {
    ContainerTag<?> section = section(h2("Port " + port.name())).withId("port-" + number);
    if (port.error() != null) {
      section.with(p(Phrases.failure(port)).withClass("alarm"));
      return section;
    }
    Measurement measured = port.measurement();
    if (port.hasNoKnownDamage()) {
      section.with(p(StringUtils.capitalize(Phrases.NO_KNOWN_DAMAGE)));
    } else if (measured != null && port.quality() != null) {
      Interval interval = measured.interval();
      section.with(
          p(
              "Quality "
                  + Numbers.percent(port.quality())
                  + (interval == null ? "" : " (95% interval " + Phrases.range(interval) + ")")),
          gauge(port.quality(), interval));
    }
    section.with(
        ul(
            each(
                Sql.concat(
                    Phrases.columns(port),
                    Phrases.unchecked(port)
                        .filter(any -> result.kind() != Assessment.Kind.AUDIT)
                        .stream()
                        .toList()),
                column -> li(column))),
        p(StringUtils.capitalize(Phrases.method(port, result.kind()))).withClass("aside"));
    if (port.plan() != null) {
      section.with(new PlanPicture(port.plan()).figure());
    }
    RowList rows = survey.samples().get(port.name());
    if (rows != null && !rows.rows().isEmpty()) {
      section.with(
          h3(
              rows.isCut()
                  ? "The " + rows.rows().size() + " likeliest suspect rows"
                  : "Suspect rows"),
          HtmlPage.grid(RowsReport.grid(RowsReport.inPlainWords(rows))));
    }
    return section;
  }

  /** A bar from 0 to 100%, with the interval as a bracket. */
  private static DomContent gauge(@Nullable Double quality, @Nullable Interval interval) {
    if (quality == null) {
      return text("");
    }
    ContainerTag<?> svg = tag("svg");
    svg.withClass("gauge")
        .attr("viewBox", "0 0 1000 20")
        .attr("preserveAspectRatio", "none")
        .attr("aria-hidden", "true");
    svg.with(
        tag("path").withClass("whole").attr("d", "M0 10H1000"),
        tag("path").withClass("share").attr("d", "M0 10H" + Math.round(1000 * quality)));
    if (interval != null) {
      svg.with(
          tag("path")
              .withClass("range")
              .attr(
                  "d",
                  "M%s 1V19V10H%sV1V19"
                      .formatted(
                          Math.round(1000 * interval.low()), Math.round(1000 * interval.high()))));
    }
    return svg;
  }
}
