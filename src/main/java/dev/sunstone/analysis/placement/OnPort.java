package dev.sunstone.analysis.placement;

import static dev.sunstone.sql.Dsl.selectAll;

import dev.sunstone.catalog.Table;
import dev.sunstone.check.Failures;
import dev.sunstone.connector.Dialect;
import dev.sunstone.plan.ColumnLineage;
import dev.sunstone.plan.PortKey;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.product.Input;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.util.Pair;

/**
 * A check whose verdicts only its port's own rows can give. It stayed there, or its moved form
 * speaks of today's rows alone.
 */
public record OnPort(PlannedPort port, Check check) {
  /** The check over the port's columns. */
  public Failures failures(Source source) {
    Input input = port.input(key().orElse(List.of()), List.of());
    return new Failures(source, port.outline(source), input, key().isPresent(), check);
  }

  private Optional<List<Integer>> key() {
    return Optional.ofNullable(port.port().key())
        .map(names -> Sql.map(names, port::column))
        .or(() -> PortKey.infer(port.plan()));
  }

  /** The port's rows, in SQL that is linked already. */
  public Relation rows() {
    String all =
        Dialect.standard()
            .print(selectAll(new Relation.Table(Sql.name(Product.PORTS, port.port().name()))));
    return new Relation.UserQuery(
        port.scope().sql(Output.adHoc(new Text(all, check.place()), null)).value(), Map.of());
  }

  /**
   * The source columns whose errors it may flag. A sum is there while one of its values is, and so
   * is a computed value that COALESCE fills in.
   */
  public Stream<Pair<Table, Integer>> guarded() {
    List<Set<ColumnLineage.Origin>> origins = ColumnLineage.of(port.plan()).attributes();
    boolean needsCopy = check.rule() instanceof Check.Fullness;
    return check.columns().stream()
        .flatMap(column -> origins.get(port.column(column)).stream())
        .filter(
            origin ->
                needsCopy ? origin.use() == ColumnLineage.Use.IDENTITY : origin.use().isDirect())
        .map(origin -> Pair.of(origin.column().table().table(), origin.column().position()));
  }
}
