package dev.sunstone.app.draft;

import static java.util.stream.Collectors.joining;

import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.app.report.TextReport;
import dev.sunstone.connector.Dialect;
import dev.sunstone.product.YamlText;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A product file in the making, with what could not be put into it. */
public final class Draft {
  final Map<String, DraftInput> inputs = new LinkedHashMap<>();
  final Map<String, Port> ports = new LinkedHashMap<>();

  private final String name;
  private final String source;
  private @Nullable String manifest;
  private final List<String> notes = new ArrayList<>();
  private final Set<String> leftOut = new LinkedHashSet<>();
  private final Map<Integer, DraftCheck> checksByLine = new HashMap<>();

  /** An entry of {@code outputs}. */
  record Port(String sql, List<DraftCheck> checks) {
    Port(String sql) {
      this(sql, new ArrayList<>());
    }
  }

  Draft(String name, String source) {
    this.name = name;
    this.source = source;
  }

  /** An empty draft over a source, or over one that the user has yet to name. */
  static Draft over(Optional<Origin> origin, String name) {
    if (origin.isPresent()) {
      return origin.get().draft(name);
    }
    Draft draft = new Draft(name, "${SUNSTONE_SOURCE}");
    draft.note(
        "No source was given, so nothing here has been tried. Set `source`, or export"
            + " SUNSTONE_SOURCE.");
    return draft;
  }

  DraftInput input(String table) {
    return inputs.computeIfAbsent(table, absent -> new DraftInput());
  }

  /** Has the file name a manifest of dbt, and hold nothing else. */
  void follow(String path) {
    manifest = path;
  }

  /** Something that the user has to know or do. */
  void note(String sentence) {
    notes.add(sentence);
  }

  void leaveOut(String what, String reason) {
    leftOut.add(what + ": " + reason);
  }

  /** Takes back a check that turned out not to work. */
  void leaveOut(DraftCheck check, String reason) {
    inputs.values().forEach(input -> input.checks.remove(check));
    ports.values().forEach(port -> port.checks().remove(check));
    leaveOut(check.origin(), reason);
  }

  /** Makes a port of a whole table, as a place to start. */
  void show(List<String> table) {
    String port = ports.containsKey(Util.last(table)) ? String.join("_", table) : Util.last(table);
    ports.put(port, new Port(allOf(table)));
  }

  static String allOf(List<String> table) {
    return Dialect.standard()
        .print(new Relation.Table(String.join(".", Sql.map(table, Sql::name))));
  }

  /** The check on a line of the latest {@link #text}. */
  Optional<DraftCheck> checkAt(int line) {
    return Optional.ofNullable(checksByLine.get(line));
  }

  List<DraftCheck> checks() {
    return Stream.concat(
            inputs.values().stream().flatMap(input -> input.checks.stream()),
            ports.values().stream().flatMap(port -> port.checks().stream()))
        .toList();
  }

  public String text() {
    List<String> lines = new ArrayList<>(Sql.map(notes, YamlText::comment));
    lines.addAll(
        List.of(
            "version: 1", "name: " + YamlText.scalar(name), "source: " + YamlText.scalar(source)));
    if (manifest != null) {
      return String.join("\n", Sql.concat(lines, "dbt: " + YamlText.scalar(manifest))) + "\n";
    }
    lines.addAll(
        List.of(
            "",
            "# A check flags the cells that are wrong. A table that is not listed counts as clean.",
            "inputs:"));
    checksByLine.clear();
    inputs.forEach((table, input) -> write(table, input, lines));
    lines.addAll(
        List.of(
            "",
            "# A port is a query that people read. It can have a key, a weight, a tolerance and a"
                + " failUnder.",
            "outputs:"));
    ports.forEach(
        (port, declared) -> {
          lines.add("  " + YamlText.scalar(port) + ":");
          if (!declared.checks().isEmpty()) {
            lines.add("    checks:");
            write(declared.checks(), lines);
          }
          lines.add("    sql: " + YamlText.block(declared.sql(), "      "));
        });
    if (!leftOut.isEmpty()) {
      lines.addAll(List.of("", "# Left out:"));
      leftOut.forEach(line -> lines.add(YamlText.comment("- " + line)));
    }
    return String.join("\n", lines) + "\n";
  }

  public String summary(Path file) {
    if (manifest != null) {
      return TextReport.of(
          Sql.concat(
              Sql.concat(
                  List.of("Wrote " + file + ", which reads " + manifest + " on each run."), notes),
              "Next: sunstone assess " + file));
    }
    long declared = inputs.values().stream().filter(DraftInput::isDeclared).count();
    List<String> lines = new ArrayList<>();
    lines.add(
        "Wrote %s: %s, %s and %s."
            .formatted(
                file,
                Numbers.count((double) declared, "input"),
                Numbers.count(checks().size(), "check"),
                Numbers.count(ports.size(), "port")));
    lines.addAll(notes);
    int doubtful = inputs.values().stream().mapToInt(input -> input.doubtful.size()).sum();
    if (doubtful > 0) {
      lines.add(
          "It also has %s in comments, with the evidence."
              .formatted(Numbers.count(doubtful, "doubtful check")));
    }
    if (!leftOut.isEmpty()) {
      lines.add("Left out:");
      leftOut.forEach(line -> lines.add("- " + line));
    }
    if (!ports.isEmpty()) {
      lines.add("Next: sunstone assess " + file);
    }
    return lines.stream()
        .map(line -> line.replaceAll("\\p{Cc}", " "))
        .collect(joining("\n", "", "\n"));
  }

  private void write(String table, DraftInput input, List<String> lines) {
    if (!input.isDeclared() && input.doubtful.isEmpty()) {
      return;
    }
    lines.add("  " + YamlText.scalar(table) + ":");
    if (!input.key.isEmpty()) {
      lines.add("    key: " + DraftCheck.yaml(input.key));
    }
    if (!input.types.isEmpty()) {
      lines.add("    types: " + DraftCheck.yaml(input.types));
    }
    if (!input.checks.isEmpty() || !input.doubtful.isEmpty()) {
      lines.add("    checks:");
    }
    write(input.checks, lines);
    for (DraftCheck check : input.doubtful) {
      lines.add(
          "      " + YamlText.comment("- " + check.yaml() + "  # Doubtful: " + check.origin()));
    }
  }

  private void write(List<DraftCheck> checks, List<String> lines) {
    for (DraftCheck check : checks) {
      String comment =
          StringUtils.removeStart(
              StringUtils.removeStart(check.origin(), "test " + check.fields().get("name")), "; ");
      String said = comment.equals(check.origin()) ? comment : "also " + comment;
      lines.add(
          "      - " + check.yaml() + (comment.isEmpty() ? "" : "  " + YamlText.comment(said)));
      checksByLine.put(lines.size(), check);
    }
  }
}
