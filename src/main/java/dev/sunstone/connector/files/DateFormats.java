package dev.sunstone.connector.files;

import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.TextCells;
import dev.sunstone.sql.Sql;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds how one column writes its dates. */
record DateFormats(TextColumn column, EmbeddedEngine engine) {
  /** The format that reads the most cells. Two that read them differently are a question. */
  Optional<String> best(boolean isDeclared) {
    if (isDeclared && column.mostly(Set.of(Look.SHORT_DATE))) {
      throw column.ambiguous(
          column.example(Look.SHORT_DATE),
          "has a two-digit year, which could be any of its three parts",
          "dateFormat: '%d/%m/%y'");
    }
    if (!column.has(Look.LOCAL_DATE)) {
      return Optional.empty();
    }
    List<String> formats =
        TextCells.DATE_FORMATS.stream()
            .flatMap(
                day ->
                    Stream.concat(
                        Stream.of(day),
                        TextCells.TIME_FORMATS.stream().map(time -> day + " " + time)))
            .toList();
    List<String> readings =
        Sql.map(formats, format -> "try_strptime(v, " + Sql.string(format) + ")");
    String text = "trim(" + column.cell() + ")";
    String distinct =
        "(SELECT DISTINCT %s AS v FROM %s WHERE %s)"
            .formatted(text, column.table(), Look.LOCAL_DATE.matches(text));
    List<Long> read =
        engine.list(
            "SELECT unnest(["
                + Sql.list(readings, reading -> "count(" + reading + ")")
                + "]) FROM "
                + distinct,
            row -> row.getLong(1));
    int best = read.indexOf(Collections.max(read));
    int rival = read.lastIndexOf(read.get(best));
    if (rival != best
        && engine.count(distinct + " WHERE " + readings.get(best) + " <> " + readings.get(rival))
            > 0) {
      throw column.ambiguous(
          column.example(Look.LOCAL_DATE),
          "may have the day or the month first",
          "dateFormat: '" + formats.get(best) + "'");
    }
    return read.get(best) == 0 ? Optional.empty() : Optional.of(formats.get(best));
  }
}
