package dev.sunstone.analysis.verify;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.analysis.assess.PortQuery;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.analysis.proof.Claim;
import dev.sunstone.eval.compare.Keys;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.product.Property;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;

/**
 * A property of containment or uniqueness, with its names resolved.
 *
 * @param columns the port's columns that it is about
 * @param contained the query whose rows they must hold, or nothing if they must be unique
 */
record RowProperty(PortQuery port, List<Integer> columns, Optional<PortQuery> contained) {
  static RowProperty of(Run run, Output output, PortQuery port, Property property) {
    if (property.demand() instanceof Property.Unique unique) {
      return new RowProperty(
          port, unique.columns().stream().map(port::column).distinct().toList(), Optional.empty());
    }
    Text sql = ((Property.Contains) property.demand()).query();
    PortQuery query = new PortQuery(run, output.helper(property, sql), null);
    List<Integer> columns =
        query.columns().stream().map(column -> port.column(sql.withValue(column.name()))).toList();
    Ord.forEach(
        columns,
        (column, i) ->
            requireComparable(port.columns().get(column), query.columns().get(i).type(), sql));
    return new RowProperty(port, columns, Optional.of(query));
  }

  List<PortQuery> queries() {
    return Stream.concat(Stream.of(port), contained.stream()).toList();
  }

  Optional<Claim> claim() {
    Optional<TrackedRel> plan = port.planForProof();
    return plan.isEmpty() || contained.isEmpty()
        ? plan.map(own -> new Claim.Unique(own, columns))
        : contained
            .get()
            .planForProof()
            .map(query -> new Claim.Contains(plan.get(), columns, query));
  }

  List<Column> counterexampleColumns() {
    List<Column> repeated =
        Sql.concat(
            Sql.map(columns, port.columns()::get), List.of(new Column("_rows", ColumnType.BIGINT)));
    return RowList.namedApart(contained.map(PortQuery::columns).orElse(repeated));
  }

  /** A query of the rows that refute it. */
  Relation counterexamples() {
    Relation rows = port.ownRows();
    if (contained.isEmpty()) {
      return Keys.repeated(rows, columns);
    }
    PortQuery wanted = contained.get();
    Relation absent =
        new Relation.Except(
            select(cols(columns.size())).from(wanted.ownRows()),
            select(cols(columns).byPosition()).from(rows));
    if (!mayRound()) {
      return absent;
    }
    Exprs isNear =
        each(
            Util.range(columns.size()),
            i -> {
              Expr own = col("near", columns.get(i));
              return wanted.columns().get(i).type().isFloat()
                  ? wanted.wholeRow().same(i, own, col("absent", i))
                  : own.agreesWith(col("absent", i));
            });
    return select(cols(columns.size()).of("absent"))
        .from(absent.as("absent"))
        .leftJoin(selectAll(rows).plus(lit(1).as("present")).as("near"), isNear)
        .where(col("present").isNull());
  }

  /** Two sums of the same floats may differ in their last digits. */
  private boolean mayRound() {
    return contained
            .filter(query -> Column.types(query.columns()).stream().anyMatch(ColumnType::isFloat))
            .isPresent()
        && queries().stream().anyMatch(PortQuery::aggregates);
  }

  /**
   * An engine would cast one side silently, and so find 7 in '007', or two integers in one float.
   */
  private static void requireComparable(Column own, ColumnType other, Text sql) {
    ColumnType type = own.type();
    boolean isRounded = type.isNumeric() && other.isNumeric() && type.isFloat() != other.isFloat();
    if (isRounded || (type.isText() != other.isText() && (type.isNumeric() || other.isNumeric()))) {
      throw Problem.input(
          sql.place(),
          "column %s is %s in the port and %s here. Cast it to the port's type."
              .formatted(own.name(), own.type().sql(), other.sql()));
    }
  }
}
