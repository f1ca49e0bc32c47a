package dev.sunstone.app.monitor;

import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.li;
import static j2html.TagCreator.main;
import static j2html.TagCreator.p;
import static j2html.TagCreator.ul;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.sunstone.app.report.HtmlPage;
import dev.sunstone.app.report.Svg;
import dev.sunstone.sql.Sql;
import j2html.tags.DomContent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.apache.calcite.util.Util;

/**
 * A trend as a page with a chart: the quality as a line, its interval as a band, and incidents as
 * stripes.
 */
public final class TrendPage {
  private static final int LEFT = 56;
  private static final int RIGHT = 790;
  private static final int TOP = 24;
  private static final int BOTTOM = 250;

  private final Trend trend;
  private final List<Trend.Point> points;
  private final double floor;

  private TrendPage(Trend trend) {
    this.trend = trend;
    this.points = trend.points.stream().filter(point -> point.quality() != null).toList();
    double lowest = points.stream().mapToDouble(Trend.Point::low).min().orElse(0);
    this.floor = Math.min(0.96, Math.floor(25 * lowest) / 25);
  }

  public static String render(Trend trend) {
    return HtmlPage.render(
        trend.subject,
        main(
            h1(trend.subject),
            each(trend.summary(), line -> p(line)),
            div(new TrendPage(trend).chart()).withClass("scrolls"),
            HtmlPage.aside(
                "The line is the estimated quality, the band its range, and each numbered"
                    + " stripe an incident."),
            trend.biases().html(),
            trend.latest().html(),
            each(trend.incidents, TrendPage::section)));
  }

  private static DomContent section(Incident incident) {
    List<String> lines = incident.lines();
    DomContent rest = each(Util.skip(lines), line -> li(line.strip()));
    return div(h2("Incident " + incident.number), p(lines.get(0)), ul(rest));
  }

  private DomContent chart() {
    Svg svg = new Svg("svg").withClass("chart").attr("viewBox", "0 0 800 276");
    svg.attr("role", "img").attr("aria-label", String.join(" ", trend.summary()));
    for (Incident incident : trend.incidents) {
      long start = x(Comparators.max(trend.from, incident.began));
      long width = Math.max(2, x(trend.end(incident)) - start);
      svg.with(new Svg("rect").at(start, TOP).sized(width, BOTTOM - TOP));
      svg.with(label(start, TOP - 6, "start", "#" + incident.number));
    }
    for (int i = 0; i <= 4; i++) {
      double share = floor + (1 - floor) * i / 4;
      svg.with(Svg.path("rule", "M%s %sH%s".formatted(LEFT, y(share), RIGHT)));
      svg.with(label(LEFT - 6, y(share) + 4, "end", Math.round(100 * share) + "%"));
    }
    svg.with(label(LEFT, BOTTOM + 20, "start", trend.from.toString()));
    svg.with(label(RIGHT, BOTTOM + 20, "end", trend.to.toString()));
    if (!points.isEmpty()) {
      String band =
          line(points, Trend.Point::high) + ", " + line(Lists.reverse(points), Trend.Point::low);
      Trend.Point last = Util.last(points);
      svg.with(
          new Svg("polygon").attr("points", band),
          new Svg("polyline")
              .attr("points", line(points, point -> requireNonNull(point.quality()))),
          Svg.dot(x(last.run().at()), y(requireNonNull(last.quality())), 3));
    }
    return svg;
  }

  private String line(List<Trend.Point> through, ToDoubleFunction<Trend.Point> share) {
    return Sql.list(through, point -> x(point.run().at()) + " " + y(share.applyAsDouble(point)));
  }

  private static DomContent label(long x, long y, String anchor, String text) {
    return Svg.label(x, y, text).attr("text-anchor", anchor);
  }

  private long x(Instant at) {
    return LEFT
        + (RIGHT - LEFT)
            * Duration.between(trend.from, at).toMillis()
            / Math.max(1, Duration.between(trend.from, trend.to).toMillis());
  }

  private long y(double share) {
    return Math.round(BOTTOM - (BOTTOM - TOP) * (share - floor) / (1 - floor));
  }
}
