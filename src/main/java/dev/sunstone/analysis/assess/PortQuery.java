package dev.sunstone.analysis.assess;

import static dev.sunstone.sql.Dsl.cols;
import static dev.sunstone.sql.Dsl.select;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.sunstone.catalog.PortTable;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.compare.Fingerprint;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.eval.compare.Tally;
import dev.sunstone.eval.rerun.Rerun;
import dev.sunstone.eval.worlds.Lowering;
import dev.sunstone.frontend.CallersPlan;
import dev.sunstone.frontend.Definition;
import dev.sunstone.frontend.Mentions;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.plan.Calls;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.plan.Opaque;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.SettledColumns;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** A port's SQL, once the database has accepted it, and its plan. */
public final class PortQuery {
  private final Run run;
  private final Output declared;
  private final Output output;
  private final Text text;
  private final @Nullable String sql;
  private final List<Column> columns;
  private final Mentions mentions;
  private final Definition definition;
  private final Supplier<Calls> calls = Suppliers.memoize(() -> new Calls(plan()));
  private final Supplier<Shape> shape = Suppliers.memoize(this::findShape);
  private @Nullable OwnResult ownResult;

  /** Takes the columns from the engine, unless a database that ran the port has given them. */
  public PortQuery(Run run, Output output, @Nullable List<Column> knownColumns) {
    this.run = run;
    this.declared = output;
    this.text = run.source().sql(output);
    this.sql = run.source().reach(text.value());
    this.columns =
        CaseTwins.plain(knownColumns == null ? run.source().describe(text, sql) : knownColumns);
    Optional<Output> shown =
        output.isFromClient() ? run.source().onlyPortOf(output) : Optional.empty();
    this.output = shown.map(port -> matchedLike(output, port, columns)).orElse(output);
    this.mentions = new Mentions(run.source(), sql);
    this.definition = run.planner().plan(output, output.name(), sql, columns);
    plan().nodes(Scan.class).forEach(scan -> scan.table().expectToRead(scan.columns()));
  }

  /**
   * A caller's plan in place of SQL. The engine's reading of that plan is all there is to compare
   * with.
   */
  public PortQuery(Run run, RelNode callers, Output output) {
    CallersPlan.Adopted adopted = CallersPlan.adopt(callers, output.name(), run.planner());
    this.run = run;
    this.declared = output;
    this.output = output;
    this.text = output.sql();
    this.sql = null;
    this.mentions = adopted.mentions();
    this.definition = adopted.definition();
    plan().nodes(Scan.class).forEach(scan -> scan.table().expectToRead(scan.columns()));
    List<Column> described = run.engine().describe(Lowering.observed(run.engine(), plan()));
    this.columns =
        Ord.zip(callers.getRowType().getFieldNames()).stream()
            .map(name -> new Column(name.e, described.get(name.i).type()))
            .toList();
  }

  boolean hasSql() {
    return sql != null;
  }

  public String name() {
    return output.name();
  }

  public boolean isFromClient() {
    return output.isFromClient();
  }

  public List<Column> columns() {
    return columns;
  }

  public Text text() {
    return text;
  }

  /** The SQL as {@link Source#reach} gave it. */
  String sql() {
    if (sql == null) {
      throw new Unplannable("a plan has no SQL to rerun");
    }
    return sql;
  }

  /** The rows that the engine gives for the port's own SQL, with columns named by position. */
  public Relation ownRows() {
    return sql == null ? rowsOf(plan()) : OwnResult.rows(run.source(), columns, sql);
  }

  /** Of the rows that a plan gives, in the same form. */
  public Fingerprint fingerprintOf(TrackedRel tracked) {
    return fingerprint(rowsOf(tracked), Util.range(columns.size()));
  }

  public Fingerprint ownFingerprint() {
    return ownResult().fingerprint();
  }

  OwnResult ownResult() {
    if (ownResult == null) {
      ownResult = OwnResult.of(run.engine(), columns, ownRows());
    }
    return ownResult;
  }

  /** Today's rows, and the size of each column: the sum of its absolute values. */
  public Tally today() {
    return Tally.allSimilar(ownFingerprint().rows(), 1, ownResult().cells());
  }

  /** Whether the plan is to be believed, or the SQL must be rerun. */
  public boolean hasTruePlan() {
    try {
      return Declined.attempt(() -> agreesWhereSettled(plan()));
    } catch (Declined declined) {
      return false;
    }
  }

  /** Whether a plan gives the database's own rows, in all that no open choice can change. */
  boolean agreesWhereSettled(TrackedRel tracked) {
    return SettledColumns.of(tracked).stream()
        .allMatch(
            settled ->
                (settled.equals(Util.range(columns.size()))
                        ? ownFingerprint()
                        : fingerprint(ownRows(), settled))
                    .matches(fingerprint(rowsOf(tracked), settled)));
  }

  private Relation rowsOf(TrackedRel tracked) {
    return select(wholeRow().casts(cols(columns.size())).byPosition())
        .from(Lowering.observed(run.engine(), tracked));
  }

  private Fingerprint fingerprint(Relation rows, List<Integer> positions) {
    return Fingerprint.of(run.engine(), columns, positions, rows);
  }

