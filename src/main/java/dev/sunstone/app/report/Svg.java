package dev.sunstone.app.report;

import j2html.tags.ContainerTag;

/** An element of a drawing. j2html's generic tag loses its type in a chain of calls. */
public final class Svg extends ContainerTag<Svg> {
  public Svg(String element) {
    super(element);
  }

  /** A drawing of this size, whose origin is {@code margin} inside its corner. */
  static Svg canvas(long width, long height, int margin) {
    return new Svg("svg")
        .sized(width, height)
        .attr("viewBox", "%s %1$s %s %s".formatted(-margin, width, height));
  }

  public static Svg path(String style, String steps) {
    return new Svg("path").withClass(style).attr("d", steps);
  }

  public static Svg label(long x, long y, String text) {
    return new Svg("text").at(x, y).withText(text);
  }

  static Svg line(String style, String x1, String x2, String y1, String y2) {
    return new Svg("line")
        .withClass(style)
        .attr("x1", x1)
        .attr("x2", x2)
        .attr("y1", y1)
        .attr("y2", y2);
  }

  public static Svg dot(Object x, Object y, int radius) {
    return new Svg("circle").attr("cx", x).attr("cy", y).attr("r", radius);
  }

  public Svg at(long x, long y) {
    return attr("x", x).attr("y", y);
  }

  public Svg sized(long width, long height) {
    return attr("width", width).attr("height", height);
  }

  Svg movedBy(long x, long y) {
    return attr("transform", "translate(%s %s)".formatted(x, y));
  }
}
