package dev.sunstone.analysis.placement;

import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNull;

import dev.sunstone.catalog.Table;
import dev.sunstone.check.DomainSql;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.plan.SourceRow;
import dev.sunstone.plan.SourceRow.Hazard;
import dev.sunstone.plan.SourceRow.Term;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A port's check in the terms of one source row. It looks only at the rows that pass the port's
 * filters.
 */
record Move(Source source, PlannedPort port, Parents parents, Check check, SourceRow row) {
  /** One for each branch of a union, or none if the check must stay on the port. */
  static List<Move> of(Source source, PlannedPort port, Parents parents, Check check) {
    List<Integer> anchors =
        check.rule() instanceof Check.Unique rule
            ? uniqueParts(port, rule).stream()
                .flatMap(part -> port.columnsIn(part).stream())
                .toList()
            : Sql.map(check.columns(), port::column);
    // A column that is a constant leads to no row, though another may.
    return anchors.stream()
        .map(column -> port.behind(column, source.engine().dialect()))
        .filter(rows -> !rows.isEmpty())
        .findFirst()
        .map(rows -> Sql.map(rows, row -> new Move(source, port, parents, check, row)))
        .filter(moves -> moves.stream().allMatch(Move::isSound))
        .orElse(List.of());
  }

  Table table() {
    return row.table();
  }

  /**
   * Whether the port may lack a row that passes its filters, which the check would then flag for
   * nothing.
   */
  boolean looksTooFar() {
    return row.hazards().contains(Hazard.DROPPED);
  }

  /**
   * Whether it is a `unique` check whose verdicts on the port and on the table may differ, as above
   * a join. It moves only for the rows that {@link #repeats}, and also stays.
   */
  boolean isPartial() {
    return check.rule() instanceof Check.Unique && !row.hazards().isEmpty();
  }

  /** A `fullness` check cannot if its value is there even in a row of NULLs, as under COALESCE. */
  boolean canFail() {
    if (!(check.rule() instanceof Check.Fullness)
        || term(port.column(check.columns().get(0))).isCopy()) {
      return true;
    }
    Relation nulls = select(each(table().columns(), own -> NULL.cast(own.type()).as(own.name())));
    Expr value = term(port.column(check.columns().get(0))).value();
    return source
        .engine()
        .exists(select(lit(1)).from(nulls.as(table().name())).where(value.isNull()));
  }

  /** What a row must meet for the check to look at it. */
  Exprs scope() {
    Stream<Expr> own = Stream.ofNullable(check.where()).map(where -> user(overRow(where.value())));
    return list(Stream.concat(row.filters().stream(), own).distinct().toList());
  }

  /** The `where` of a check that looks at the rows which meet the conditions. */
  private @Nullable Text where(Exprs conditions) {
    return conditions.isEmpty() ? null : text(and(conditions));
  }

  Check moved() {
    Text where = where(scope());
    Check.Rule rule = check.rule();
    if (rule instanceof Check.Unique unique) {
      return check.as(
          List.of(),
          where,
          new Check.Unique(
              uniqueParts(port, unique).stream()
                  .map(
                      part ->
                          text(
                              port.columnCalled(part.value())
                                  .map(this::term)
                                  .map(term -> term.isCopy() ? term.reads().get(0) : sql(term))
                                  .orElseGet(() -> overRow(part.value()))))
                  .toList(),
              unique.keep() == null ? null : text(overRow(unique.keep().value()))));
    }
    List<Term> terms = check.columns().stream().map(port::column).map(this::term).toList();
    if (rule instanceof Check.Dependency dependency) {
      rule = new Check.Dependency(copied(dependency.determinedBy()));
    }
    List<Text> suspects = suspects(terms);
    boolean keepsItsType =
        terms.stream().allMatch(Term::isCopy)
            && !(rule instanceof Check.Consistency)
            && parents.portOf(check).isEmpty()
            && suspects.size() == terms.size();
    Text shouldBe = check.shouldBe();
    return check
        .as(suspects, where, keepsItsType ? rule : condition(terms))
        .stating(shouldBe == null ? null : shouldBe.withValue(valueOverRow(shouldBe.value())));
  }

  /** Whether the port has a row with the values that it would show of this one. */
  Expr isShown() {
    return isAmong(port.rows(source));
  }

  /** Whether it {@link #isShown} in a row whose key repeats in the port today. */
  Expr repeats() {
    Function<Text, Expr> overCells = sql -> user(port.overCells(sql.value()));
    Exprs key = each(uniqueParts(port, (Check.Unique) check.rule()), overCells);
    Expr twins = col("sunstone_twins");
    Relation counted =
        selectAll(port.rows(source))
            .plus(count().over(partitionBy(key)).as(twins))
            .where(each(Stream.ofNullable(check.where()).toList(), overCells));
    return isAmong(selectAll(counted).where(twins.gt(1)));
  }

  private Expr isAmong(From portRows) {
    Relation shown = select(shownHash(i -> col(PlannedPort.cell(i)))).from(portRows);
    Expr isShown = shownHash(i -> term(i).value()).in(shown);
    return scope().isEmpty() ? isShown : when(and(scope()), isShown);
  }

