package dev.sunstone.app.jdbc;

import dev.sunstone.analysis.Inspection;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Dialect;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Input;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** The tables and ports that a client can browse. */
final class Relations {
  private Relations() {}

  /** One of them. Its columns are read only if they are wanted, since that may load a file. */
  record Relation(
      String schema,
      String name,
      String type,
      String remarks,
      Supplier<List<Column>> columns,
      Supplier<List<String>> key) {}

  /** All of them, in the order that JDBC asks for. */
  static List<Relation> of(Product product, Inspection inspection) {
    List<Relation> all = new ArrayList<>();
    for (Table table : inspection.source().catalog().tables()) {
      Optional<Input> input = Optional.ofNullable(inspection.source().inputs().get(table));
      if (!table.isUpstream()) {
        all.add(
            new Relation(
                table.schema(),
                table.toString(),
                table.isView() ? "VIEW" : "TABLE",
                input
                    .map(
                        declared ->
                            "input with " + Numbers.count(declared.checks().size(), "check"))
                    .orElse("counts as clean"),
                () -> readable(table::columns),
                () ->
                    input
                        .map(declared -> Sql.map(declared.key(), Text::value))
                        .filter(key -> !key.isEmpty())
                        .orElseGet(table::primaryKey)));
      }
    }
    product
        .ports()
        .forEach(
            port ->
                all.add(
                    port(
                        port.name(),
                        "port",
                        Objects.requireNonNullElse(port.key(), List.of()),
                        inspection)));
    product
        .upstreams()
        .forEach(
            up ->
                all.add(
                    port(
                        up.name().value(),
                        "port of " + product.nameOf(up.product()),
                        List.of(),
                        inspection)));
    all.sort(
        Comparator.comparing(Relation::type)
            .thenComparing(Relation::schema)
            .thenComparing(Relation::name));
    return all;
  }

  private static Relation port(String name, String remarks, List<Text> key, Inspection inspection) {
    String sql =
        Dialect.standard()
            .print(new dev.sunstone.sql.Relation.Table(Sql.name(Product.PORTS, name)));
    Output whole = Output.adHoc(new Text(sql, Place.option("port " + name)), null);
    return new Relation(
        Product.PORTS,
        name,
        "VIEW",
        remarks,
        () -> readable(() -> inspection.columns(whole)),
        () -> Sql.map(key, Text::value));
  }

  /** One bad file or port must not hide the others. A query of it gets the error. */
  private static List<Column> readable(Supplier<List<Column>> columns) {
    try {
      return columns.get();
    } catch (Problem problem) {
      problem.rethrowIfOfSource();
      return List.of();
    }
  }
}
