package dev.sunstone.app.report;

import static j2html.TagCreator.a;
import static j2html.TagCreator.dd;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.each;
import static j2html.TagCreator.footer;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.header;
import static j2html.TagCreator.main;
import static j2html.TagCreator.nav;
import static j2html.TagCreator.p;
import static j2html.TagCreator.section;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.tag;
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.sunstone.analysis.Survey;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Coverage;
import dev.sunstone.analysis.assess.Interval;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.problem.Warning;
import dev.sunstone.sql.Sql;
import j2html.tags.ContainerTag;
import j2html.tags.DomContent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * One page with all that a survey found: the answer, what to fix, where the damage goes, and then
 * each port.
 */
public final class HtmlReport {
  /** With more ports than this, only the worst few are unfolded. */
  private static final int FEW_PORTS = 6;

  private static final int WORST_PORTS = 2;

  private final Survey survey;
  private final Occasion occasion;
  private final Assessment result;
  private final Map<String, DomContent> sections = new LinkedHashMap<>();

  private HtmlReport(Survey survey, Occasion occasion) {
    this.survey = survey;
    this.occasion = occasion;
    this.result = survey.estimate();
  }

  public static String render(Survey survey, Occasion occasion) {
    return HtmlPage.render(
        Phrases.headline(survey.estimate()), new HtmlReport(survey, occasion).page());
  }

  private DomContent page() {
    if (result.kind() != Assessment.Kind.PLAN_ONLY) {
      if (!result.exposures().isEmpty()) {
        sections.put("Exposures", HtmlPage.grid(DbtReport.exposures(result)));
      }
      sections.put("Ports", ports());
    }
    if (!survey.gains().isEmpty()) {
      sections.put("What to fix first", new FixList(survey).render());
    }
    if (result.kind() != Assessment.Kind.AUDIT) {
      sections.put("What is unchecked", unchecked());
      sections.put(
          result.kind() == Assessment.Kind.ESTIMATE ? "Where the damage goes" : "Where the rows go",
          new ModelMap(result).render());
    }
    sections.put(
        "Each port",
        div(
            each(
                Ord.zip(result.worstFirst()),
                port ->
                    new PortSection(survey, occasion, port.e)
                        .render(result.ports().size() <= FEW_PORTS || port.i < WORST_PORTS))));
    if (!result.checks().isEmpty()) {
      sections.put("Checks", checks());
    }
    if (!result.reviews().isEmpty()) {
      Grid findings = Lessons.findings(result);
      sections.put(
          "Review",
          div(
              each(Lessons.samples(result), sentence -> p(sentence)),
              findings.rows().isEmpty() ? text("") : HtmlPage.grid(findings)));
    }
    List<String> headings = List.copyOf(sections.keySet());
    return main(
        top(),
        nav(each(headings, heading -> a(heading).withHref("#" + anchor(heading)))),
        each(
            headings,
            heading -> section(h2(heading), sections.get(heading)).withId(anchor(heading))),
        footer(HtmlPage.prose(Phrases.basis(result).orElse(""))).withClass("aside"));
  }

  private DomContent top() {
    List<String> lead = Lead.abovePorts(result);
    return header(
        h1(result.product()),
        p(StringUtils.capitalize(Phrases.verdict(result))).withClass("verdict"),
        gauge(result.hasNoKnownDamage() ? null : result.quality(), result.interval()),
        div(each(lead, sentence -> p(sentence))).withClass("lead"),
        each(alarms(), alarm -> p(alarm).withClass("alarm")),
        each(DoubtText.of(result, occasion.showsData()), doubt -> p(doubt).withClass("alarm")),
        each(warnings(), warning -> p(warning).withClass("warning")),
        dl(each(
                List.copyOf(occasion.facts().entrySet()),
                fact -> div(dt(fact.getKey()), dd(fact.getValue()))))
            .withClass("facts"));
  }

