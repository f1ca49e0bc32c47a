package dev.sunstone.eval.damage;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.WorldSource;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.linq4j.Ord;

/** The worlds of some trials on one table, those of one trial after those of another. */
public record DamagedWorlds(Strikes strikes, List<Trial> trials) implements WorldSource {
  public int count() {
    return trials.size() * strikes.worlds();
  }

  @Override
  public boolean on(LabelledTable table, int column) {
    return table.equals(strikes.table())
        && trials.stream().anyMatch(trial -> trial.strikes(column));
  }

  @Override
  public boolean onRows(LabelledTable table) {
    return table.equals(strikes.table())
        && trials.stream().anyMatch(trial -> trial.mishap().strikesRows());
  }

  @Override
  public boolean needsSharedRows() {
    return false;
  }

  @Override
  public Variation of(LabelledTable table, List<Integer> columns, Batch batch) {
    List<DamagedTable.Span> spans = new ArrayList<>();
    Ord.forEach(
        trials,
        (trial, i) -> {
          int before = i * strikes.worlds() - batch.skipped();
          DamagedTable.Span span =
              new DamagedTable.Span(
                  trial,
                  Math.max(0, -before),
                  Math.min(strikes.worlds(), batch.count() - before) - 1,
                  before + 1);
          if (trial.reaches(columns) && span.first() <= span.last()) {
            spans.add(span);
          }
        });
    return new DamagedTable(strikes, columns, batch.masks(), spans);
  }
}
