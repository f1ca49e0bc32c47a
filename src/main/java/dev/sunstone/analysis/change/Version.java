package dev.sunstone.analysis.change;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.graph.Traverser;
import dev.sunstone.analysis.assess.DbtModels;
import dev.sunstone.analysis.assess.PortQuery;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.analysis.whatif.Experiment;
import dev.sunstone.analysis.whatif.Guard;
import dev.sunstone.analysis.whatif.TrialName;
import dev.sunstone.analysis.whatif.TriedPort;
import dev.sunstone.catalog.Reads;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.eval.damage.Trial;
import dev.sunstone.frontend.Mentions;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.CsvOptions;
import dev.sunstone.product.Output;
import dev.sunstone.product.Tolerance;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.linq4j.Ord;

/** One of the two versions. A port is planned, and run, only when it is first asked for. */
final class Version {
  private final Run run;
  private final Settings settings;
  private final Experiment experiment;
  private final Map<String, Reads> reads = new HashMap<>();
  private final Map<String, Optional<PortQuery>> queries = new HashMap<>();
  private final Map<String, Optional<TriedPort>> tried = new LinkedHashMap<>();
  private final Map<String, Problem> failures = new LinkedHashMap<>();

  Version(Run run, Settings settings, double rate) {
    this.run = run;
    this.settings = settings;
    this.experiment = new Experiment(run, settings, rate, true);
  }

  Run run() {
    return run;
  }

  Experiment experiment() {
    return experiment;
  }

  /** The guards that the other version lacks, or puts to other rows. */
  List<Guard> guardsBeyond(Version other) {
    Set<Object> theirs =
        Set.copyOf(Sql.map(other.experiment.guards().declared(), other::definition));
    return experiment.guards().declared().stream()
        .filter(guard -> !theirs.contains(definition(guard)))
        .toList();
  }

  private Object definition(Guard guard) {
    return List.of(
        guard.meaning(),
        guard.tables().stream()
            .flatMap(table -> run.source().where(table).stream())
            .map(this::bound)
            .collect(Collectors.toSet()));
  }

  /** Some SQL, with the values that it may take. */
  private Object bound(Text sql) {
    boolean hasParameters = SqlText.parameters(sql.value()).findAny().isPresent();
    return List.of(sql.value(), hasParameters ? run.product().parameters().values() : Map.of());
  }

  /** Of the ports that were asked for. */
  Map<String, Problem> failures() {
    return failures;
  }

  boolean has(String port) {
    return run.product().portCalled(port).isPresent();
  }

  /** The ports that one reads itself. */
  List<String> parents(String port) {
    return reads(port).ports().stream()
        .filter(own -> own.product().file().equals(run.product().file()))
        .map(own -> own.port().name())
        .toList();
  }

  /** Equal in two versions if the port does the same with the same tables and ports. */
  Object definition(String port) {
    Reads own = reads(port);

    Set<Object> inputs = new HashSet<>(parents(port));
    for (Table table : tablesBehind(own.tables())) {
      inputs.add(TrialName.of(table));
      Optional.ofNullable(run.source().inputs().get(table))
          .filter(
              input ->
                  input.where() != null
                      || !input.types().isEmpty()
                      || !input.csv().equals(CsvOptions.DEFAULT))
          .ifPresent(
              input ->
                  inputs.add(
                      List.of(
                          table.toString(),
                          String.valueOf(input.where()),
                          table.columns(),
                          input.csv())));
      run.source().where(table).map(this::bound).ifPresent(inputs::add);
    }
    own.ports().stream()
        .filter(up -> !up.product().file().equals(run.product().file()))
        .forEach(
            up ->
                inputs.add(
                    List.of(up.product().file(), up.port().name(), String.valueOf(up.where()))));
    return List.of(bound(output(port).sql()), inputs);
  }