  private Expr shownHash(Function<Integer, Expr> cell) {
    List<ColumnType> types = Column.types(port.columns());
    List<Integer> shown = row.terms().keySet().stream().sorted().toList();
    return hash(each(shown, i -> cell.apply(i).cast(types.get(i)).comparable(types.get(i))));
  }

  /** The source columns that may be wrong: the one that `flag` names, or else all that are read. */
  private List<Text> suspects(List<Term> terms) {
    List<String> reads = terms.stream().flatMap(term -> term.reads().stream()).distinct().toList();
    if (check.flag() == null) {
      return Sql.map(reads, this::text);
    }
    String lack =
        Sql.list(check.columns(), Text::value) + " is not computed from the source column";
    return List.of(text(reads.get(Names.find(check.flag(), reads, lack))));
  }

  private boolean isSound() {
    Check.Rule rule = check.rule();
    List<Text> tested = check.stating(null).sql();
    List<Text> sql =
        rule instanceof Check.Unique unique
            ? Sql.concat(tested, uniqueParts(port, unique))
            : tested;
    List<Text> named =
        rule instanceof Check.Dependency dependency
            ? Sql.concat(check.columns(), dependency.determinedBy())
            : check.columns();
    boolean isOfOneRow =
        sql.stream()
                .allMatch(
                    each ->
                        Volatility.isRowWise(each.value())
                            && row.terms().keySet().containsAll(port.columnsIn(each)))
            && row.terms().keySet().containsAll(named.stream().map(port::column).toList());
    if (!isOfOneRow || (check.shouldBe() != null && !canState(check.shouldBe()))) {
      return false;
    } else if (rule instanceof Check.Unique) {
      // Rows that share the key may be the sound parts of one group.
      return !row.hazards().contains(Hazard.GROUPED);
    } else if (rule instanceof Check.Dependency) {
      return row.hazards().isEmpty()
          && named.stream().allMatch(column -> term(port.column(column)).isCopy());
    }
    // The NULLs that an outer join adds are in no cell of the source.
    return rule instanceof Check.Domain
        || rule instanceof Check.Reference
        || !row.hazards().contains(Hazard.PADDED);
  }

  /** Whether the true value of the port's cell is that of a source cell, and can be found there. */
  private boolean canState(Text shouldBe) {
    List<Integer> read = port.columnsIn(shouldBe);
    if (!term(port.column(check.columns().get(0))).isCopy()
        || !row.terms().keySet().containsAll(read)) {
      return false;
    }
    // In a sub-query a name may be another table's, so none may change, or come to mean this one.
    return Volatility.isRowWise(shouldBe.value())
        || (read.stream().allMatch(this::keepsItsName) && !isCapturedIn(shouldBe.value()));
  }

  private boolean keepsItsName(int column) {
    return term(column).value() instanceof Expr.Ref cell
        && cell.name().equalsIgnoreCase(port.columns().get(column).name());
  }

  private boolean isCapturedIn(String sql) {
    return SqlText.spelledNames(sql).anyMatch(table().name()::equalsIgnoreCase);
  }

  /**
   * A sub-query tells the row's columns from its own by the port's name, and now by the table's.
   */
  private String valueOverRow(String sql) {
    if (Volatility.isRowWise(sql)) {
      return overRow(sql);
    }
    Map<String, String> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    names.put(port.port().name(), table().name());
    return SqlText.withQualifiers(sql, names);
  }

  private Check.Consistency condition(List<Term> terms) {
    Exprs values = each(terms, Term::value);
    if (check.rule() instanceof Check.Reference) {
      return parents.condition(check, values);
    } else if (check.rule() instanceof Check.Consistency rule) {
      return new Check.Consistency(text(overRow(rule.condition().value())));
    } else if (check.rule() instanceof Check.Domain rule) {
      int column = port.column(check.columns().get(0));
      Expr holds = DomainSql.condition(source.engine(), port.outline(source), column, rule);
      return new Check.Consistency(text(holds.replace(cell -> values.get(0))));
    }
    return new Check.Consistency(text(values.get(0).isNotNull()));
  }

  private List<Text> copied(List<Text> columns) {
    return columns.stream().map(column -> text(term(port.column(column)).reads().get(0))).toList();
  }

  /** A name that needs no change keeps its spelling, since it may be a keyword. */
  private String overRow(String sql) {
    return SqlText.withNames(
        sql,
        name ->
            port.columnCalled(name)
                .map(this::term)
                .filter(term -> !term.value().equals(col(name)))
                .map(this::sql));
  }

  private Term term(int column) {
    return requireNonNull(row.terms().get(column));
  }

  private String sql(Term term) {
    return text(term.value()).value();
  }

  /** A check takes SQL as text. */
  Text text(Expr value) {
    return text(source.engine().dialect().print(value));
  }

  private Text text(String value) {
    return new Text(value, check.place());
  }

  private static List<Text> uniqueParts(PlannedPort port, Check.Unique rule) {
    return rule.by().isEmpty()
        ? Objects.requireNonNullElse(port.port().key(), List.of())
        : rule.by();
  }
}
