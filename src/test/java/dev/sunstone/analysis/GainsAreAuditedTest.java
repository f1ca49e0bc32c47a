package dev.sunstone.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Where each column has one true value, a check's gain is known: {@code audit} gives the quality
 * and errors of the data in which its cells alone are mended.
 */
class GainsAreAuditedTest {
  private static final List<String> COLUMNS = List.of("a", "b", "c", "d", "e");

  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{sql: SELECT * FROM t}",
        "{sql: 'SELECT id % 4 AS part, a, b, c * 0.1::DOUBLE AS c, d, e FROM t', key: [part]}",
        "{sql: 'SELECT (id % 5 + coalesce(a, 1) + coalesce(b, 2) * c) / 7 AS x FROM t WHERE d > 0"
            + " OR e > 0'}",
        "{sql: 'SELECT id % 20 AS part, sum(a / 7 + id) AS x, sum(b + c) AS y FROM t WHERE d = e"
            + " GROUP BY 1', tolerance: {x: 30%}}",
        "{sql: 'SELECT DISTINCT id % 30 AS part, a || b AS x FROM t WHERE c + d + e > 0'}",
        "{sql: 'SELECT x.id, x.a, y.b FROM t x LEFT JOIN t y ON y.id = x.id + x.c AND y.d = x.e',"
            + " key: [id]}"
      })
  void eachGainIsTheAuditsOwn(String port) {
    Folder folder = new Folder(path);
    write(folder, "data", Set.of());
    write(folder, "clean", Set.copyOf(COLUMNS));
    Path product =
        folder.product(
            "inputs: {t: {key: [id], checks: [%s]}}\noutputs: {p: %s}"
                .formatted(
                    Sql.list(COLUMNS, c -> "{type: fullness, name: %s, column: %1$s}".formatted(c)),
                    port));
    JsonNode today = audited(product, "data");

    // Twenty worlds leave room for three checks in a mask, so the five take two statements.
    JsonNode checks = Cli.json("blame", product, "--worlds", 20).tree().get("checks");

    assertThat(checks).hasSize(COLUMNS.size()).anyMatch(check -> check.get("gain").asDouble() > 0);
    for (JsonNode check : checks) {
      String column = check.get("name").asText();
      write(folder, column, Set.of(column));
      JsonNode mended = audited(product, column);
      assertThat(check.get("gain").asDouble())
          .as(column)
          .isCloseTo(
              mended.get("quality").asDouble() - today.get("quality").asDouble(), within(1e-9));
      for (int i = 0; i < today.get("columns").size(); i++) {
        JsonNode before = today.get("columns").get(i);
        String name = before.get("name").asText();
        assertThat(check.at("/figures/p/" + name).asDouble())
            .as("the fall of %s by %s", name, column)
            .isCloseTo(
                before.path("relativeError").asDouble()
                    - mended.get("columns").get(i).path("relativeError").asDouble(),
                within(1e-9));
      }
    }
  }

  private JsonNode audited(Path product, String source) {
    return Cli.json(
            "audit",
            product,
            "--source",
            path.resolve(source),
            "--reference",
            path.resolve("clean"))
        .port();
  }

  private static void write(Folder folder, String source, Set<String> mended) {
    Random random = new Random(1);
    StringBuilder csv = new StringBuilder("id," + String.join(",", COLUMNS) + "\n");
    for (int id = 0; id < 60; id++) {
      csv.append(id);
      COLUMNS.forEach(
          column -> csv.append(random.nextInt(8) > 0 || mended.contains(column) ? ",3" : ","));
      csv.append('\n');
    }
    folder.write(source + "/t.csv", csv.toString());
  }
}
