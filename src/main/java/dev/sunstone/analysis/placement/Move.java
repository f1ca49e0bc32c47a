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
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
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
    Optional<Integer> anchor =
        check.rule() instanceof Check.Unique rule
            ? uniqueParts(port, rule).stream()
                .flatMap(part -> columnsIn(port, part).stream())
                .findFirst()
            : check.columns().stream().findFirst().map(port::column);
    List<Move> moves =
        anchor.stream()
            .flatMap(column -> port.behind(column, source.engine().dialect()).stream())
            .map(row -> new Move(source, port, parents, check, row))
            .toList();
    return moves.stream().allMatch(Move::isSound) ? moves : List.of();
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

  /** What a row must meet for the check to look at it. */
  Exprs scope() {
    Stream<Expr> own = Stream.ofNullable(check.where()).map(where -> user(overRow(where.value())));
    return list(Stream.concat(row.filters().stream(), own).distinct().toList());
  }

  /** The `where` of a check that looks at the rows which meet the conditions. */
  @Nullable Text where(Exprs conditions) {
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
    boolean keepsItsType =
        terms.stream().allMatch(Term::isCopy)
            && !(rule instanceof Check.Consistency)
            && parents.portOf(check).isEmpty()
            && check.flag() == null;
    return keepsItsType
        ? check.as(copied(check.columns()), where, rule)
        : check.as(List.of(flagged(terms.get(0))), where, condition(terms));
  }

  /** Whether the port has a row with the values that it would show of this one. */
  Expr isShown() {
    Relation shown = select(shownHash(i -> col(PlannedPort.cell(i)))).from(port.rows(source));
    Expr isShown = shownHash(i -> term(i).value()).in(shown);
    return scope().isEmpty() ? isShown : when(and(scope()), isShown);
  }

  private Expr shownHash(Function<Integer, Expr> cell) {
    List<ColumnType> types = Column.types(port.columns());
    List<Integer> shown = row.terms().keySet().stream().sorted().toList();
    return hash(each(shown, i -> cell.apply(i).cast(types.get(i)).comparable(types.get(i))));
  }

  /**
   * The source columns of which nothing says which is wrong. There are none unless there are
   * several.
   */
  List<String> suspects() {
    List<String> reads =
        check.flag() != null || check.columns().isEmpty()
            ? List.of()
            : term(port.column(check.columns().get(0))).reads();
    return reads.size() > 1 ? reads : List.of();
  }

  private boolean isSound() {
    Check.Rule rule = check.rule();
    List<Text> sql =
        rule instanceof Check.Unique unique
            ? Sql.concat(check.sql(), uniqueParts(port, unique))
            : check.sql();
    List<Text> named =
        rule instanceof Check.Dependency dependency
            ? Sql.concat(check.columns(), dependency.determinedBy())
            : check.columns();
    boolean isOfOneRow =
        sql.stream()
                .allMatch(
                    each ->
                        Volatility.isRowWise(each.value())
                            && row.terms().keySet().containsAll(columnsIn(port, each)))
            && row.terms().keySet().containsAll(named.stream().map(port::column).toList());
    if (rule instanceof Check.Unique || rule instanceof Check.Dependency) {
      return isOfOneRow
          && row.hazards().isEmpty()
          && named.stream().allMatch(column -> term(port.column(column)).isCopy());
    }
    // The NULLs that an outer join adds are in no cell of the source.
    return isOfOneRow
        && (rule instanceof Check.Domain
            || rule instanceof Check.Reference
            || !row.hazards().contains(Hazard.PADDED));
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

  private Text flagged(Term term) {
    Text chosen = check.flag();
    return text(
        term.reads()
            .get(
                chosen == null
                    ? 0
                    : Names.find(
                        chosen,
                        term.reads(),
                        check.columns().get(0) + " is not computed from the source column")));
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

  private static List<Integer> columnsIn(PlannedPort port, Text sql) {
    return port.columnCalled(sql.value())
        .map(List::of)
        .orElseGet(
            () ->
                SqlText.spelledNames(sql.value())
                    .flatMap(name -> port.columnCalled(name).stream())
                    .toList());
  }
}
