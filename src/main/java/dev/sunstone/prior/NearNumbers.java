package dev.sunstone.prior;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Range;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.Summary;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;

/**
 * The rescaled forms of a column's flagged numbers. Almost any number has one that looks right, so
 * a factor is believed as far as the numbers that it gives are spread as the unflagged ones are.
 */
record NearNumbers(Engine engine, ColumnType type, String cells, String donors) {
  private static final int PARTS = 4;
  private static final int FEWEST_DONORS = 8;

  /** These stand for "unknown". */
  private static final String SENTINELS = "0, -1, 99, 999, 9999, 99999, 999999, -99, -999, -9999";

  /** The unflagged numbers up to {@code top} that are in no earlier part. */
  private record Part(double bottom, double top, double count) {}

  /**
   * A query of {@code x}, a form {@code v}, its {@code weight}, and the {@code chance} that it is
   * true.
   */
  Optional<String> candidates() {
    List<Part> parts = parts();
    double all = parts.stream().mapToDouble(Part::count).sum();
    if (all < FEWEST_DONORS) {
      return Optional.empty();
    }
    Range<Double> range = Range.closed(parts.get(0).bottom, Util.last(parts).top);
    List<String> forms =
        Sql.map(Rescaling.ALL, each -> each.of(engine.dialect(), "x", type, range));
    String odd = cells + " WHERE " + engine.dialect().real("x") + " NOT IN (" + SENTINELS + ")";
    double[] counts =
        engine.summarise(
            new Summary(
                Util.range(forms.size() * parts.size()).stream()
                    .map(
                        i ->
                            "count(CASE WHEN c%d = %d THEN 1 END)"
                                .formatted(i / parts.size(), i % parts.size()))
                    .toList(),
                Sql.derived(
                    "SELECT %s FROM %s"
                        .formatted(
                            Sql.list(Sql.asColumns(Sql.map(forms, form -> partOf(form, parts)))),
                            odd))));
    List<String> selects = new ArrayList<>();
    for (Ord<String> form : Ord.zip(forms)) {
      double[] own = Arrays.copyOfRange(counts, form.i * parts.size(), (form.i + 1) * parts.size());
      double explained = Arrays.stream(own).sum();
      for (int i = 0; i < own.length; i++) {
        // The emptiest part, with room for chance, bounds how many cells the factor accounts for.
        explained =
            Math.min(explained, (own[i] + 2 * Math.sqrt(own[i]) + 1) * all / parts.get(i).count);
      }
      List<String> chances = new ArrayList<>();
      for (int i = 0; i < own.length; i++) {
        double due = explained * parts.get(i).count / all;
        double share = Math.min(1, (due + 2 * Math.sqrt(due) + 1) / Math.max(1, own[i]));
        chances.add(
            " WHEN "
                + i
                + " THEN "
                + engine.dialect().number(share * explained / (explained + 0.5)));
      }
      if (explained > 0) {
        selects.add(
            "SELECT x, v, %1$s * %2$s AS weight, %1$s AS chance FROM (SELECT DISTINCT x, %3$s AS v FROM %4$s) AS forms WHERE v IS NOT NULL"
                .formatted(
                    "CASE " + partOf("v", parts) + String.join("", chances) + " END",
                    engine.dialect().number(explained * explained),
                    form.e,
                    odd));
      }
    }
    return selects.isEmpty() ? Optional.empty() : Optional.of(Sql.unionAll(selects));
  }

  private String partOf(String number, List<Part> parts) {
    Dialect dialect = engine.dialect();
    return Util.range(parts.size()).stream()
        .map(
            i ->
                " WHEN %s %s THEN %d"
                    .formatted(
                        dialect.real(number),
                        i + 1 < parts.size()
                            ? "<= " + dialect.number(parts.get(i).top)
                            : "IS NOT NULL",
                        i))
        .collect(joining("", "CASE", " END"));
  }

  private List<Part> parts() {
    Dialect dialect = engine.dialect();
    return engine.list(
        "SELECT min(v), max(v), %s FROM (SELECT v, ceil(%d * cume_dist() OVER (ORDER BY v)) AS part FROM (SELECT %s AS v FROM %s) AS reals WHERE %s) AS parts GROUP BY part ORDER BY part"
            .formatted(
                dialect.real("count(*)"), PARTS, dialect.real("v"), donors, dialect.isFinite("v")),
        row -> new Part(row.getDouble(1), row.getDouble(2), row.getDouble(3)));
  }
}
