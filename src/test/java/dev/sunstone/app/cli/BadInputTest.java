package dev.sunstone.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Bad input gets exit code 2, with its place and a next step. */
class BadInputTest {
  private static final String PRODUCT =
      """
      inputs:
        orders:
          key: [id]
          checks:
            - {type: domain, column: amount, min: 0}
      outputs:
        large:
          key: [id]
          sql: |
            SELECT id, amount
            FROM orders WHERE amount > 5
      """;

  @TempDir Path path;

  static Stream<Arguments> slips() {
    return Stream.of(
        arguments("column: amount", "column: amuont", 6, "Did you mean `amount`?"),
        arguments("checks:", "check:", 5, "Did you mean `checks`?"),
        arguments("type: domain", "type: domian", 6, "Did you mean `domain`?"),
        arguments("  orders:", "  order:", 3, "Did you mean `orders`?"),
        arguments("min: 0", "min: zero", 6, "not a value of column amount"),
        arguments("min: 0", "min: 9, max: 1", 6, "Swap them"),
        arguments("min: 0", "pattern: '('", 6, "regular expression"),
        arguments("min: 0", "min: 0, where: amont > 1", 6, "Did you mean `amount`?"),
        arguments("domain, column: amount, min: 0", "unique, keep: 2 DESC", 6, "Name the column"),
        arguments("min: 0", "min: 0, where: sum(id) > 1", 6, "Put that in a sub-query"),
        arguments("min: 0}", "min: 0", 7, "not valid YAML"),
        arguments("WHERE amount", "WHERE amont", 12, "Did you mean `amount`?"),
        arguments("FROM orders", "FROM ordres", 12, "Did you mean `orders`?"),
        arguments("> 5", "> :least", 12, "--param least="),
        arguments("> 5", "> 5; DROP TABLE orders", 12, "one SELECT"),
        arguments("SELECT id, amount", "DELETE", 11, "runs only a SELECT"),
        arguments("SELECT id, amount", "SELECT id AS ids", 9, "Did you mean `ids`?"),
        arguments("key: [id]\n    sql", "weight: 0\n    sql", 9, "positive number"),
        arguments("key: [id]\n    sql", "tolerance: {amount: much}\n    sql", 9, "such as 1%"),
        arguments("inputs:", "version: 2\ninputs:", 2, "Upgrade Sunstone"));
  }

  @ParameterizedTest
  @MethodSource("slips")
  void inTheProductFile(String right, String wrong, int line, String advice) {
    Cli run = Cli.run("assess", product(PRODUCT.replace(right, wrong)));
    assertThat(run.code()).as(run.err()).isEqualTo(2);
    assertThat(run.err()).contains("product.yaml:" + line + ": ", advice).doesNotContain("\tat ");
  }

  @ParameterizedTest
  @CsvSource({
    "--port, lage, Did you mean `large`?",
    "--param, x=1, no parameter `x`",
    "--worlds, 0, from 1 to",
    "--fail-under, 95, Write 0.95",
    "--method, spilt, split",
    "--source, nowhere, does not exist",
    "--key, id, goes with --sql",
    "--output, no/such/file, Create the folder"
  })
  void inAnOption(String option, String value, String advice) {
    Cli run = Cli.run("assess", product(PRODUCT), option, value);
    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains(option).containsIgnoringCase(advice);
  }

  @Test
  void splitNamesAnOperatorThatItDoesNotCover() {
    Cli run =
        Cli.run(
            "assess",
            product(PRODUCT),
            "--method",
            "split",
            "--sql",
            "SELECT SUM(amount) FROM orders");
    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err())
        .contains("does not cover the operator Aggregate (SUM(amount)", "--method worlds");
  }

  @Test
  void aPortThatFailsDoesNotStopTheOthers() {
    Cli run =
        Cli.json("assess", product(PRODUCT + "  broken: {sql: SELECT nothing FROM orders}\n"));
    assertThat(run.code()).isEqualTo(2);
    assertThat(run.tree().get("quality").isNull()).isTrue();
    assertThat(run.ports().get("broken").get("error").asText()).contains("nothing");
    assertThat(Cli.counts(run.ports().get("large"))).containsExactly(1, 0, 0.5, 0);
  }

  private Path product(String yaml) {
    return new Folder(path).table("orders", "id,amount", "1,3", "2,8", "3,-1").product(yaml);
  }
}
