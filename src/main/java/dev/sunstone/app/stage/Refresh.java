package dev.sunstone.app.stage;

import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNull;

import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.StageFacts;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Check;
import dev.sunstone.product.Input;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.Staging;
import dev.sunstone.source.Source;
import dev.sunstone.source.TableFetcher;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Brings every table of a staged copy to one cut-off. It pulls in one snapshot of the source, and
 * then writes in one transaction.
 */
public final class Refresh {
  private final Product product;
  private final StageFile file;
  private final Activity activity;
  private final Warnings warnings;
  private final Instant now;

  /** A table's change, and whether the copy's rows are of no use to it. */
  private record Step(CopiedTable table, Change change, boolean isAnew) {}

  public Refresh(
      Product product, StageFile file, Instant now, Activity activity, Warnings warnings) {
    this.product = product;
    this.file = file;
    this.now = now.truncatedTo(ChronoUnit.SECONDS);
    this.activity = activity;
    this.warnings = warnings;
  }

  /** With {@code isFull}, every table is loaded anew. */
  public Refreshed run(boolean isFull) {
    try (Source source = open(product)) {
      EmbeddedEngine engine = source.embedded();
      Contents contents = new Contents(product, requireNonNull(product.staging()), source);
      source.inputs().forEach((table, input) -> warnOfComparisons(source, table, input));
      boolean isFirst = !file.exists();
      PortRows before = isFirst ? new PortRows(engine, Map.of()) : earlierRows(engine);
      List<Refreshed.OfTable> tables =
          file.update(engine, known -> update(contents, source, known, isFull));

      PortRows after = rowsOfCopy(engine, this::warnOfFailure);
      if (isFirst || isFull) {
        warnOfDifferences(PortRows.of(product, source, engine, (port, problem) -> {}), after);
      }
      return new Refreshed(
          now, tables, Sql.map(product.ports(), port -> after.since(before, port.name())));
    }
  }

  private List<Refreshed.OfTable> update(
      Contents contents, Source source, Optional<StageFacts> known, boolean isFull) {
    List<Step> steps = new ArrayList<>();
    for (CopiedTable table : contents.tables) {
      Place place = Place.option("table " + table.table());
      steps.add(Problem.at(place, () -> pull(table, contents, source.catalog(), known, isFull)));
    }
    List<Refreshed.OfTable> counted = Sql.map(steps, Refresh::count);
    source.requireSnapshotHeld();
    write(steps, facts(contents, source), known, source.embedded());
    return counted;
  }

  private void warnOfFailure(Output port, Problem problem) {
    warnings.add(
        "source-differs",
        "Port %s does not run on the copy, where its SQL must be valid in DuckDB: %s"
            .formatted(port.name(), problem.getMessage()));
  }

  /** Without a copy, the source itself tests these, by its own collation. */
  private static void warnOfComparisons(Source source, Table table, Input input) {
    for (Check check : input.checks()) {
      if (!(check.rule() instanceof Check.Fullness)) {
        String name = Objects.toString(check.name(), table + "." + check.rule().type());
        source.warnIfComparedOtherwise(table, name, compared(table, input, check));
      }
    }
  }

  /** SQL that names the columns which a check compares. */
  private static String compared(Table table, Input input, Check check) {
    Function<List<Text>, String> names =
        columns -> Sql.list(columns, column -> Sql.name(column.value()));
    if (check.rule() instanceof Check.Consistency rule) {
      return rule.condition().value();
    } else if (check.rule() instanceof Check.Spurious) {
      return String.valueOf(check.where());
    } else if (check.rule() instanceof Check.Missing rule) {
      return names.apply(rule.by());
    } else if (check.rule() instanceof Check.Unique) {
      return input.key().isEmpty()
          ? Sql.list(table.primaryKey(), Sql::name)
          : names.apply(input.key());
    }
    return names.apply(
        check.rule() instanceof Check.Dependency rule
            ? Sql.concat(check.columns(), rule.determinedBy())
            : check.columns());
  }

  private PortRows earlierRows(EmbeddedEngine engine) {
    try {
      return rowsOfCopy(engine, (port, problem) -> {});
    } catch (Problem productHasChanged) {
      return new PortRows(engine, Map.of());
    }
  }

  private PortRows rowsOfCopy(EmbeddedEngine engine, BiConsumer<Output, Problem> failed) {
    try (Source copy = open(file.reading(product))) {
      return PortRows.of(product, copy, engine, failed);
    }
  }

