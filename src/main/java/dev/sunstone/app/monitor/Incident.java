package dev.sunstone.app.monitor;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.sql.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A fault as one product sees it. Products that see the same fault have incidents of one number.
 */
public final class Incident {
  final String product;
  final long number;
  final String cause;

  /** Whether the monitor opened it before anyone reported it. */
  final boolean isDetected;

  final Instant opened;

  /** When its first breach began, or the start that a user gave. */
  Instant began;

  @Nullable Instant closed;
  Details details = new Details(false, List.of(), Map.of(), List.of(), List.of(), List.of());

  /**
   * Kept in the history as JSON, so its fields are a stored format.
   *
   * @param held whether a user's report keeps it open
   * @param failing the levels that keep it open
   * @param breaches the last message of each level that has been part of it
   */
  record Details(
      boolean held,
      List<String> failing,
      Map<String, String> breaches,
      List<String> ports,
      List<Blamed> blame,
      List<Note> notes) {}

  /** A check, and the rise in the product's quality if it were fixed. */
  record Blamed(String check, long flagged, double gain) {}

  record Note(String at, String text) {}

  Incident(
      String product,
      long number,
      String cause,
      boolean isDetected,
      Instant began,
      Instant opened) {
    this.product = product;
    this.number = number;
    this.cause = cause;
    this.isDetected = isDetected;
    this.began = began;
    this.opened = opened;
  }

  public boolean isOpen() {
    return closed == null;
  }

  /** One that names no port may damage any. */
  boolean damagesAny(Collection<String> ports) {
    return ports.isEmpty()
        || details.ports.isEmpty()
        || !Collections.disjoint(ports, details.ports);
  }

  boolean overlaps(Instant from, Instant to) {
    return !began.isAfter(to) && (closed == null || closed.isAfter(from));
  }

  void add(Finding breach, List<Blamed> blamed) {
    Map<String, String> breaches = new LinkedHashMap<>(details.breaches);
    breaches.put(breach.level(), breach.message());
    details =
        new Details(
            details.held,
            union(details.failing, List.of(breach.level())),
            breaches,
            union(details.ports, breach.ports()),
            blamed.isEmpty() ? details.blame : blamed,
            details.notes);
  }

  void keepOpenBy(Predicate<String> level, boolean held) {
    details =
        new Details(
            held,
            details.failing.stream().filter(level).toList(),
            details.breaches,
            details.ports,
            details.blame,
            details.notes);
  }

  void note(Instant at, String text, List<String> ports) {
    details =
        new Details(
            details.held,
            details.failing,
            details.breaches,
            union(details.ports, ports),
            details.blame,
            Stream.concat(details.notes.stream(), Stream.of(new Note(at.toString(), text)))
                .toList());
  }

  boolean hasReasonToStayOpen() {
    return details.held || !details.failing.isEmpty();
  }

  ObjectNode json() {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("number", number)
            .put("product", product)
            .put("open", isOpen())
            .put("origin", isDetected ? "detected" : "reported")
            .put("cause", cause)
            .put("began", began.toString())
            .put("opened", opened.toString())
            .put("closed", Objects.toString(closed, null));
    return json.setAll(new ObjectMapper().<ObjectNode>valueToTree(details));
  }

  List<String> lines() {
    List<String> lines =
        new ArrayList<>(
            List.of(
                "Incident %d of %s, %s: %s, from %s%s"
                    .formatted(
                        number,
                        product,
                        isOpen() ? "open" : "closed",
                        cause,
                        began,
                        closed == null ? "" : " to " + closed)));
    details.breaches.forEach((level, message) -> lines.add("  " + level + ": " + message));
    if (!details.ports.isEmpty()) {
      lines.add("  damages " + Sql.list(details.ports));
    }
    if (!details.blame.isEmpty()) {
      lines.add(
          "  fix first: "
              + Sql.list(
                  details.blame,
                  top ->
                      String.format(
                          Locale.ROOT,
                          "%s (%+.1f points, %,d to fix)",
                          top.check,
                          100 * top.gain,
                          top.flagged)));
    }
    details.notes.forEach(note -> lines.add("  note of " + note.at + ": " + note.text));
    if (isOpen() && details.held) {
      lines.add(
          "  a user's report holds it open, until `sunstone incident` gets its number and --close");
    }
    return lines;
  }

  private static List<String> union(List<String> some, List<String> more) {
    return Sql.concat(some, more).stream().distinct().toList();
  }
}
