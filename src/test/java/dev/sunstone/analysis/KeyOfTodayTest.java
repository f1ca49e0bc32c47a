package dev.sunstone.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.util.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A mart whose plan shows no key. */
class KeyOfTodayTest {
  private static final String MART =
      "SELECT shop_id, date_trunc('day', \"at\") AS day, 'x' AS kind, sum(amount) AS total FROM t"
          + " WHERE id < %d GROUP BY shop_id, \"at\"";

  @TempDir Path path;

  private JsonNode port(String command, String sql, Object... options) {
    List<String> rows = new ArrayList<>(List.of("id,shop_id,at,amount"));
    Util.range(40)
        .forEach(
            id ->
                rows.add(
                    "%d,%d,2026-01-%02d 10:00:00,%s"
                        .formatted(id, id % 2, 1 + id / 2, id == 0 ? "" : "5")));
    Path product =
        new Folder(path)
            .table("t", rows.toArray(String[]::new))
            .product("inputs: {t: {checks: [{type: fullness, column: amount}]}}");
    return Cli.json(command, product, "--sql", sql, options).port();
  }

  @Test
  void itsDatesAndIdsServeIfTheyTellTodaysRowsApart() {
    JsonNode port = port("assess", MART.formatted(40));

    assertThat(port.get("key")).map(JsonNode::asText).containsExactly("shop_id", "day");
    assertThat(Cli.counts(port)).containsExactly(39, 1, 0, 0);
    assertThat(port.at("/columns/1/bias").asDouble()).isCloseTo(-1 / 40.0, within(1e-9));
  }

  @Test
  void fewRowsRepeatedRowsAndPlansAloneShowNoKey() {
    assertThat(port("assess", MART.formatted(6)).get("key")).hasSize(4);
    assertThat(port("assess", MART.formatted(40).replace("'day'", "'month'")).get("key"))
        .hasSize(4);
    assertThat(
            port(
                    "assess",
                    MART.formatted(40)
                        .replace("'day'", "'month'")
                        .replace("'x'", "'EUR ' || max(id)"))
                .get("key"))
        .hasSize(4);
    assertThat(port("explain", MART.formatted(40), "--no-run").get("key")).hasSize(4);
  }
}
