package dev.sunstone.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code audit} against a reference that has only some of a table's rows. */
class PartialReferenceTest {
  @TempDir Path path;

  @ParameterizedTest
  @CsvSource({
    "'{key: [id]}', 0, 4, 36 of the 40 keys",
    "'{key: [id]}', 30, 70, 30 of the 40 keys",
    "'{}', 0, 4, 36 of the 40 rows",
    "'{key: [id]}', 0, 20,",
    "'{}', 30, 70,"
  })
  void aReferenceThatLacksMostKeysGetsOneWarning(String input, int from, int to, String lacks) {
    Folder folder = new Folder(path);
    folder.write("data/orders.csv", orders(0, 40));
    folder.write("clean/orders.csv", orders(from, to));
    Path product =
        folder.product(
            """
            inputs: {orders: %s}
            outputs:
              revenue: {sql: SELECT sum(amount) AS total FROM orders}
              again: {sql: SELECT * FROM ports.revenue}
            """
                .formatted(input));

    Cli run = Cli.json("audit", product, "--reference", path.resolve("clean"));

    if (lacks == null) {
      assertThat(run.warnings()).doesNotContain("reference-partial");
    } else {
      assertThat(run.warnings()).containsOnlyOnce("reference-partial");
      assertThat(run.out()).contains("lacks " + lacks + " of table orders", "`consistency`");
    }
  }

  private static String orders(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(id -> id + ",10\n")
        .collect(Collectors.joining("", "id,amount\n", ""));
  }
}
