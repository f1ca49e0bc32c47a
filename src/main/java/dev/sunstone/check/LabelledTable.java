package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.catalog.PortTable;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Engine;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Input;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** A table with its checks: which cells are flagged, which rows are extra, and what its key is. */
public final class LabelledTable {
  /** Whether a check finds that the row should not be there. */
  public static final Expr EXTRA = col("is_extra");

  /** The identity of a row. */
  public static final Expr ID = col("id");

  private final Engine engine;
  private final Table table;
  private final Place place;
  private final DrawSpace drawSpace;
  private final List<Column> columns;
  private final List<Integer> key;
  private final boolean keyIsPrimary;
  private final Prior prior;
  private final @Nullable String upstream;
  private final RowTests tests;
  private final Optional<Review> review;
  private final List<AllowedValues> allowed = new ArrayList<>();
  private final List<BoundCheck> checks;
  private final Relation unlabelledRows;
  private final Set<Integer> checked;
  private final LabelledRows rows;
  private final FlaggedRows flaggedRows = new FlaggedRows(this);
  private final RowIdentity identity;
  private final MissedRows missedRows = new MissedRows(this);
  private final Map<Integer, Gap> gaps = new HashMap<>();
  private final Map<Integer, Gap> possibleGaps = new HashMap<>();
  private final RowRules rules = new RowRules(this);
  private final Map<Integer, RepairedCell> cells = new HashMap<>();

  LabelledTable(
      Source source,
      Table table,
      @Nullable Input input,
      CheckNames names,
      DrawSpace drawSpace,
      Labels.Models models) {
    this.drawSpace = drawSpace;
    this.upstream = input == null ? null : input.owner().upstream();
    this.engine = source.engine();
    this.table = table;
    if (table.isView()) {
      source.expansion(table);
    }
    this.columns = table.columns();
    List<Integer> primaryKey =
        table.primaryKey().stream()
            .map(name -> table.column(new Text(name, Place.option("source"))))
            .toList();
    this.key =
        input == null || input.key().isEmpty()
            ? primaryKey
            : input.key().stream().map(table::column).distinct().toList();
    boolean keyIsEnforced = !primaryKey.isEmpty() && key.containsAll(primaryKey);
    this.keyIsPrimary = keyIsEnforced && primaryKey.containsAll(key);
    this.identity = new RowIdentity(this, keyIsEnforced);
    this.prior = models.prior(this, Optional.ofNullable(input));
    List<Text> conditions = List.of();
    if (input == null) {
      this.checks = List.of();
    } else {
      CheckBinder binder = new CheckBinder(source, table, input, key);
      this.checks = binder.bind(names, column -> Review.isPossible(this, column));
      conditions = binder.conditions();
      allowed.addAll(binder.allowed());
    }
    this.checked =
        checks.stream().flatMap(check -> check.columns().stream()).collect(Collectors.toSet());
    this.rows = new LabelledRows(source, table, conditions, checks);
    this.unlabelledRows = source.rows(table);
    this.tests = new RowTests(this, source, conditions);
    this.review =
        Optional.ofNullable(input)
            .filter(own -> !own.reviewed().isEmpty())
            .map(own -> models.review(this, own));
    this.place = input == null ? Place.option("source") : input.table().place();
    tableChecks().forEach(rules::requireFitting);
  }

  public Table table() {
    return table;
  }

  /** Whether these are the rows of a port, with the checks that stay on it. */
  public boolean isPort() {
    return table instanceof PortTable;
  }

  public List<Column> columns() {
    return columns;
  }

  /** The column's name in the hash of its draws. */
  public String drawName(int column) {
    return drawSpace.name() + "." + columns.get(column).name().toLowerCase(Locale.ROOT);
  }

  public DrawSpace drawSpace() {
    return drawSpace;
  }

  /** The declared key, or the database's. It may be violated. */
  public List<Integer> key() {
    return key;
  }

