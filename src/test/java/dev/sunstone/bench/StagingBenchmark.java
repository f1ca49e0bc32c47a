package dev.sunstone.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;

/** Ten million rows of another database, copied and assessed under a small heap. */
final class StagingBenchmark {
  private StagingBenchmark() {}

  static void run() throws Exception {
    Benchmark.header("Rows", "Reading over JDBC, s", "Assessing, s", "Assessing / reading");
    for (int rows : new int[] {1_000_000, 10_000_000}) {
      Path file = Benchmark.FOLDER.resolve("sales-" + rows + ".sqlite").toAbsolutePath();
      String url = "jdbc:sqlite:" + file;
      Path product =
          new Folder(Benchmark.FOLDER)
              .write(
                  "product.yaml",
                  """
                  source: %s
                  inputs:
                    sales: {checks: [{type: fullness, column: amount}]}
                  outputs:
                    by_shop: {sql: "SELECT shop, SUM(amount) AS total FROM sales GROUP BY shop"}
                  """
                      .formatted(url));
      Files.deleteIfExists(file);
      Folder.execute(
          url,
          "CREATE TABLE sales (id INTEGER PRIMARY KEY, shop INTEGER, amount INTEGER, note TEXT)",
          "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < "
              + rows
              + ") INSERT INTO sales SELECT i, i % 997, CASE WHEN i % 100 > 0 THEN i % 4999 END,"
              + " 'sale ' || i FROM n");
      try (Connection connection = DriverManager.getConnection(url)) {
        double[] seconds =
            Stopwatch.medians(
                3,
                () -> Benchmark.read(connection, "SELECT id, shop, amount FROM sales"),
                () ->
                    assertThat(Benchmark.succeeded(Cli.json("assess", product)).flagged().values())
                        .containsExactly(rows / 100L));
        Benchmark.row(Numbers.count(rows), seconds[0], seconds[1], seconds[1] / seconds[0]);
      }
    }
    Benchmark.printHeap();
  }
}
