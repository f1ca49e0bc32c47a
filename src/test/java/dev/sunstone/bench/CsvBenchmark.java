package dev.sunstone.bench;

import dev.sunstone.support.Folder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Ten million rows of CSV in a heap of 512 MB, against another build of Sunstone. */
final class CsvBenchmark {
  private CsvBenchmark() {}

  static void run(String otherLauncher) throws Exception {
    Path data = Files.createDirectories(Benchmark.FOLDER.resolve("csv/data"));
    Folder.execute(
        "jdbc:duckdb:",
        """
        COPY (SELECT i AS id, 'shop ' || i %% 300 AS shop, DATE '2026-01-01' + CAST(i %% 365 AS INT) AS day,
          CASE WHEN i %% 100 > 0 THEN hash(i) %% 100000 / 100 END AS amount, CASE WHEN i %% 50 = 0 THEN 'late, "again"' END AS note
        FROM range(10000000) r(i)) TO '%s'\
        """
            .formatted(data.resolve("sales.csv")));
    Path product =
        new Folder(data.getParent())
            .product(
                """
                inputs: {sales: {key: id, checks: [{type: fullness, column: amount}]}}
                outputs: {totals: {sql: 'SELECT shop, sum(amount) AS total FROM sales GROUP BY shop'}}
                """);
    Map<String, String> heap = Map.of("SUNSTONE_JAVA_OPTS", "-Xmx512m");
    Command.run("--version");
    double[] seconds =
        Stopwatch.medians(
            3,
            () -> Command.run(heap, "assess", product),
            () -> Command.launch(Path.of(otherLauncher), heap, "assess", product));
    Benchmark.header("This build, s", "The other, s", "This / the other");
    Benchmark.row(seconds[0], seconds[1], seconds[0] / seconds[1]);
  }
}
