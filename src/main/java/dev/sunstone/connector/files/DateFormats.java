package dev.sunstone.connector.files;

import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.TextCells;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds how one column writes its dates. */
record DateFormats(TextColumn column, EmbeddedEngine engine) {
  /**
   * The format that reads the most cells. If two such read them differently, the user must choose.
   */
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
    List<String> formats = new ArrayList<>();
    for (String day : TextCells.DATE_FORMATS) {
      formats.add(day);
      TextCells.TIME_FORMATS.forEach(time -> formats.add(day + " " + time));
    }
    List<String> readings =
        Sql.map(formats, format -> "try_strptime(v, " + Sql.string(format) + ")");
    String text = "trim(" + column.cell() + ")";
    String distinct =
        "(SELECT DISTINCT %s AS v FROM %s WHERE %s)"
            .formatted(text, column.table(), Look.LOCAL_DATE.matches(text));
    String counts = Sql.list(readings, reading -> "count(" + reading + ")");
    List<Long> read =
        engine.list("SELECT unnest([" + counts + "]) FROM " + distinct, row -> row.getLong(1));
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
