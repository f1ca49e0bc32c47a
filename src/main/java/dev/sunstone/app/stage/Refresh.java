package dev.sunstone.app.stage;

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
import dev.sunstone.sql.Sql;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
      warnOfComparisons(source);
      boolean isFirst = !file.exists();
      PortRows before = isFirst ? new PortRows(engine, Map.of()) : earlierRows(engine);
      List<Refreshed.OfTable> tables =
          file.update(
              engine,
              known -> {
                List<Step> steps =
                    contents.tables.stream()
                        .map(
                            table ->
                                Problem.at(
                                    Place.option("table " + table.table()),
                                    () -> pull(table, contents, source.catalog(), known, isFull)))
                        .toList();
                List<Refreshed.OfTable> counted =
                    steps.stream().map(step -> count(step, engine)).toList();
                source.requireSnapshotHeld();
                write(steps, facts(contents, source), known, engine);
                return counted;
              });
      PortRows after;
      try (Source copy = open(file.reading(product))) {
        after =
            PortRows.of(
                product,
                copy,
                engine,
                (port, problem) ->
                    warnings.add(
                        "source-differs",
                        "Port "
                            + port.name()
                            + " does not run on the copy, where its SQL must be valid in DuckDB: "
                            + problem.getMessage()));
      }
      if (isFirst || isFull) {
        warnOfDifferences(PortRows.of(product, source, engine, (port, problem) -> {}), after);
      }
      return new Refreshed(
          now,
          tables,
          product.ports().stream().map(port -> after.since(before, port.name())).toList());
    }
  }

  /** Without a copy, the source itself tests these, by its own collation. */
  private static void warnOfComparisons(Source source) {
    source
        .inputs()
        .forEach(
            (table, input) ->
                input.checks().stream()
                    .filter(check -> !(check.rule() instanceof Check.Fullness))
                    .forEach(
                        check ->
                            source.warnIfComparedOtherwise(
                                table,
                                check.name() == null
                                    ? table + "." + check.rule().type()
                                    : check.name().value(),
                                compared(table, input, check))));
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
    try (Source copy = open(file.reading(product))) {
      return PortRows.of(product, copy, engine, (port, problem) -> {});
    } catch (Problem productHasChanged) {
      return new PortRows(engine, Map.of());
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
    Supplier<Change> whole = () -> Change.whole("full", table, List.of());
    Optional<Change> change = Optional.empty();
    long rows =
        canFollow && !(table.changes() instanceof Staging.BySnapshot)
            ? table.fetcher().count(table.fetcher().name(), List.of())
            : 0;
    if (table.changes() instanceof Staging.ByLog by) {
      LogChanges log = new LogChanges(table, contents.fetcher(catalog.table(by.log())), by);
      whole = () -> log.whole("full");
      change = canFollow ? log.since() : change;
    } else if (table.changes() instanceof Staging.ByTimestamp by) {
      TimestampChanges stamps = TimestampChanges.of(table, by);
      change = canFollow ? Optional.of(stamps.since(rows)) : change;
    } else if (canFollow) {
      return new Step(table, Change.whole("snapshot", table, List.of()), false);
    }
    if (change.isPresent()
        && table.engine().count(table.kept() + " WHERE NOT (" + change.get().going() + ")")
                + table.engine().count(change.get().pulled())
            != rows) {
      warnings.add(
          "changes-missed",
          "The changes to "
              + table.table()
              + " do not add up to its number of rows, so it was loaded anew. Some write may bypass"
              + " its "
              + change.get().how()
              + ", and an update that does so goes unseen.");
      change = Optional.empty();
    }
    return new Step(table, change.orElseGet(whole), !isKnown);
  }

  private static Refreshed.OfTable count(Step step, EmbeddedEngine engine) {
    CopiedTable table = step.table();
    Change change = step.change();
    long pulled = engine.count(change.pulled());
    if (step.isAnew()) {
      return new Refreshed.OfTable(
          table.table().toString(), change.how(), pulled, pulled, pulled, 0);
    }
    String going = table.kept() + " WHERE " + change.going();
    long removed =
        engine.count(
            "(SELECT * FROM " + going + " EXCEPT ALL SELECT * FROM " + change.pulled() + ")");
    long added = pulled - (engine.count(going) - removed);
    return new Refreshed.OfTable(
        table.table().toString(),
        change.how(),
        engine.count(table.stored()) - removed + added,
        pulled,
        added,
        removed);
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
    known.stream()
        .flatMap(old -> old.tables().stream())
        .filter(old -> facts.table(old.schema(), old.name()).isEmpty())
        .forEach(
            old ->
                engine.run(
                    "DROP TABLE "
                        + copy
                        + Sql.name(old.schema(), old.name())
                        + "; DROP TABLE IF EXISTS "
                        + LogChanges.seenBy(old.schema(), old.name())));
    for (Step step : steps) {
      CopiedTable table = step.table();
      Change change = step.change();
      if (change.going().equals("TRUE")) {
        engine.run(
            "CREATE OR REPLACE TABLE %s AS SELECT * FROM %s AS pulled(%s)"
                .formatted(
                    table.stored(),
                    change.pulled(),
                    Sql.list(table.fetcher().columns(), column -> Sql.name(column.name()))));
      } else {
        engine.run("DELETE FROM " + table.kept() + " WHERE " + change.going());
        engine.run("INSERT INTO " + table.stored() + " SELECT * FROM " + change.pulled());
      }
      change.bookkeeping().forEach(engine::run);
    }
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
        contents.tables.stream()
            .map(
                table ->
                    new StageFacts.OfTable(
                        table.table().schema(),
                        table.table().name(),
                        table.table().primaryKey(),
                        table.signature(),
                        table.comparisons(),
                        table.table().generated(),
                        contents.originOf(table.table()).orElse(null)))
            .toList(),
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
