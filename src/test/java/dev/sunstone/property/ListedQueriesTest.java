package dev.sunstone.property;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds {@code worlds} to {@code rerun} on the queries under {@code src/test/resources/queries}.
 */
class ListedQueriesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"dialect", "regressions"})
  void worldsEqualsRerun(String name) throws IOException {
    RandomProduct product = product(name);
    assertThat(Disagreements.in(product, product.write(folder), 1, 3, product.ports().size()))
        .isEmpty();
    Cli run = Cli.json("explain", product.write(folder), "--no-run");
    run.ports()
        .forEach(
            (port, report) ->
                assertThat(report.findValuesAsText("operator"))
                    .as(
                        "%s: %s",
                        product.ports().get(Integer.parseInt(port)).sql(),
                        report.findValuesAsText("detail"))
                    .doesNotContain("Opaque"));
  }

  @Test
  void whatHasNoPlanIsAnsweredByRerun() throws IOException {
    Cli run = Cli.json("assess", product("unplanned").write(folder), "--worlds", 1);
    assertThat(run.ports().values()).noneMatch(port -> port.has("error"));
    assertThat(run.warnings())
        .filteredOn("fell-to-rerun"::equals)
        .hasSameSizeAs(run.ports().values());
  }

  static RandomProduct product(String name) throws IOException {
    Dice dice = new Dice(7);
    List<RandomTable> tables =
        Stream.of("r", "t", "u").map(table -> RandomTable.of(table, dice, 14, 8)).toList();
    assertThat(tables).allMatch(table -> table.rows().size() > 5);
    return new RandomProduct(tables, queries(name));
  }

  static List<RandomProduct.Query> queries(String list) throws IOException {
    return Files.readAllLines(Path.of("src/test/resources/queries", list + ".sql")).stream()
        .filter(line -> !line.startsWith("--"))
        .map(sql -> new RandomProduct.Query(sql, null, Map.of()))
        .toList();
  }
}