  /** Whether a port may read a table, itself or through others. */
  boolean mayRead(String port, Table table) {
    Source source = run.source();
    return attempt(
            port,
            () ->
                new Mentions(source, source.reach(source.sql(output(port)).value()))
                    .tables()
                    .contains(table))
        .orElse(false);
  }

  /** Nothing if it fails. */
  Optional<PortQuery> query(String port) {
    return queries.computeIfAbsent(
        port, absent -> attempt(port, () -> new PortQuery(run, output(port), null)));
  }

  /** Its rows are matched as those of {@code like} are, so that only the errors' effect differs. */
  Optional<TriedPort> tried(String port, Optional<TriedPort> like) {
    return tried.computeIfAbsent(
        port,
        absent ->
            query(port)
                .flatMap(
                    query ->
                        attempt(
                            port,
                            () ->
                                new TriedPort(
                                    run,
                                    query,
                                    like.flatMap(other -> matchedLike(query, other.shape()))
                                        .orElseGet(query::shape),
                                    settings.method()))));
  }

  List<TriedPort> triedPorts() {
    return tried.values().stream().flatMap(Optional::stream).toList();
  }

  /** The trial of that name, if this version has its table and its column. */
  Optional<Trial> trial(TrialName name) {
    return table(name.table())
        .flatMap(
            table -> {
              int column =
                  name.column() == null ? -1 : table.table().plainNames().indexOf(name.column());
              boolean fits =
                  name.column() == null
                      || (column >= 0 && name.mishap().suits(table.columns().get(column).type()));
              return Optional.of(
                      new Trial(
                          table,
                          column < 0 ? OptionalInt.empty() : OptionalInt.of(column),
                          name.mishap()))
                  .filter(any -> fits);
            });
  }

  Optional<LabelledTable> table(String name) {
    return run.source().catalog().tables().stream()
        .filter(table -> TrialName.of(table).equals(name))
        .findFirst()
        .map(run.labels()::of);
  }

  /** Notes a failure under the port's name. */
  <T> Optional<T> attempt(String port, Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (Problem problem) {
      problem.rethrowIfOfSource();
      Output output = output(port);
      failures.putIfAbsent(
          port, new DbtModels(run).explained(output, problem.at(output.sql().place())));
      return Optional.empty();
    }
  }

  /** The position in {@code theirs} of each of our columns that is there by name. */
  static BiMap<Integer, Integer> common(List<Column> ours, List<Column> theirs) {
    BiMap<Integer, Integer> common = HashBiMap.create();
    for (Ord<Column> column : Ord.zip(ours)) {
      Names.matches(column.e.name(), Column.names(theirs)).stream()
          .filter(other -> !common.containsValue(other))
          .findFirst()
          .ifPresent(other -> common.put(column.i, other));
    }
    return common;
  }

  private static Optional<Shape> matchedLike(PortQuery query, Shape other) {
    BiMap<Integer, Integer> common = common(other.columns(), query.columns());
    if (!common.keySet().containsAll(other.key())) {
      return Optional.empty();
    }
    Map<Integer, Tolerance> tolerances = new HashMap<>();
    common.forEach(
        (theirs, ours) -> {
          if (other.tolerances().containsKey(theirs)
              && query.columns().get(ours).type().isNumeric()) {
            tolerances.put(ours, other.tolerance(theirs));
          }
        });
    return Optional.of(new Shape(query.columns(), Sql.map(other.key(), common::get), tolerances));
  }

  private Iterable<Table> tablesBehind(Set<Table> named) {
    Source source = run.source();
    return Traverser.<Table>forGraph(
            view ->
                view.isView()
                    ? source.expansion(view).map(source.catalog()::mentionedIn).orElse(List.of())
                    : List.of())
        .breadthFirst(named);
  }

  private Reads reads(String port) {
    return reads.computeIfAbsent(
        port,
        absent ->
            attempt(port, () -> run.source().reads(run.product(), output(port).sql()))
                .orElse(new Reads(Set.of(), Set.of())));
  }

  private Output output(String port) {
    return run.product().portCalled(port).orElseThrow();
  }
}