  /**
   * A plan that means the SQL on any data, unless it leaves out a collation or a function's
   * changing value.
   */
  public Optional<TrackedRel> planForProof() {
    return calls().mayVary(run.source().macros()) || calls().hasCollate() || hasOpaqueNode()
        ? Optional.empty()
        : unfolded(false).map(run.checked()::of);
  }

  /** Its definition as one tree, unless Calcite cannot optimise that. */
  Optional<Definition> unfolded(boolean entersUnions) {
    try {
      return Unplannable.guarding(() -> definition.unfolded(entersUnions));
    } catch (Unplannable e) {
      return Optional.empty();
    }
  }

  /** The position of the column that the user means. */
  public int column(Text wanted) {
    return Names.find(wanted, Column.names(columns), "port " + name() + " has no column");
  }

  public Definition definition() {
    return definition;
  }

  /** The words of its SQL, which tell what to ready or to rerun, but not what it does. */
  public Mentions mentions() {
    return mentions;
  }

  Calls calls() {
    return calls.get();
  }

  /** The tables that its plan reads. If that misreads the SQL, all that its words may name. */
  public List<LabelledTable> tablesRead() {
    return hasTruePlan() ? Reach.of(this).tables() : Sql.map(mentions.tables(), run.labels()::of);
  }

  /** Adds a warning about this port. */
  public void warn(String code, String message) {
    run.warnings().add(code, "Port " + name() + ": " + message);
  }

  /** Lineage has SQL with no plan use all its columns, so there only those that it names count. */
  boolean trustsLineageOf(InputColumn column) {
    return !hasOpaqueNode() || mentions.has(column.name());
  }

  /** Its plan, in which every checked column counts as flagged. */
  public TrackedRel plan() {
    return run.checked().of(definition);
  }

  public boolean hasOpaqueNode() {
    return !plan().nodes(Opaque.class).isEmpty();
  }

  /** The inputs with flags that its words name, whatever its plan reads. */
  List<LabelledTable> flaggedTables() {
    return named().filter(LabelledTable::hasFlags).toList();
  }

  private Stream<LabelledTable> named() {
    return run.labels().inputs().stream()
        .filter(
            table ->
                table.table() instanceof PortTable port
                    ? port.entry().equals(entry()) || mentions.readsPort(port.entry())
                    : mentions.tables().contains(table.table()));
  }

  /** A port's checks may pass today, and fail once the tables below it are repaired. */
  Rerun.Subject toRerun(Shape shape) {
    boolean varies = !flaggedTables().isEmpty();
    return toRerun(
        shape,
        named()
            .filter(table -> table.hasFlags() || (varies && table.table() instanceof PortTable))
            .toList());
  }

  /** Takes the tables that may vary. */
  public Rerun.Subject toRerun(Shape shape, List<LabelledTable> tables) {
    UnaryOperator<Relation> held = mentions.holdingColumns(() -> run.source().runnable(sql()));
    return new Rerun.Subject(sql(), entry(), held, tables, shape);
  }

  String entry() {
    return run.source().entryOf(declared);
  }

  public boolean aggregates() {
    return !Collections.disjoint(calls().functions(), run.engine().functions().aggregates());
  }

  public Optional<String> volatileFunction() {
    return calls().volatileFunction();
  }

  public Shape shape() {
    return shape.get();
  }

  private Shape findShape() {
    return new PortShape(run, this, output).find();
  }

  /** Whether a PIVOT may have named its columns after values that are to stay hidden. */
  public boolean hasSecretNames() {
    return run.hidesData() && mentions.hasOpenPivot();
  }

  Coverage coverage(boolean checksHaveRun) {
    return Coverage.of(run, plan(), checksHaveRun);
  }

  @Nullable Double failUnder() {
    return output.failUnder();
  }

  Map<Integer, Double> maxError(Shape shape) {
    Map<Integer, Double> limits = new HashMap<>();
    output.maxError().forEach((name, most) -> limits.put(figureColumn(shape, name), most));
    return limits;
  }

  /** The position of the column that the user means, which must have figures. */
  public int figureColumn(Shape shape, Text name) {
    int column = column(name);
    if (shape.isMeasured(column)) {
      return column;
    }
    String cause =
        !columns.get(column).type().isNumeric()
            ? "is " + columns.get(column).type().sql()
            : shape.key().contains(column)
                ? "is in the port's key, (" + Sql.list(shape.keyNames()) + ")"
                : "copies a key or a reference";
    throw Problem.input(
        name.place(),
        "column %s %s, so it has no figures and no relative error. Name a number outside the port's `key`."
            .formatted(name, cause));
  }

  public Shape wholeRow() {
    return new Shape(columns, Util.range(columns.size()), Map.of());
  }

  /**
   * A client cannot declare a key or a tolerance, so its query of a port has those of the port that
   * fit.
   */
  private static Output matchedLike(Output query, Output port, List<Column> columns) {
    Function<Text, List<Integer>> shown =
        name -> Names.matches(name.value(), Column.names(columns));
    boolean showsKey =
        port.key() != null && port.key().stream().allMatch(name -> shown.apply(name).size() == 1);
    return query.matchedBy(
        showsKey ? port.key() : null,
        Maps.filterKeys(
            port.tolerances(),
            name ->
                shown.apply(name).size() == 1
                    && columns.get(shown.apply(name).get(0)).type().isNumeric()));
  }
}
