package dev.sunstone.eval.damage;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A table in a batch of worlds that strike it. */
record DamagedTable(Strikes strikes, List<Integer> columns, Masks masks, List<Span> spans)
    implements WorldSource.Variation {
  /**
   * The worlds of a trial that are in the batch. Each has the bit of its number plus {@code shift}.
   */
  record Span(Trial trial, int first, int last, int shift) {
    String has(String world) {
      return "%s BETWEEN %d AND %d".formatted(world, first, last);
    }

    String bit(String world) {
      return "(%s << (%s + %d))".formatted(Masks.only(0), world, shift);
    }

    boolean is(Mishap mishap) {
      return trial.mishap().equals(mishap);
    }
  }

  @Override
  public Optional<String> ownRows() {
    Set<String> items =
        new LinkedHashSet<>(Sql.concat(Sql.map(columns, Sql::column), LabelledTable.ID));
    String names = Sql.list(List.copyOf(items));
    List<String> lost = new ArrayList<>(List.of(ColumnType.BIGINT.cast("0")));
    for (Span span : spans.stream().filter(each -> !each.is(Mishap.DUPLICATE)).toList()) {
      for (int lap = strikes.lapOf(span.first); lap <= strikes.lapOf(span.last); lap++) {
        items.add(strikes.worldOn(Integer.toString(lap)) + " AS on" + lap);
        lost.add(
            "CASE WHEN %s THEN %s ELSE 0 END"
                .formatted(span.has("on" + lap), span.bit("on" + lap)));
      }
    }
    LabelledTable table = strikes.table();
    return Optional.of(
        table
            .engine()
            .view(
                "SELECT %s, %s AS lost FROM (SELECT %s FROM %s) AS placed"
                    .formatted(
                        names,
                        String.join(" + ", lost),
                        Sql.list(List.copyOf(items)),
                        table.identifiedRows(columns))));
  }

  @Override
  public String isVarying() {
    return "(lost <> 0)";
  }

  @Override
  public String keptIn() {
    return "(" + masks.full() + " - lost)";
  }

  @Override
  public Optional<String> copies(List<String> wanted) {
    Dialect dialect = strikes.table().engine().dialect();
    List<String> parts =
        Sql.map(
            spans.stream().filter(span -> !span.is(Mishap.DROP)).toList(),
            span ->
                "SELECT %s FROM %s WHERE %s"
                    .formatted(
                        Sql.list(
                            Sql.concat(
                                Sql.map(columns, Sql::column),
                                (span.is(Mishap.DUPLICATE) ? dialect.hash("id", "'twice'") : "id")
                                    + " AS id",
                                span.bit("world") + " AS bit")),
                        Sql.derived(strikes.damaged(span.trial, columns)),
                        span.has("world")));
    return parts.isEmpty() ? Optional.empty() : Optional.of(Sql.unionAll(parts));
  }

  @Override
  public String mayChange(int column) {
    return "TRUE";
  }

  @Override
  public Optional<String> foundByKey() {
    return Optional.empty();
  }

  @Override
  public UnaryOperator<String> inWorld(Consumer<String> scratch) {
    Engine engine = strikes.table().engine();
    String names = Sql.list(columns, Sql::column);
    String today = ownRows().orElseThrow();
    Optional<String> copies = copies(List.of()).map(engine::store);
    copies.ifPresent(scratch);
    return bit ->
        "SELECT %s FROM %s WHERE %s = 0"
                .formatted(names, today, engine.dialect().bitAnd("lost", bit))
            + copies
                .map(
                    rows ->
                        " UNION ALL SELECT %s FROM %s WHERE %s <> 0"
                            .formatted(names, rows, engine.dialect().bitAnd("bit", bit)))
                .orElse("");
  }
}
