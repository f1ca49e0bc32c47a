package dev.sunstone.connector.files;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Sets;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One column of a file as text, and how many of its cells have each look. */
final class TextColumn {
  private final FileReading reading;
  private final String name;
  private final String table;
  private final String cell;
  private final Map<Look, Long> counts = new EnumMap<>(Look.class);
  private final Map<Look, String> examples = new EnumMap<>(Look.class);
  private int longest;

  TextColumn(FileReading reading, RawTable raw, int position) {
    this.reading = reading;
    EmbeddedEngine engine = reading.engine();
    this.name = raw.names().get(position);
    this.table = raw.relation();
    this.cell = Sql.column(position);
    String look =
        Stream.of(Look.values())
            .map(each -> " WHEN " + each.matches("v") + " THEN " + Sql.string(each.name()))
            .collect(joining("", "CASE", " END"));
    engine.list(
        "SELECT %s, sum(n), min(v), max(length(v)) FROM (SELECT trim(%s) AS v, count(*) AS n FROM %s GROUP BY %2$s) WHERE v <> '' GROUP BY 1"
            .formatted(look, cell, table),
        row -> {
          longest = Math.max(longest, row.getInt(4));
          examples.put(Look.valueOf(row.getString(1)), row.getString(3));
          return counts.merge(Look.valueOf(row.getString(1)), row.getLong(2), Long::sum);
        });
  }

  String name() {
    return name;
  }

  String table() {
    return table;
  }

  String cell() {
    return cell;
  }

  /** The length of its longest cell. */
  int longest() {
    return longest;
  }

  boolean isEmpty() {
    return counts.isEmpty();
  }

  boolean has(Look... looks) {
    return count(Set.of(looks)) > 0;
  }

  boolean only(Set<Look> looks) {
    return looks.containsAll(counts.keySet());
  }

  boolean mostly(Set<Look> looks) {
    return 2 * count(looks) > count(counts.keySet());
  }

  long count(Set<Look> looks) {
    return looks.stream().mapToLong(look -> counts.getOrDefault(look, 0L)).sum();
  }

  /** A cell with the first of these looks that any has. */
  String example(Look... looks) {
    return Stream.of(looks)
        .flatMap(look -> Stream.ofNullable(examples.get(look)))
        .findFirst()
        .orElseThrow();
  }

  String stray(Set<Look> expected) {
    return example(Sets.difference(counts.keySet(), expected).toArray(Look[]::new));
  }

  /** A cell for which this SQL gives no value, if there is one. */
  Optional<String> unread(String value) {
    // A WHERE would be pushed below the DISTINCT, and parse every row.
    return reading
        .engine()
        .one(
            "SELECT min(%s) FILTER (WHERE trim(%1$s) <> '' AND %s IS NULL) FROM (SELECT DISTINCT %1$s FROM %s)"
                .formatted(cell, value, table),
            row -> Optional.ofNullable(row.getString(1)));
  }

  Problem ambiguous(String example, String doubt, String option) {
    return Problem.input(
        reading.line(0),
        "`%s` in column %s %s. Say which under its input, as in `csv: {%s}`, or keep it text with `types: {%2$s: varchar}`."
            .formatted(example, name, doubt, option));
  }

  Problem problem(String finding) {
    return Problem.input(reading.line(0), "column " + name + " " + finding);
  }

  void warn(String code, String finding) {
    reading.warn(code, reading.file() + ": column " + name + " " + finding);
  }
}
