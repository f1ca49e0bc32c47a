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
import dev.sunstone.product.Upstream;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A table or a port that a client can browse. Its columns are read only if they are wanted, since
 * that may load a file.
 */
record Browsable(
    String schema,
    String name,
    String type,
    String remarks,
    Supplier<List<Column>> read,
    Supplier<List<String>> key) {
  /** All of them, in the order that JDBC asks for. */
  static List<Browsable> of(Product product, Inspection inspection) {
    List<Browsable> all = new ArrayList<>();
    for (Table table : inspection.source().catalog().tables()) {
      if (!table.isUpstream()) {
        all.add(table(table, inspection.source().inputs().get(table)));
      }
    }
    for (Output port : product.ports()) {
      all.add(
          port(port.name(), "port", Objects.requireNonNullElse(port.key(), List.of()), inspection));
    }
    for (Upstream up : product.upstreams()) {
      all.add(
          port(
              up.name().value(), "port of " + product.nameOf(up.product()), List.of(), inspection));
    }
    all.sort(
        Comparator.comparing(Browsable::type)
            .thenComparing(Browsable::schema)
            .thenComparing(Browsable::name));
    return all;
  }

  /** One bad file or port must not hide the others. A query of it gets the error. */
  List<Column> columns() {
    try {
      return read.get();
    } catch (Problem problem) {
      problem.rethrowIfOfSource();
      return List.of();
    }
  }

  private static Browsable table(Table table, @Nullable Input input) {
    List<String> key = input == null ? List.of() : Sql.map(input.key(), Text::value);
    return new Browsable(
        table.schema(),
        table.toString(),
        table.isView() ? "VIEW" : "TABLE",
        input == null
            ? "counts as clean"
            : "input with " + Numbers.count(input.checks().size(), "check"),
        table::columns,
        () -> key.isEmpty() ? table.primaryKey() : key);
  }

  private static Browsable port(
      String name, String remarks, List<Text> key, Inspection inspection) {
    String sql = Dialect.standard().print(new Relation.Table(Sql.name(Product.PORTS, name)));
    Output whole = Output.adHoc(new Text(sql, Place.option("port " + name)), null);
    return new Browsable(
        Product.PORTS,
        name,
        "VIEW",
        remarks,
        () -> inspection.columns(whole),
        () -> Sql.map(key, Text::value));
  }
}
