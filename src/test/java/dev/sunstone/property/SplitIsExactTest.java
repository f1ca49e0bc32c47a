package dev.sunstone.property;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Wherever {@code auto} picks {@code split}, the answer is the one that listing every world gives.
 */
class SplitIsExactTest {
  private static final int PORTS = 20;

  @TempDir Path folder;

  static LongStream seeds() {
    return RandomProduct.seeds(300, PORTS);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void matchesBruteForce(long seed) throws Exception {
    Dice dice = new Dice(seed);
    List<RandomTable> tables = tables(dice);
    PaperQueries paper = new PaperQueries(dice);
    NestedQueries nested = new NestedQueries(dice, false);
    RandomProduct product =
        new RandomProduct(
            tables,
            Stream.generate(() -> dice.oneIn(5) ? nested.next() : paper.next())
                .limit(PORTS)
                .toList());
    Map<String, JsonNode> ports = Cli.json("assess", product.write(folder), "--worlds", 1).ports();

    try (BruteForce bruteForce = new BruteForce(tables)) {
      List<JsonNode> exact =
          ports.values().stream()
              .filter(port -> port.get("method").asText().equals("split"))
              .toList();
      assertThat(exact).as("ports that split").isNotEmpty();

      List<BruteForce.Question> questions =
          exact.stream().map(port -> question(product, port)).toList();
      List<BruteForce.Answer> answers = bruteForce.answer(questions);
      for (int i = 0; i < exact.size(); i++) {
        check(exact.get(i), questions.get(i).sql(), answers.get(i));
      }
    }
  }

  /** Tables in which no true value is made up, since the brute force would make up another. */
  private static List<RandomTable> tables(Dice dice) throws SQLException {
    while (true) {
      List<RandomTable> tables =
          RandomProduct.tables(
              dice,
              6,
              dice.of(List.of(new int[] {3, 0, 0}, new int[] {2, 1, 0}, new int[] {1, 1, 1})));
      try (BruteForce bruteForce = new BruteForce(tables)) {
        if (!bruteForce.guesses()) {
          return tables;
        }
      }
    }
  }

  private static void check(JsonNode port, String sql, BruteForce.Answer answer) {
    String what = "port " + port.get("name") + ", key " + port.get("key") + ": " + sql;
    assertThat(Cli.counts(port)).as(what).containsExactly(answer.counts(), within(1e-9));
    for (JsonNode column : port.get("columns")) {
      String name = column.get("name").asText();
      int position = columns(sql).indexOf(name);
      assertThat(column.get("wrong").asDouble())
          .as("wrong %s in %s", name, what)
          .isCloseTo(answer.wrong()[position], within(1e-9));
      if (column.get("relativeError").isNumber() && !name.startsWith("id")) {
        assertThat(column.get("relativeError").asDouble())
            .as("error of %s in %s", name, what)
            .isCloseTo(answer.difference()[position] / answer.magnitude()[position], within(1e-9));
        assertThat(column.get("bias").asDouble())
            .as("bias of %s in %s", name, what)
            .isCloseTo(answer.excess()[position] / answer.magnitude()[position], within(1e-9));
      }
    }
  }

  private static BruteForce.Question question(RandomProduct product, JsonNode port) {
    RandomProduct.Query query = product.ports().get(port.get("name").asInt());
    List<String> columns = columns(query.sql());
    return new BruteForce.Question(
        query.sql(),
        port.get("key").valueStream().map(name -> columns.indexOf(name.asText())).toList(),
        query.tolerance().isEmpty() ? Map.of() : Map.of(columns.indexOf("x"), 1.0));
  }

  private static List<String> columns(String sql) {
    return sql.contains(" AS tag")
        ? Stream.of("id0", "id1", "id2", "tag", "x", "z", "y")
            .filter(name -> sql.contains(" AS " + name))
            .toList()
        : List.of("k", "a", "b", "s", "v");
  }
}
