package dev.sunstone.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.tpch.Fault;
import dev.sunstone.tpch.Tpch;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The cost of {@code split} on TPC-H orders joined to customers, against reading the same columns.
 */
final class SplitBenchmark {
  private static final int ROUNDS = 5;
  private static final String ORDERS = "o_orderkey, o_orderdate, o_totalprice";
  private static final String CUSTOMERS = "c_name, c_mktsegment";
  private static final String PORT =
      "SELECT "
          + ORDERS
          + ", "
          + CUSTOMERS
          + " FROM orders JOIN customer ON c_custkey = o_custkey WHERE o_orderdate >= DATE"
          + " '1995-01-01' AND c_mktsegment <> 'MACHINERY'";

  private SplitBenchmark() {}

  static void run() throws Exception {
    Benchmark.header(
        "Scale",
        "Orders",
        "Reading over JDBC, s",
        "`split`, s",
        "`split` / reading",
        "By default, s",
        "By default / reading");
    List<Double> times = new ArrayList<>();
    for (double scale : new double[] {0.1, 1}) {
      Tpch tpch = Benchmark.tpch(scale);
      // A lookup through a flagged foreign key is outside the plans on which split is exact.
      List<Fault> checked =
          Fault.USUAL.stream().filter(fault -> !fault.column().equals("o_custkey")).toList();
      Path product =
          new Folder(Benchmark.FOLDER)
              .write(
                  "product.yaml",
                  new Tpch(tpch.file(), checked, tpch.oneIn())
                      .product(
                          tpch.url(),
                          List.of("orders", "customer"),
                          Map.of("orders_with_customers", PORT)));
      try (Connection connection = Benchmark.readOnly(tpch)) {
        Stopwatch.Work reading =
            () -> {
              Benchmark.read(connection, "SELECT o_custkey, " + ORDERS + " FROM orders");
              Benchmark.read(connection, "SELECT c_custkey, " + CUSTOMERS + " FROM customer");
            };
        Stopwatch.Work split = () -> split(product, "--prior", "marginal", "--worlds", 1);
        Stopwatch.Work byDefault = () -> split(product);
        Stopwatch.medians(2, reading, split, byDefault);
        double[] seconds = Stopwatch.medians(ROUNDS, reading, split, byDefault);
        Benchmark.row(
            Double.toString(scale),
            Numbers.count(1_500_000 * scale),
            seconds[0],
            seconds[1],
            seconds[1] / seconds[0],
            seconds[2],
            seconds[2] / seconds[0]);
        times.add(seconds[1]);
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%nTen times the rows take %.1f times as long.%n",
        times.get(1) / times.get(0));
    Benchmark.printHeap();
  }

  private static void split(Path product, Object... options) {
    assertThat(
            Benchmark.succeeded(Cli.json("assess", product, "--method", "split", options))
                .warnings())
        .isEmpty();
  }
}
