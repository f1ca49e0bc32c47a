package dev.sunstone.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import dev.sunstone.support.ServerCopy;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A column's error counts whole rows, and is put in words that fit its sign and size. */
class RelativeErrorTest {
  @TempDir Path path;

  /** Order 3 is missing, with the 10 of its shop. Order 4 is spurious. */
  @ParameterizedTest
  @CsvSource({"auto, files", "worlds, files", "rerun, files", "worlds, POSTGRES"})
  void missingAndSpuriousRowsCount(String method, String engine) throws Exception {
    Path product =
        new Folder(path)
            .table("t", "id,shop,amount", "1,a,10", "2,a,10", "4,test,6", "5,test,1")
            .product(
                """
                inputs: {t: {key: [id], checks: [{type: spurious, where: "shop = 'test'"}, {type: missing, expected: 3}]}}
                outputs:
                  each: {sql: "SELECT id, amount FROM t", maxError: {amount: 50%}}
                  shops: {sql: "SELECT shop, sum(amount) AS amount FROM t GROUP BY shop"}
                  twins: {sql: "SELECT shop, amount FROM t", key: [shop]}
                """);
    Cli run =
        Cli.json(
            "assess",
            engine.equals("files") ? product : ServerCopy.of(Server.valueOf(engine), product, path),
            "--method",
            method,
            "--worlds",
            2);

    assertThat(run.code()).isOne();
    assertThat(run.ports().values())
        .hasSize(3)
        .allSatisfy(
            port -> {
              assertThat(port.at("/columns/0/relativeError").asDouble())
                  .isCloseTo(17.0 / 30, within(1e-9));
              assertThat(port.at("/columns/0/bias").asDouble()).isCloseTo(-3.0 / 30, within(1e-9));
            });
  }

  /** The lost amount can only be the other one. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sum(amount) | 50% too low | about 50% too low
          -8000 - sum(amount) | 10% too small | about 10% too small
          -4000 + sum(amount) | 50% too large | about 50% too large
          sum(amount) - 1980 | 1,000 too low | about 1,000 too low in all
          2020 - sum(amount) | 1,000 too high | about 1,000 too high in all
          """)
  void theWordsFitTheNumber(String figure, String ofFigure, String ofColumn) {
    Path product = lostAmount("SELECT " + figure + " AS x FROM t");

    for (String method : List.of("auto", "rerun")) {
      assertThat(Cli.run("figures", product, "--method", method).out())
          .contains("x is " + ofColumn + ".", "  " + ofFigure);
    }
  }

  @Test
  void negativeCellsAreTooSmallUnderSplitToo() {
    assertThat(
            Cli.run("assess", lostAmount("SELECT id, -amount AS x FROM t"), "--method", "split")
                .out())
        .contains("x is about 50% too small");
  }

  @Test
  void aNullCellIsNoMissingRow() {
    Path product =
        lostAmount(
            "SELECT id, amount FROM t UNION ALL SELECT id + 10, amount FROM t WHERE amount > 0");
    Object[] options = {"--sql", "SELECT * FROM p", "--key", "id"};

    assertThat(
            Cli.json("figures", product, options)
                .tree()
                .get("figures")
                .valueStream()
                .map(
                    figure ->
                        figure.at("/key/id")
                            + " "
                            + figure.get("observed")
                            + " "
                            + figure.get("present")))
        .containsExactly("2 null true", "12 null false", "1 1000 true", "11 1000 true");
    assertThat(Cli.run("figures", product, options).out())
        .containsPattern("(?m)^ 2 +NULL .*\n12 +no row ");
  }

  @Test
  void aRangeIsAnIntervalOnlyAfterAReviewAndNeedsAWidth() {
    String unreviewed = Cli.run("assess", "models/shop/product.yaml").out();

    assertThat(unreviewed)
        .containsPattern(
            "^shop: estimated quality \\d+% \\(range .*\\), from what the checks found")
        .doesNotContain("95%", "91% to 91%");
    assertThat(Cli.run("assess", "models/shop/reviewed.yaml").out())
        .contains("(95% interval ")
        .doesNotContain("what the checks found");
    assertThat(Cli.run("assess", lostAmount("SELECT * FROM t")).out())
        .startsWith("product: estimated quality 50%, from")
        .doesNotContain("50% to 50%");
  }

  private Path lostAmount(String sql) {
    return new Folder(path)
        .table("t", "id,amount", "1,1000", "2,")
        .product(
            "inputs: {t: {key: [id], checks: [{type: fullness, column: amount}]}}\n"
                + "outputs: {p: {sql: '"
                + sql
                + "'}}");
  }
}
