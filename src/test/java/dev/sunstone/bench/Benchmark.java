package dev.sunstone.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import dev.sunstone.tpch.Fault;
import dev.sunstone.tpch.Tpch;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.apache.commons.math3.stat.StatUtils;

/** Runs one benchmark, and prints its table as Markdown. {@code bin/benchmark} starts it. */
public final class Benchmark {
  static final Path FOLDER = Path.of(System.getProperty("benchmark.folder", "target/benchmark"));

  static final List<Integer> ALL_QUERIES = Util.range(1, Tpch.QUERIES + 1);

  private Benchmark() {}

  public static void main(String[] arguments) throws Exception {
    List<String> rest = Stream.of(arguments).skip(1).toList();
    switch (arguments.length == 0 ? "" : arguments[0]) {
      case "product" -> ProductBenchmark.inFile();
      case "postgres" -> ProductBenchmark.inServer(Server.POSTGRES, 0.1, 3);
      case "spark" -> ProductBenchmark.inServer(Server.SPARK, 0.1, 1);
      case "queries" -> QueryBenchmark.run(queries(rest));
      case "shapes" -> ShapeBenchmark.run();
      case "memory" -> ShapeBenchmark.memory();
      case "priors" -> PriorBenchmark.run(rest.isEmpty() ? 25 : Integer.parseInt(rest.get(0)));

      case "figures" -> FigureBenchmark.run(rest);
      case "checks" -> ReviewBenchmark.accuracy(rest);
      case "injected" -> ReviewBenchmark.injected(rest);
      case "sales" -> SalesBenchmark.run();
      case "suggestions" -> FixBenchmark.suggestions(rest);
      case "tenths" -> FixBenchmark.tenths();
      case "reviewed" -> ReviewBenchmark.cost();
      case "dbt" -> DbtBenchmark.models();
      case "whatif" -> DbtBenchmark.whatIf();
      case "compare" -> DbtBenchmark.compare(Path.of(Iterables.getOnlyElement(rest)));
      case "csv" -> CsvBenchmark.run(Iterables.getOnlyElement(rest));
      case "refresh" -> RefreshBenchmark.run();
      case "split" -> SplitBenchmark.run();
      case "staging" -> StagingBenchmark.run();
      case "paper" -> PaperBenchmark.run(Path.of(Iterables.getOnlyElement(rest)));
      default -> throw new IllegalArgumentException("See bin/benchmark for the names.");
    }
  }

  private static List<Integer> queries(List<String> arguments) {
    return arguments.isEmpty() ? ALL_QUERIES : arguments.stream().map(Integer::valueOf).toList();
  }

  static <T> double mean(List<T> timings, ToDoubleFunction<T> figure) {
    return StatUtils.geometricMean(timings.stream().mapToDouble(figure).toArray());
  }

  static Tpch tpch(double scale) throws IOException, SQLException {
    return new Tpch(FOLDER.resolve("tpch-" + scale + ".duckdb"), Fault.USUAL, 100).generate(scale);
  }

  static Connection readOnly(Tpch tpch) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("duckdb.read_only", "true");
    return DriverManager.getConnection(tpch.url(), settings);
  }

  /** All the queries as the ports of one product. */
  static Path wholeProduct(Tpch tpch, String source) {
    Map<String, String> ports = new LinkedHashMap<>();
    ALL_QUERIES.forEach(number -> ports.put("q" + number, Tpch.query(number)));
    return new Folder(FOLDER)
        .write(
            "product.yaml",
            tpch.product(source, Sql.map(TpchTable.getTables(), TpchTable::getTableName), ports));
  }

  /** A refusal is quick, and must not pass for a good time. */
  static Cli succeeded(Cli run) {
    assertThat(run.code()).as(run.err()).isZero();
    return run;
  }

  static void header(String... titles) {
    row((Object[]) titles);
    System.out.println("|---".repeat(titles.length) + "|");
  }

  static void row(Object... cells) {
    System.out.println(
        Stream.of(cells)
            .map(
                cell ->
                    cell instanceof Double
                        ? String.format(Locale.ROOT, "%.2f", cell)
                        : cell.toString())
            .collect(joining(" | ", "| ", " |")));
  }

  static void printHeap() {
    System.out.printf("%nThe heap was limited to %d MB.%n", Runtime.getRuntime().maxMemory() >> 20);
  }

  /** Takes every cell of a result, and does nothing with it. */
  static void read(Connection connection, String select) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(select)) {
      Object[] row = new Object[rows.getMetaData().getColumnCount()];
      while (rows.next()) {
        for (int i = 0; i < row.length; i++) {
          row[i] = rows.getObject(i + 1);
        }
      }
    }
  }
}
