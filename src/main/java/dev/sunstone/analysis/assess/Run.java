package dev.sunstone.analysis.assess;

import com.google.common.base.Suppliers;
import dev.sunstone.analysis.placement.Placement;
import dev.sunstone.analysis.placement.TestCounts;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.CheckCount;
import dev.sunstone.check.ColumnPrior;
import dev.sunstone.check.ColumnsNeeded;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Labels;
import dev.sunstone.check.Review;
import dev.sunstone.check.ReviewSummary;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.Definition;
import dev.sunstone.frontend.Mentions;
import dev.sunstone.frontend.Planner;
import dev.sunstone.plan.Flags;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Sql;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What the steps of one command share: the open source, its labels and the warnings. */
public final class Run implements AutoCloseable {
  private final Product product;
  private final Warnings warnings;
  private final Source source;
  private final Supplier<Planner> planner;
  private final Placement placement;
  private final Supplier<Map<Definition, LabelledTable>> checkedPorts =
      Suppliers.memoize(this::checkPorts);
  private final Map<Output, Boolean> accepted = new HashMap<>();
  private final Labels labels;
  private final ProductPlan checked;
  private boolean hidesData;
  private boolean hasRows;

  public Run(
      Product product, Instant now, Source.Copying copying, Activity activity, Warnings warnings) {
    this.product = product;
    this.warnings = warnings;
    this.hasRows = copying == Source.Copying.AT_ONCE;
    this.source = Source.open(product.source(), product, now, copying, activity, warnings);
    this.planner = Suppliers.memoize(() -> new Planner(source));
    try {
      this.placement = new Placement(source, planner, new TableModels(warnings), warnings);
      this.labels = new Labels(source, new TableModels(warnings));
    } catch (RuntimeException e) {
      try (Source closing = source) {
        throw e;
      }
    }
    this.checked = new ProductPlan(labels, Flags.POSSIBLE);
  }

  public Product product() {
    return product;
  }

  public Source source() {
    return source;
  }

  public Engine engine() {
    return source.engine();
  }

  public Labels labels() {
    return labels;
  }

  public Planner planner() {
    return planner.get();
  }

  /** The plan in which every checked column counts as flagged. */
  public ProductPlan checked() {
    return checked;
  }

  /** From now on, a column that is named after a cell's value is called by its position. */
  public void hideData() {
    hidesData = true;
  }

  public boolean hidesData() {
    return hidesData;
  }

  /** Whether the tables may be read, which in a run for plans alone they never may. */
  boolean hasRows() {
    return hasRows;
  }

  public Warnings warnings() {
    return warnings;
  }

  /**
   * Copies what the ports and the checks read of remote tables. A column that a port names counts,
   * even if its plan drops it.
   */
  public void copy(List<PortQuery> ports) {
    copyFor(Sql.map(ports, PortQuery::mentions));
  }

  /** The same for any SQL. */
  public void copyFor(List<Mentions> readers) {
    hasRows = true;
    source.copy(
        table -> {
          Set<Integer> read = ColumnsNeeded.of(labels.of(table));
          return IntStream.range(0, table.columns().size())
              .filter(
                  i ->
                      read.contains(i)
                          || readers.stream()
                              .anyMatch(sql -> sql.has(table.columns().get(i).name())))
              .boxed()
              .toList();
        });
  }

  /**
   * Runs the checks that stay on ports, and gives those ports' rows. Their checks are among {@link
   * #checks} from then on.
   */
  public Map<Definition, LabelledTable> checkedPorts() {
    return checkedPorts.get();
  }

  private Map<Definition, LabelledTable> checkPorts() {
    return placement.staying().isEmpty()
        ? Map.of()
        : placement.staying().run(labels, entriesRead()::contains, checked, placement::testedKey);
  }

  /** The names of the entries of the ports to assess, and of all the ports below them. */
  Set<String> entriesRead() {
    Set<String> entries = new HashSet<>();
    for (Output output : product.outputs()) {
      entries.add(source.entryOf(output));
      for (Output query : Sql.concat(List.of(output), output.helpers())) {
        try {
          source
              .ports()
              .below(source.sql(query).value())
              .forEach(entry -> entries.add(entry.name()));
        } catch (Problem showsAgainInItsTurn) {
          showsAgainInItsTurn.rethrowIfOutage();
        }
      }
    }
    return entries;
  }

  public Placement placement() {
    return placement;
  }

  /** A port with its plan, for a command that cannot go on without it. */
  public PortQuery query(Output port) {
    return Problem.at(port.sql().place(), () -> new PortQuery(this, port, null));
  }

  /** The input that the user means. */
  public LabelledTable input(Text name) {
    Table named = source.catalog().table(name);
    if (!source.inputs().containsKey(named)) {
      throw Problem.input(
          name.place(), "table " + named + " is not under `inputs`. Add it there, with its `key`.");
    }
    return labels.of(named);
  }

  /** How many worlds a run with these settings has. */
  public int worlds(Settings settings) {
    return settings.worldsFor(
        labels.inputs().stream()
            .mapToLong(table -> table.flaggedCells() + table.missedRows().count())
            .sum());
  }

  /** Whether the source takes a port's SQL. */
  boolean accepts(Output port) {
    return accepted.computeIfAbsent(
        port,
        absent -> {
          try {
            return !source
                .describe(source.sql(port), source.reach(source.sql(port).value()))
                .isEmpty();
          } catch (Problem refused) {
            return false;
          }
        });
  }

  public Optional<TestCounts> tests() {
    return placement.tests();
  }

  public List<TableCheck> checks() {
    return labels.inputs().stream().flatMap(table -> table.tableChecks().stream()).toList();
  }

  public TableCheck check(Text name) {
    checkedPorts();
    List<TableCheck> all = checks();
    return all.get(Names.find(name, Sql.map(all, TableCheck::name), "the product has no check"));
  }

  List<ColumnPrior> priors() {
    return labels.inputs().stream().flatMap(table -> table.prior().report().stream()).toList();
  }

  List<ReviewSummary> reviews() {
    return labels.inputs().stream()
        .flatMap(table -> table.review().stream())
        .map(Review::summary)
        .toList();
  }

  public List<CheckCount> checkCounts() {
    checkedPorts();
    return labels.inputs().stream().flatMap(table -> table.checkCounts().stream()).toList();
  }

  /** Gives a port its weight, and keeps its failure from stopping the others. */
  public PortResult guarded(Output output, DoubleFunction<PortResult> work) {
    double weight = product.share(output);
    try {
      return work.apply(weight);
    } catch (Problem problem) {
      return PortResult.failed(
          output, weight, new DbtModels(this).explained(output, problem.at(output.sql().place())));
    }
  }

  @Override
  public void close() {
    source.close();
  }
}