  private List<String> alarms() {
    List<String> failed =
        result.ports().stream().filter(port -> port.error() != null).map(PortResult::name).toList();
    return Streams.concat(
            Stream.of(Phrases.named(failed) + " failed. See under Each port.")
                .filter(any -> !failed.isEmpty()),
            Stream.concat(
                    occasion.gates().breaches(result).stream(),
                    result.ports().stream().flatMap(port -> port.breaches().stream()))
                .map(breach -> "Failed: " + breach))
        .toList();
  }

  /** A warning may quote a cell. */
  private List<String> warnings() {
    return occasion.showsData() || result.warnings().isEmpty()
        ? Sql.map(result.warnings(), warning -> "Warning: " + warning.message())
        : List.of(
            "Warnings: "
                + Sql.list(result.warnings().stream().map(Warning::code).distinct().toList())
                + ". Their texts may quote data, and are in the command's messages.");
  }

  private DomContent ports() {
    Map<Boolean, List<PortResult>> ports =
        result.worstFirst().stream()
            .collect(Collectors.partitioningBy(port -> port.weight() > 0 || port.error() != null));
    List<PortResult> unscored = requireNonNull(ports.get(false));
    return div(
        new HtmlTable(
                Grid.ofPorts(result, requireNonNull(ports.get(true)), result.ports().size() > 1))
            .linking("port")
            .render(),
        HtmlPage.aside(Phrases.COUNTS),
        unscored.isEmpty()
            ? text("")
            : details(
                summary(
                    Numbers.count((double) unscored.size(), "more port") + ", with a weight of 0"),
                new HtmlTable(Grid.ofPorts(result, unscored, false)).linking("port").render()),
        mainFigures());
  }

  /** Those of the worst port that has any. */
  private DomContent mainFigures() {
    return result.worstFirst().stream()
        .filter(port -> port.weight() > 0)
        .flatMap(
            port ->
                Stream.ofNullable(survey.samples().get(port.name()))
                    .flatMap(samples -> samples.figures().entrySet().stream())
                    .map(
                        column ->
                            new FigurePicture(
                                port.name() + "." + column.getKey(), column.getValue(), result)))
        .findFirst()
        .map(FigurePicture::render)
        .orElse(text(""));
  }

  private DomContent unchecked() {
    Map<String, List<String>> byTable =
        Coverage.of(result.ports()).unchecked().stream()
            .collect(
                Collectors.groupingBy(
                    column -> StringUtils.substringBeforeLast(column, "."),
                    TreeMap::new,
                    Collectors.mapping(
                        column -> StringUtils.substringAfterLast(column, "."),
                        Collectors.toList())));
    if (result.ports().stream().allMatch(port -> port.coverage() == null)) {
      return p("No port ran, so that is not known.");
    }
    return div(
        p(
            HtmlPage.prose(
                Phrases.coverage(result, false)
                    + (byTable.isEmpty()
                        ? ""
                        : " An error there would not show on this page. To see which matters most,"
                            + " run `sunstone whatif`."))),
        byTable.isEmpty()
            ? text("")
            : HtmlPage.grid(
                new Grid(
                    "ll",
                    List.of("table", "unchecked columns"),
                    byTable.entrySet().stream()
                        .map(table -> List.of(table.getKey(), Sql.list(table.getValue())))
                        .toList())));
  }

  private DomContent checks() {
    long failing = result.checks().stream().filter(check -> check.flagged() > 0).count();
    return div(
        each(DbtReport.tests(result), line -> p(line)),
        details(
            summary(
                Numbers.count((double) result.checks().size(), "check")
                    + ", of which "
                    + failing
                    + (failing == 1 ? " flags" : " flag")
                    + " something"),
            HtmlPage.grid(Grid.ofChecks(result.checks()))));
  }

  private static String anchor(String heading) {
    return heading.toLowerCase(Locale.ROOT).replace(' ', '-');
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
    if (interval != null && RangeText.shown(interval).isPresent()) {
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
