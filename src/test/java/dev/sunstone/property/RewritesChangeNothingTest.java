package dev.sunstone.property;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterators;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** `compare` finds nothing between a random query and another way to write it. */
class RewritesChangeNothingTest {
  private static final int PORTS = 8;
  private static final List<String> REWRITES =
      List.of(
          "WITH inner_rows AS (%s) SELECT k, a, b, s, v FROM inner_rows",
          "SELECT * FROM (%1$s) x WHERE a > 1 UNION ALL SELECT * FROM (%1$s) x WHERE (a > 1) IS NOT"
              + " TRUE",
          "SELECT x.* FROM (%s) x LEFT JOIN (SELECT 1 AS one) y ON x.k = y.one",
          "SELECT k, CASE WHEN a IS NOT NULL THEN a END AS a, b, s, v FROM (%s) x WHERE k IS NULL"
              + " OR k = k");

  @TempDir Path folder;

  static LongStream seeds() {
    return RandomProduct.seeds(32, PORTS);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void onNestedQueries(long seed) throws Exception {
    Path base = WorldsEqualRerunTest.nestedQueries(seed, false, PORTS).write(folder);
    ObjectNode product = (ObjectNode) new ObjectMapper().readTree(base.toFile());
    Iterator<String> rewrites = Iterators.cycle(REWRITES);
    for (JsonNode port : product.get("outputs")) {
      ((ObjectNode) port).put("sql", rewrites.next().formatted(port.get("sql").asText()));
    }
    Path rewritten = new Folder(folder).write("rewritten.json", product.toString());
    JsonNode found =
        Cli.json(
                "compare",
                rewritten,
                "--base",
                base,
                "--rate",
                "25%",
                "--worlds",
                4,
                "--max-rise",
                0)
            .tree();

    assertThat(found.get("rows")).isEmpty();
    assertThat(found.get("trials")).isEmpty();
    assertThat(found.get("tried").asInt()).isGreaterThan(20);
    assertThat(found.at("/ports/changed").size() - found.get("errors").size())
        .isGreaterThanOrEqualTo(PORTS - 1);
  }
}
