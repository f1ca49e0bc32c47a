package dev.sunstone.app.monitor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.app.report.JsonReport;
import dev.sunstone.sql.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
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
  Details details = new Details();

  /**
   * Kept in the history as JSON, so its fields are a stored format. The sets' class keeps their
   * order when they are read.
   */
  static final class Details {
    /** Whether a user's report keeps it open. */
    public boolean held;

    /** The levels that keep it open. */
    public LinkedHashSet<String> failing = new LinkedHashSet<>();

    /** The last message of each level that has been part of it. */
    public Map<String, String> breaches = new LinkedHashMap<>();

    public LinkedHashSet<String> ports = new LinkedHashSet<>();
    public List<Blamed> blame = List.of();
    public List<Note> notes = new ArrayList<>();
  }

  /** A check, and the rise in the product's quality if it were fixed. */
  record Blamed(String check, long flagged, double gain) {}

  record Note(String at, String text) {}

  Incident(String product, long number, String cause, boolean isDetected, Instant opened) {
    this.product = product;
    this.number = number;
    this.cause = cause;
    this.isDetected = isDetected;
    this.began = opened;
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
    details.failing.add(breach.level());
    details.breaches.put(breach.level(), breach.message());
    details.ports.addAll(breach.ports());
    if (!blamed.isEmpty()) {
      details.blame = blamed;
    }
  }

  void note(Instant at, String text, List<String> ports) {
    details.ports.addAll(ports);
    details.notes.add(new Note(at.toString(), text));
  }

  boolean hasReasonToStayOpen() {
    return details.held || !details.failing.isEmpty();
  }

  static ArrayNode json(List<Incident> incidents) {
    return History.JSON.createArrayNode().addAll(incidents.stream().map(Incident::json).toList());
  }

  static List<String> lines(List<Incident> incidents) {
    return incidents.stream().flatMap(incident -> incident.lines().stream()).toList();
  }

  ObjectNode json() {
    ObjectNode json =
        JsonReport.object()
            .put("number", number)
            .put("product", product)
            .put("open", isOpen())
            .put("origin", isDetected ? "detected" : "reported")
            .put("cause", cause)
            .put("began", began.toString())
            .put("opened", opened.toString())
            .put("closed", Objects.toString(closed, null));
    return json.setAll(History.JSON.<ObjectNode>valueToTree(details));
  }

  List<String> lines() {
    String state = isOpen() ? "open" : "closed";
    String time = began + (closed == null ? "" : " to " + closed);
    List<String> lines = new ArrayList<>();
    lines.add("Incident %d of %s, %s: %s, from %s".formatted(number, product, state, cause, time));
    details.breaches.forEach((level, message) -> lines.add("  " + level + ": " + message));
    if (!details.ports.isEmpty()) {
      lines.add("  damages " + String.join(", ", details.ports));
    }
    if (!details.blame.isEmpty()) {
      lines.add("  fix first: " + Sql.list(details.blame, Incident::shown));
    }
    details.notes.forEach(note -> lines.add("  note of " + note.at + ": " + note.text));
    if (isOpen() && details.held) {
      lines.add(
          "  a user's report holds it open, until `sunstone incident` gets its number and --close");
    }
    return lines;
  }

  private static String shown(Blamed top) {
    return String.format(
        Locale.ROOT, "%s (%+.1f points, %,d to fix)", top.check, 100 * top.gain, top.flagged);
  }
}
