package dev.sunstone.connector.files;

import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.sql.Sql;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds how one column writes its dates. */
record DateFormats(TextColumn column, EmbeddedEngine engine) {
  private static final List<String> DATE_FORMATS =
      List.of(
          "%d/%m/%Y",
          "%m/%d/%Y",
          "%d.%m.%Y",
          "%d-%m-%Y",
          "%m-%d-%Y",
          "%Y/%m/%d",
          "%Y.%m.%d",
          "%d %b %Y",
          "%d %B %Y",
          "%d-%b-%Y",
          "%b %d, %Y",
          "%B %d, %Y",
          "%b %d %Y");
  private static final List<String> TIME_FORMATS =
      List.of("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p");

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
        DATE_FORMATS.stream()
            .flatMap(day -> TIME_FORMATS.stream().map(time -> day + time))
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
        && engine.exists(
            "SELECT 1 FROM %s WHERE %s <> %s"
                .formatted(distinct, readings.get(best), readings.get(rival)))) {
      throw column.ambiguous(
          column.example(Look.LOCAL_DATE),
          "may have the day or the month first",
          "dateFormat: '" + formats.get(best) + "'");
    }
    return read.get(best) == 0 ? Optional.empty() : Optional.of(formats.get(best));
  }
}
