package dev.sunstone.tpch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** TPC-H by {@code worlds} inside each server, against {@code rerun} in the same engine. */
class TpchInPlaceTest {
  private static final int WORLDS = 2;

  @TempDir static Path folder;

  @TestFactory
  Stream<DynamicTest> inPostgres() throws Exception {
    return worldsEqualsRerun(Server.POSTGRES, TpchTest.numbers());
  }

  /** Spark takes long, so only {@code -DallOnSpark} runs more than a few. */
  @TestFactory
  Stream<DynamicTest> inSpark() throws Exception {
    return worldsEqualsRerun(
        Server.SPARK,
        Boolean.getBoolean("allOnSpark") ? TpchTest.numbers() : IntStream.of(3, 13, 22));
  }

  /** So does Trino, and {@code -DallOnTrino}. */
  @TestFactory
  Stream<DynamicTest> inTrino() throws Exception {
    return worldsEqualsRerun(
        Server.TRINO, Boolean.getBoolean("allOnTrino") ? TpchTest.numbers() : IntStream.of(13));
  }

  private static Stream<DynamicTest> worldsEqualsRerun(Server server, IntStream numbers)
      throws Exception {
    Map<String, String> ports = new LinkedHashMap<>();
    Set<String> tables = new TreeSet<>();
    numbers.forEach(
        number -> {
          ports.put("q" + number, Tpch.query(number));
          tables.addAll(Tpch.tables(number));
        });
    Tpch tpch = new Tpch(folder.resolve("tpch.duckdb"), Fault.MANY, 20).generate(0.01);
    Path product =
        new Folder(folder)
            .write(
                "product.yaml", tpch.product(tpch.copyTo(server, folder).inPlace(), tables, ports));

    Map<String, JsonNode> worlds =
        Cli.json("assess", product, "--method", "worlds", "--worlds", WORLDS).ports();
    Map<String, JsonNode> rerun =
        Cli.json("assess", product, "--method", "rerun", "--worlds", WORLDS).ports();

    return ports.keySet().stream()
        .map(
            name ->
                DynamicTest.dynamicTest(
                    name, () -> TpchTest.assertSame(worlds.get(name), rerun.get(name))));
  }
}
