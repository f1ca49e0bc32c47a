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
import static j2html.TagCreator.iff;
import static j2html.TagCreator.main;
import static j2html.TagCreator.nav;
import static j2html.TagCreator.p;
import static j2html.TagCreator.section;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.sunstone.analysis.Survey;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Coverage;
import dev.sunstone.analysis.assess.Interval;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.problem.Warning;
import dev.sunstone.sql.Sql;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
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
  private final Prose prose;

  private HtmlReport(Survey survey, Occasion occasion) {
    this.survey = survey;
    this.occasion = occasion;
    this.result = survey.estimate();
    this.prose =
        new Prose(
            Sql.map(result.ports(), PortResult::name),
            Sql.map(Tables.gains(survey.ranking()).items(), gain -> gain.check().name()));
  }

  public static String render(Survey survey, Occasion occasion) {
    return HtmlPage.render(
        Phrases.headline(survey.estimate()), new HtmlReport(survey, occasion).page());
  }

  private DomContent page() {
    Map<String, DomContent> sections = new LinkedHashMap<>();
    if (result.kind() != Assessment.Kind.PLAN_ONLY) {
      if (!result.exposures().isEmpty()) {
        sections.put("Exposures", DbtReport.exposures(result).linking(prose).html());
      }
      sections.put("Ports", ports());
    }
    if (!survey.gains().isEmpty()) {
      sections.put("What to fix first", new FixList(survey, prose).render());
    }
    if (result.kind() != Assessment.Kind.AUDIT) {
      sections.put("What is unchecked", unchecked());
      sections.put(
          result.kind() == Assessment.Kind.ESTIMATE ? "Where the damage goes" : "Where the rows go",
          new ModelMap(result).render());
    }
    sections.put("Each port", div(each(Ord.zip(result.worstFirst()), this::port)));
    if (!result.checks().isEmpty()) {
      sections.put("Checks", checks());
    }
    if (!result.reviews().isEmpty()) {
      DomContent samples = prose.paragraphs(Lessons.samples(result));
      sections.put("Review", div(samples, Lessons.findings(result).linking(prose).html()));
    }
    return main(
        top(),
        nav(each(sections.keySet(), heading -> a(heading).withHref("#" + anchor(heading)))),
        each(sections, (heading, body) -> section(h2(heading), body).withId(anchor(heading))),
        footer(Prose.PLAIN.of(Phrases.basis(result).orElse(""))).withClass("aside"));
  }

  private DomContent port(Ord<PortResult> ranked) {
    boolean isOpen = result.ports().size() <= FEW_PORTS || ranked.i < WORST_PORTS;
    return new PortSection(survey, occasion, prose, ranked.e).render(isOpen);
  }

  private DomContent top() {
    List<String> lead = Lead.abovePorts(result);
    return header(
        h1(result.product()),
        p(StringUtils.capitalize(Phrases.verdict(result))).withClass("verdict"),
        Prose.PLAIN.paragraphs("aside terms", Phrases.terms(result)),
        gauge(result.hasNoKnownDamage() ? null : result.quality(), result.interval()),
        div(prose.paragraphs(lead)).withClass("lead"),
        prose.paragraphs("alarm", alarms()),
        prose.paragraphs("warning", warnings()),
        dl(each(occasion.facts(), (name, fact) -> div(dt(name), dd(fact)))).withClass("facts"));
  }

  private List<String> alarms() {
    List<String> failed =
        result.ports().stream().filter(port -> port.error() != null).map(PortResult::name).toList();
    List<String> alarms = new ArrayList<>(occasion.gates().breaches(result));
    result.ports().forEach(port -> alarms.addAll(port.breaches()));
    alarms.replaceAll(breach -> "Failed: " + breach);
    if (!failed.isEmpty()) {
      alarms.add(0, Phrases.named(failed) + " failed. See under Each port.");
    }
    return Sql.concat(alarms, DoubtText.of(result, occasion.showsData()));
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
    String more = Numbers.count((double) unscored.size(), "more port") + ", with a weight of 0";
    return div(
        Tables.ports(result, requireNonNull(ports.get(true)), result.ports().size() > 1).html(),
        HtmlPage.aside(
            String.join(" ", Phrases.legend(result))
                + (result.ports().size() > 1
                    ? " Weight is a port's share in the overall quality."
                    : "")),
        iff(
            !unscored.isEmpty(),
            details(summary(more), Tables.ports(result, unscored, false).html())),
        mainFigures());
  }

  /** The first column of figures of the worst port that has any. */
  private DomContent mainFigures() {
    for (PortResult port : result.worstFirst()) {
      Survey.Samples samples = survey.samples().get(port.name());
      if (port.weight() > 0 && samples != null && !samples.figures().isEmpty()) {
        Map.Entry<String, RowList> first = samples.figures().entrySet().iterator().next();
        return FigurePicture.of(port.name() + "." + first.getKey(), first.getValue(), port, result);
      }
    }
    return text("");
  }

  private DomContent unchecked() {
    if (result.ports().stream().allMatch(port -> port.coverage() == null)) {
      return p("No port ran, so that is not known.");
    }
    ListMultimap<String, String> byTable = MultimapBuilder.treeKeys().arrayListValues().build();
    for (String name : Coverage.of(result.ports()).unchecked()) {
      byTable.put(
          StringUtils.substringBeforeLast(name, "."), StringUtils.substringAfterLast(name, "."));
    }
    String advice =
        " An error there would not show on this page. To see which matters most, run `sunstone"
            + " whatif`.";
    return div(
        p(Prose.PLAIN.of(Phrases.coverage(result, false) + (byTable.isEmpty() ? "" : advice))),
        Grid.ifAny(List.copyOf(byTable.keySet()))
            .left("table", table -> table)
            .left("unchecked columns", table -> Sql.list(byTable.get(table)))
            .html());
  }

  private DomContent checks() {
    long failing = result.checks().stream().filter(check -> check.flagged() > 0).count();
    String all = Numbers.count((double) result.checks().size(), "check");
    String tally =
        all + ", of which " + failing + (failing == 1 ? " flags" : " flag") + " something";
    return div(
        prose.paragraphs(Sql.concat(GroundsReport.cells(result), DbtReport.tests(result))),
        details(summary(tally), Tables.checks(result.checks()).linking(prose).html()));
  }

  private static String anchor(String heading) {
    return heading.toLowerCase(Locale.ROOT).replace(' ', '-');
  }

  /** A bar from 0 to 100%, with the interval as a bracket. */
  private static DomContent gauge(@Nullable Double quality, @Nullable Interval interval) {
    if (quality == null) {
      return text("");
    }
    Svg svg = new Svg("svg").withClass("gauge").attr("viewBox", "0 0 1000 20");
    svg.attr("preserveAspectRatio", "none").attr("aria-hidden", "true");
    svg.with(
        Svg.path("whole", "M0 10H1000"), Svg.path("share", "M0 10H" + Math.round(1000 * quality)));
    if (interval != null && RangeText.shown(interval).isPresent()) {
      long low = Math.round(1000 * interval.low());
      long high = Math.round(1000 * interval.high());
      svg.with(Svg.path("range", "M%s 1V19V10H%sV1V19".formatted(low, high)));
    }
    return svg;
  }
}