  /** The rows, with columns named by position, {@link #flag} and {@link #EXTRA}. */
  public Relation rows() {
    return rows.whole();
  }

  /** The same rows, with at least these columns, their flags, and the outcomes of their checks. */
  public Relation rows(Collection<Integer> wanted) {
    return rows.with(wanted);
  }

  /**
   * The rows of {@link #rows(Collection)} with an {@link #ID}: the verified key, or the row's hash
   * and its ordinal.
   */
  public Relation identifiedRows(Collection<Integer> wanted) {
    return identity.rows(wanted);
  }

  /** All of {@link #rows()}, with an {@link #ID}. */
  public Relation wholeIdentifiedRows() {
    return identifiedRows(Util.range(columns.size()));
  }

  /** The rows that have a flag, as {@link #identifiedRows} but with at least these columns only. */
  public Relation flaggedRows(Collection<Integer> wanted) {
    return flaggedRows.with(wanted);
  }

  /**
   * Announces columns that will be wanted, so that one pass over the table can serve every port.
   */
  public void expectToRead(Collection<Integer> wanted) {
    flaggedRows.expect(wanted);
  }

  /** Whether the row's cell in this column is flagged. */
  public Expr flag(int column) {
    return isChecked(column) ? LabelSql.flag(column) : FALSE;
  }

  /**
   * TRUE if the row is extra or has a flag in one of these columns, and else FALSE or NULL. The
   * engine tests it much faster than a two-valued one.
   */
  public Expr isFlagged(Collection<Integer> among) {
    return LabelSql.anyFailed(
        checks,
        check ->
            check.flagsExtraRows()
                || check.columns().stream()
                    .anyMatch(column -> among.contains(column) && flaggedCells(column) > 0));
  }

  public boolean isChecked(int column) {
    return checked.contains(column);
  }

  public boolean isCheckedForExtraRows() {
    return checks.stream().anyMatch(BoundCheck::flagsExtraRows);
  }

  public long flaggedCells(int column) {
    return isChecked(column) ? flaggedRows.tally().cells().getOrDefault(column, 0L) : 0;
  }

  public long flaggedCells() {
    return checks.isEmpty()
        ? 0
        : flaggedRows.tally().cells().values().stream().mapToLong(Long::longValue).sum();
  }

  public boolean hasExtraRows() {
    return isCheckedForExtraRows() && flaggedRows.tally().extra() > 0;
  }

  public boolean hasFlaggedRows() {
    return flaggedCells() > 0 || hasExtraRows();
  }

  /** Whether the true table may differ from this one. */
  public boolean hasFlags() {
    return hasFlaggedRows() || missedRows.count() > 0 || review().isPresent();
  }

  public long rowCount() {
    return flaggedRows.rowCount();
  }

  public List<CheckCount> checkCounts() {
    return checks.isEmpty() ? List.of() : Problem.at(place, () -> flaggedRows.counts());
  }

  public Set<Integer> expectedColumns() {
    return flaggedRows.expected();
  }

  public List<TableCheck> tableChecks() {
    return Util.range(checks.size()).stream().map(i -> new TableCheck(this, i)).toList();
  }

  /** Warns of weak ground under the values that were drawn. */
  public void warnOfGuesses(Warnings warnings) {
    allowed.forEach(values -> values.warnIfOneIsLost(this, warnings));
    prior.warn(warnings);
    missedRows.warn(warnings);
  }

  /** Whether the key finds a flagged row among the flagged ones, and is the same in its repairs. */
  public boolean keyFindsFlaggedRows() {
    return flaggedRows.tally().keyTellsApart()
        && key.stream().allMatch(column -> flaggedCells(column) == 0);
  }

  /** Whether a flagged cell here takes a fresh value because the column is by itself the key. */
  public boolean isWholeKey(int column) {
    return key.equals(List.of(column));
  }

