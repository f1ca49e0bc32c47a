package dev.sunstone.analysis.change;

import static dev.sunstone.sql.Dsl.cols;
import static dev.sunstone.sql.Dsl.lit;
import static dev.sunstone.sql.Dsl.select;
import static dev.sunstone.sql.Dsl.selectAll;
import static dev.sunstone.sql.Dsl.unionAll;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.BiMap;
import dev.sunstone.analysis.assess.PortQuery;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.eval.compare.Tally;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * How a port's rows differ today, with the base's as the reference. They are compared in the
 * columns that both have.
 *
 * @param columns those that differ
 */
public record RowChange(
    String port,
    List<String> key,
    Counts counts,
    List<InColumn> columns,
    List<String> addedColumns,
    List<String> removedColumns) {
  /** With no {@code bias} unless the column has figures. */
  public record InColumn(String name, double wrong, @Nullable Double bias) {}

  /** Nothing if the two give the same. */
  static Optional<RowChange> of(Version version, PortQuery query, Version base, PortQuery earlier) {
    List<Column> ours = query.columns();
    List<Column> theirs = earlier.columns();
    if (ours.equals(theirs) && query.ownFingerprint().equals(earlier.ownFingerprint())) {
      return Optional.empty();
    }
    BiMap<Integer, Integer> common = Version.common(ours, theirs);
    List<Integer> shared = List.copyOf(common.keySet());
    Source source = version.run().source();
    Source other = base.run().source();
    EmbeddedEngine engine = source.embedded();
    // With no column in common, the rows are still counted.
    Function<Collection<Integer>, Exprs> cells = columns -> cols(columns).plus(lit(1)).byPosition();
    Relation now = select(cells.apply(shared)).from(source.result(query.text()).table());
    Relation before =
        other
            .embedded()
            .copyTo(
                engine,
                select(cells.apply(common.values())).from(other.result(earlier.text()).table()));
    List<Column> types = engine.describe(unionAll(now, selectAll(before)));
    Shape whole = query.shape();
    List<Integer> key = whole.key().stream().filter(shared::contains).toList();
    if (key.size() == shared.size()) {
      // The base may have shown a key that the new rows do not.
      key =
          earlier.shape().key().stream()
              .filter(common::containsValue)
              .map(common.inverse()::get)
              .toList();
    }
    List<Column> columns =
        Sql.map(
            Ord.zip(types),
            own ->
                new Column(
                    own.i < shared.size() ? ours.get(shared.get(own.i)).name() : "", own.e.type()));
    Shape shape =
        new Shape(
            columns,
            Sql.map(key, shared::indexOf),
            Map.of(),
            whole.identifiers().stream().map(shared::indexOf).collect(Collectors.toSet()),
            whole.ranks().stream().map(shared::indexOf).collect(Collectors.toSet()));
    Tally tally = Comparison.of(engine, shape, now, before);
    RowChange change =
        new RowChange(
            query.name(),
            shape.keyNames(),
            tally.mean(),
            Util.range(shared.size()).stream()
                .map(
                    i ->
                        new InColumn(
                            columns.get(i).name(),
                            tally.cells().get(i).wrong(),
                            shape.isMeasured(i) ? tally.cells().get(i).bias() : null))
                .filter(
                    own ->
                        own.wrong > 0 || Math.abs(requireNonNullElse(own.bias, 0.0)) > Shift.NOISE)
                .toList(),
            outside(ours, common.keySet()),
            outside(theirs, common.values()));
    return Optional.of(change)
        .filter(own -> own.hasOtherRows() || common.size() < Math.max(ours.size(), theirs.size()));
  }

  public boolean hasOtherRows() {
    return counts.different() + counts.missed() + counts.extra() > 0;
  }

  private static List<String> outside(List<Column> columns, Set<Integer> common) {
    return Ord.zip(columns).stream()
        .filter(own -> !common.contains(own.i))
        .map(own -> own.e.name())
        .toList();
  }
}
