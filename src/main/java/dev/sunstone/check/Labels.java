package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.catalog.PortTable;
import dev.sunstone.catalog.Table;
import dev.sunstone.product.Check;
import dev.sunstone.product.Input;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The labelled form of every table of a source. A table with no checks is clean. */
public final class Labels {
  /** The column of {@link #verdicts} that tells whether the row fails a check. */
  public static final Expr FLAGGED = col("is_flagged");

  private final Source source;
  private final Models models;
  private final Map<Table, LabelledTable> tables = new LinkedHashMap<>();
  private final List<LabelledTable> inputs = new ArrayList<>();
  private final CheckNames names = new CheckNames();
  private final DrawNames drawNames = new DrawNames();

  /** Gives a table its prior and its review, once its columns and its key are known. */
  public interface Models {
    Prior prior(LabelledTable table, Optional<Input> input);

    Review review(LabelledTable table, Input input);
  }

  /** Resolves and validates the checks. Only a remote source has run them when this returns. */
  public Labels(Source source, Models models) {
    this(source, models, source.inputs());
  }

  private Labels(Source source, Models models, Map<Table, Input> declared) {
    this.models = models;
    this.source = source;
    declared.forEach((table, input) -> keep(label(table, input)));
    List.copyOf(inputs).forEach(table -> table.tableChecks().forEach(this::findGap));
  }

  /** Labels under which every table is clean, for questions about plans alone. */
  public static Labels none(Source source, Models models) {
    return new Labels(source, models, Map.of());
  }

  /** Fails if the engine would refuse an input's checks on a table. It reads no rows. */
  public static void tryOut(Source source, Table table, Input input) {
    labelledRows(source, table, input);
  }

  /** Whether an input's checks flag any row of a table. */
  public static boolean flagsAny(Source source, Table table, Input input) {
    return source.engine().exists(selectAll(verdicts(source, table, input)).where(FLAGGED));
  }

  /** A relation of a table's columns by position, and {@link #FLAGGED}. It keeps no label. */
  public static Relation verdicts(Source source, Table table, Input input) {
    LabelledRows rows = labelledRows(source, table, input);
    Expr fails =
        LabelSql.anyFailed(rows.checks(), check -> check.kind() != BoundCheck.Kind.IMPLIED);
    return select(cols(table.columns().size()), fails.isTrue().as(FLAGGED))
        .from(rows.whole())
        .view();
  }

  private static LabelledRows labelledRows(Source source, Table table, Input input) {
    CheckBinder binder =
        new CheckBinder(source, table, input, input.key().stream().map(table::column).toList());
    List<BoundCheck> checks = binder.bind(new CheckNames(), column -> false);
    return new LabelledRows(source, table, binder.conditions(), checks);
  }

  /** Runs the checks that stay on a port. If they fail to run, the labels stay as they were. */
  public LabelledTable add(PortTable port, Input input) {
    LabelledTable labelled = label(port, input);
    labelled.checkCounts();
    keep(labelled);
    return labelled;
  }

  private LabelledTable label(Table table, Input input) {
    return new LabelledTable(
        source,
        table,
        input,
        names,
        new DrawSpace(drawNames.claim(table), List.copyOf(inputs)),
        models);
  }

  private void keep(LabelledTable labelled) {
    tables.put(labelled.table(), labelled);
    inputs.add(labelled);
  }

  private void findGap(TableCheck check) {
    BoundCheck bound = check.bound();
    if (bound.findsMissedRows()) {
      Gap gap =
          bound.finding() instanceof BoundCheck.Orphans orphans
              ? new LostParents(check, of(orphans.parent()), orphans.to())
              : new ShortGroups(source, check, ((BoundCheck.Shortfall) bound.finding()).expected());
      check.table().gaps().put(check.index(), gap);
      gap.table().missedRows().add(gap);
    } else if (bound.finding() instanceof BoundCheck.Orphans orphans
        && mayHaveLostRows(check, orphans)) {
      Gap gap = new LostParents(check, of(orphans.parent()), orphans.to());
      check.table().possibleGaps().put(check.index(), gap);
      gap.table().missedRows().add(gap);
      if (!inputs.contains(gap.table())) {
        inputs.add(gap.table());
      }
    }
  }

  /**
   * A `shouldBe` says that the cell is wrong, and a view that is expanded has no rows of its own.
   */
  private boolean mayHaveLostRows(TableCheck check, BoundCheck.Orphans orphans) {
    return orphans.fault() == Check.Fault.UNSAID
        && check.bound().shouldBe().isEmpty()
        && (!orphans.parent().isView() || source.inputs().containsKey(orphans.parent()));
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