  /**
   * Whether no two rows share the key, leaving aside flagged keys that only clash with each other.
   * A value that a check states, unlike a fresh one, may be another row's.
   */
  public boolean keyIsVerified() {
    boolean isRepaired = key.size() == 1 && flaggedCells(key.get(0)) > 0;
    return identity.keyHolds(isRepaired)
        && !(isRepaired && repaired(key.get(0)).statedAt().isPresent())
        && missedRows.haveOwnKeys();
  }

  @Override
  public String toString() {
    return table.toString();
  }

  /** The rows without the cost of their checks, under the table's own column names. */
  public Relation unlabelledRows() {
    return unlabelledRows;
  }

  public Engine engine() {
    return engine;
  }

  /** Whether the key is the very one that the database enforces, and so is never NULL. */
  public boolean keyIsPrimary() {
    return keyIsPrimary;
  }

  public Expr keyHash() {
    return hash(cols(key));
  }

  /**
   * Whether it follows from the checks that no flagged cell of the column equals an unflagged one.
   */
  public boolean flagsByValue(int column) {
    return checks.stream()
        .filter(check -> check.columns().contains(column))
        .allMatch(check -> check.heading().byValue());
  }

  public List<BoundCheck> checks() {
    return checks;
  }

  /** The product that declares the table, unless it is the one being assessed. */
  public @Nullable String upstream() {
    return upstream;
  }

  /** TRUE if the row has a flag. */
  public Expr failsAnyCheck() {
    return LabelSql.anyFailed(checks, check -> !check.findsMissedRows());
  }

  /** TRUE if some world may change the row. These are the {@link #flaggedRows}. */
  Expr isSuspect() {
    return or(failsAnyCheck(), LabelSql.ties(checks).map(Expr::isNotNull));
  }

  /** The columns of a flagged row with all that the checks find of it. */
  public Exprs outcomes() {
    return LabelSql.outcomes(checks);
  }

  /** Whether the cell is flagged by a check that names it. */
  public Expr isSurelyFlagged(int column) {
    return LabelSql.anyFailed(
            checks,
            check ->
                check.columns().contains(column)
                    && check.finding() != BoundCheck.OfRow.ONE_WRONG_CELL)
        .isTrue();
  }

  RowRules rules() {
    return rules;
  }

  Set<Integer> tiedChecks() {
    return flaggedRows.tally().tied();
  }

  /** What the checks ask of a repair of this column's cells. */
  public RepairedCell repaired(int column) {
    return cells.computeIfAbsent(
        column, absent -> RepairedCell.of(this, rules, column, prior.passesChecks()));
  }

  /** The parents that its checks with no `fault` may find lost, by their position. */
  Map<Integer, Gap> possibleGaps() {
    return possibleGaps;
  }

  public RowTests tests() {
    return tests;
  }

  /**
   * Its review, if a sheet has a row with a verdict. The sheets are read when this is first asked.
   */
  public Optional<Review> review() {
    return review.filter(sheets -> !sheets.isEmpty());
  }

  /** The {@link #rows(Collection)}, each with any {@link #ID} that {@link #flaggedRows} gives. */
  public Relation rowsAsDrawn(Collection<Integer> wanted) {
    return identity.rowsAsDrawn(wanted, () -> flaggedRows.tally().keyTellsApart());
  }

  /** The column of the labelled rows with a file's own text, where that reads as NULL. */
  public Optional<Expr> strayText(int column) {
    return table.strayTexts().containsKey(column) && isChecked(column)
        ? Optional.of(LabelSql.stray(column))
        : Optional.empty();
  }

  Select rowsAnew() {
    return rows.anew();
  }

  RowIdentity identity() {
    return identity;
  }

  /** The rows that this table lacks, by its own checks and by those of its children. */
  public MissedRows missedRows() {
    return missedRows;
  }

  /** What its checks find absent, here or in a parent, by their position. */
  Map<Integer, Gap> gaps() {
    return gaps;
  }

  public Prior prior() {
    return prior;
  }
}
