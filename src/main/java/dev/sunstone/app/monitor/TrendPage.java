package dev.sunstone.app.monitor;

import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.li;
import static j2html.TagCreator.main;
import static j2html.TagCreator.p;
import static j2html.TagCreator.tag;
import static j2html.TagCreator.ul;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.sunstone.app.report.HtmlPage;
import dev.sunstone.sql.Sql;
import j2html.tags.ContainerTag;
import j2html.tags.DomContent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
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
    this.floor =
        Math.min(
            0.96,
            Math.floor(25 * points.stream().mapToDouble(Trend.Point::low).min().orElse(0)) / 25);
  }

  public static String render(Trend trend) {
    return HtmlPage.render(
        trend.subject,
        main(
            h1(trend.subject),
            each(trend.summary(), line -> p(line)),
            div(new TrendPage(trend).chart()).withClass("scrolls"),
            p("The line is the estimated quality, the band its range, and each numbered"
                    + " stripe an incident.")
                .withClass("aside"),
            trend.biases().rows().isEmpty() ? div() : HtmlPage.grid(trend.biases()),
            HtmlPage.grid(trend.latest()),
            each(
                trend.incidents,
                incident ->
                    div(
                        h2("Incident " + incident.number),
                        p(incident.lines().get(0)),
                        ul(each(Util.skip(incident.lines()), line -> li(line.strip())))))));
  }

  private DomContent chart() {
    ContainerTag<?> svg = tag("svg");
    svg.withClass("chart")
        .attr("viewBox", "0 0 800 276")
        .attr("role", "img")
        .attr("aria-label", String.join(" ", trend.summary()));
    for (Incident incident : trend.incidents) {
      long start = x(Comparators.max(trend.from, incident.began));
      svg.with(
          tag("rect")
              .attr("x", start)
              .attr("y", TOP)
              .attr("width", Math.max(2, x(trend.end(incident)) - start))
              .attr("height", BOTTOM - TOP),
          label(start, TOP - 6, "start", "#" + incident.number));
    }
    for (int i = 0; i <= 4; i++) {
      double share = floor + (1 - floor) * i / 4;
      svg.with(
          tag("path").withClass("rule").attr("d", "M%s %sH%s".formatted(LEFT, y(share), RIGHT)),
          label(LEFT - 6, y(share) + 4, "end", Math.round(100 * share) + "%"));
    }
    String band =
        Sql.list(points, point -> x(point.run().at()) + " " + y(point.high()))
            + ", "
            + Sql.list(Lists.reverse(points), point -> x(point.run().at()) + " " + y(point.low()));
    svg.with(
        label(LEFT, BOTTOM + 20, "start", trend.from.toString()),
        label(RIGHT, BOTTOM + 20, "end", trend.to.toString()));
    if (!points.isEmpty()) {
      Trend.Point last = Util.last(points);
      svg.with(
          tag("polygon").attr("points", band),
          tag("polyline")
              .attr(
                  "points",
                  Sql.list(
                      points,
                      point -> x(point.run().at()) + " " + y(requireNonNull(point.quality())))),
          tag("circle")
              .attr("cx", x(last.run().at()))
              .attr("cy", y(requireNonNull(last.quality())))
              .attr("r", 3));
    }
    return svg;
  }

  private static DomContent label(long x, long y, String anchor, String text) {
    return tag("text").attr("x", x).attr("y", y).attr("text-anchor", anchor).withText(text);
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