  private Step pull(
      CopiedTable table,
      Contents contents,
      Catalog catalog,
      Optional<StageFacts> known,
      boolean isFull) {
    boolean isKnown =
        known
            .flatMap(facts -> facts.table(table.table().schema(), table.table().name()))
            .filter(copied -> copied.signature().equals(table.signature()))
            .isPresent();
    boolean canFollow = isKnown && !isFull;
    Supplier<Change> whole = () -> Change.whole("full", table, Optional.empty());
    Optional<Change> change = Optional.empty();
    long rows =
        canFollow && !(table.changes() instanceof Staging.BySnapshot)
            ? table.fetcher().count(table.fetcher().name(), List.of())
            : 0;
    if (table.changes() instanceof Staging.ByLog by) {
      LogChanges log = new LogChanges(table, contents.fetcher(catalog.table(by.log())), by);
      whole = log::whole;
      change = canFollow ? log.since() : change;
    } else if (table.changes() instanceof Staging.ByTimestamp by) {
      TimestampChanges stamps = TimestampChanges.of(table, by);
      change = canFollow ? Optional.of(stamps.since(rows)) : change;
    } else if (canFollow) {
      return new Step(table, Change.whole("snapshot", table, Optional.empty()), false);
    }
    if (change.isPresent()
        && table.engine().count(table.kept().where(not(change.get().going())))
                + table.engine().count(change.get().pulled())
            != rows) {
      warnings.add(
          "changes-missed",
          "The changes to %s do not add up to its number of rows, so it was loaded anew. Some write may bypass its %s, and an update that does so goes unseen."
              .formatted(table.table(), change.get().how()));
      change = Optional.empty();
    }
    return new Step(table, change.orElseGet(whole), !isKnown);
  }

  private static Refreshed.OfTable count(Step step) {
    EmbeddedEngine engine = step.table().engine();
    String name = step.table().table().toString();
    Change change = step.change();
    long pulled = engine.count(change.pulled());
    if (step.isAnew()) {
      return new Refreshed.OfTable(name, change.how(), pulled, pulled, pulled, 0);
    }

    Select going = step.table().kept().where(change.going());
    long removed =
        engine.count(
            "((%s) EXCEPT ALL (%s))".formatted(engine.sql(going), engine.sql(change.pulled())));
    long added = pulled - (engine.count(going) - removed);
    long rows = engine.count(step.table().stored()) - removed + added;
    return new Refreshed.OfTable(name, change.how(), rows, pulled, added, removed);
  }

  /**
   * If a statement fails, the engine is closed with the transaction still open, and so nothing is
   * kept.
   */
  private static void write(
      List<Step> steps, StageFacts facts, Optional<StageFacts> known, EmbeddedEngine engine) {
    String copy = Sql.name(StageFile.ALIAS) + ".";
    engine.run("BEGIN");
    Stream.of(
            Stream.of(StageFacts.SCHEMA, facts.defaultSchema()),
            facts.tables().stream().map(StageFacts.OfTable::schema),
            facts.views().stream().map(StageFacts.OfView::schema))
        .flatMap(names -> names)
        .distinct()
        .forEach(schema -> engine.run("CREATE SCHEMA IF NOT EXISTS " + copy + Sql.name(schema)));
    for (StageFacts.OfTable old : known.map(StageFacts::tables).orElse(List.of())) {
      if (facts.table(old.schema(), old.name()).isEmpty()) {
        engine.run("DROP TABLE " + StageFile.table(old.schema(), old.name()).sql());
        engine.run("DROP TABLE IF EXISTS " + LogChanges.seenBy(old.schema(), old.name()).sql());
      }
    }
    steps.forEach(step -> step.table().apply(step.change()));
    facts.write(engine, StageFile.ALIAS);
    engine.run("COMMIT");
  }

  private StageFacts facts(Contents contents, Source source) {
    TableFetcher any = contents.tables.get(0).fetcher();
    return new StageFacts(
        StageFacts.VERSION,
        now.toString(),
        any.catalog(),
        source.catalog().defaultSchema(),
        any.rules(),
        Sql.map(contents.tables, table -> table.facts(contents.originOf(table.table()))),
        contents.views);
  }

  /** Running the ports in the source at each refresh would cost what the copy is there to spare. */
  private void warnOfDifferences(PortRows inSource, PortRows inCopy) {
    for (Output port : product.ports()) {
      Refreshed.OfPort compared = inCopy.since(inSource, port.name());
      if (Stream.of(compared.gained(), compared.lost())
          .anyMatch(rows -> rows != null && rows > 0)) {
        warnings.add(
            "source-differs",
            "Port %s has %d rows on the copy that it lacks in the source, and lacks %d. The two round, average or order differently, and the counts are for the copy."
                .formatted(port.name(), compared.gained(), compared.lost()));
      }
    }
  }

  private Source open(Product opened) {
    return Source.open(opened.source(), opened, now, Source.Copying.ON_REQUEST, activity, warnings);
  }
}
