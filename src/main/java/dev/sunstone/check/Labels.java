package dev.sunstone.check;

import dev.sunstone.catalog.Table;
import dev.sunstone.product.Input;
import dev.sunstone.source.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The labelled form of every table of a source. A table with no checks is clean. */
public final class Labels {
  private final Source source;
  private final Models models;
  private final Map<Table, LabelledTable> tables = new LinkedHashMap<>();
  private final List<LabelledTable> inputs = new ArrayList<>();

  /** Gives a table its prior and its review, once its columns and its key are known. */
  public interface Models {
    Prior prior(LabelledTable table, Optional<Input> input);

    Review review(LabelledTable table, Input input);
  }

  /** Resolves and validates the checks. Only a remote source has run them when this returns. */
  public Labels(Source source, Models models) {
    this.models = models;
    this.source = source;
    CheckNames names = new CheckNames();
    DrawNames drawNames = new DrawNames();

    source
        .inputs()
        .forEach(
            (table, input) -> {
              LabelledTable labelled =
                  new LabelledTable(
                      source,
                      table,
                      input,
                      names,
                      new DrawSpace(drawNames.claim(table), List.copyOf(inputs)),
                      models);
              tables.put(table, labelled);
              inputs.add(labelled);
            });
    inputs.forEach(table -> table.tableChecks().forEach(this::findGap));
  }

  private void findGap(TableCheck check) {
    BoundCheck bound = check.table().checks().get(check.index());
    if (bound.findsMissedRows()) {
      Gap gap =
          bound.finding() instanceof BoundCheck.Orphans orphans
              ? new LostParents(check, of(orphans.parent()), orphans.to())
              : new ShortGroups(source, check, ((BoundCheck.Shortfall) bound.finding()).expected());
      check.table().gaps().put(check.index(), gap);
      gap.table().missedRows().add(gap);
    }
  }

  public LabelledTable of(Table table) {
    return tables.computeIfAbsent(
        table,
        absent ->
            new LabelledTable(
                source,
                table,
                null,
                new CheckNames(),
                new DrawSpace(table.fullName(), List.of()),
                models));
  }

  /** The inputs, and the other tables that a plan reads. */
  public List<LabelledTable> all() {
    return List.copyOf(tables.values());
  }

  public List<LabelledTable> inputs() {
    return List.copyOf(inputs);
  }
}
