package dev.sunstone.eval.worlds;

import dev.sunstone.analysis.assess.TableModels;
import dev.sunstone.check.Labels;
import dev.sunstone.connector.Activity;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.eval.repairs.Repairs;
import dev.sunstone.frontend.Planner;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.ProductReader;
import dev.sunstone.source.Source;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The rows of world 0 as the lowered plan gives them, and as the database itself does. */
public final class ObservedWorld {
  private ObservedWorld() {}

  /** World 0 of each port, taken from a statement that evaluates repairs too. */
  public static Map<String, List<List<Object>>> of(Path file) {
    Product product = ProductReader.read(file);
    try (Source source =
        Source.open(
            product.source(),
            product,
            Instant.now(),
            Source.Copying.AT_ONCE,
            new Activity(),
            new Warnings())) {
      Labels labels = new Labels(source, new TableModels(new Warnings()));
      Planner planner = new Planner(source);
      Repairs draws = new Repairs(source.engine(), 1, 2);
      Map<String, List<List<Object>>> ports = new LinkedHashMap<>();
      for (Output output : product.outputs()) {
        String sql = source.reach(source.sql(output).value());
        TrackedRel plan =
            new ProductPlan(labels, draws)
                .of(planner.plan(output, output.name(), sql, source.describe(output.sql(), sql)));
        Lowering lowering =
            new Lowering(
                source.engine(),
                new BatchRun(source, draws, new Batch(0, 2), Sharing.NONE),
                plan,
                false);
        Block rows = lowering.lower(plan, false).within(Masks.only(0));
        ports.put(
            output.name(), source.engine().read(rows.select(rows.values()), ObservedWorld::rows));
      }
      return ports;
    }
  }

  public static List<List<Object>> own(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      return rows(statement.executeQuery(sql));
    }
  }

  private static List<List<Object>> rows(ResultSet result) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    while (result.next()) {
      List<Object> row = new ArrayList<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        row.add(
            result.getObject(i) instanceof Double real
                ? String.format(Locale.ROOT, "%.10e", real)
                : result.getString(i));
      }
      rows.add(row);
    }
    return rows;
  }
}
