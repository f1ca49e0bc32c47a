package dev.sunstone.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The products under {@code models}. */
class DemoTest {
  private static final Path SHOP = ShopData.FOLDER.resolve("product.yaml");

  /** {@code -Dregenerate} writes the files anew. */
  @Test
  void theShopsFilesAreThoseOfItsGenerator() {
    ShopData.files()
        .forEach(
            (name, content) -> {
              if (Boolean.getBoolean("regenerate")) {
                new Folder(ShopData.FOLDER).write(name, content);
              }
              assertThat(ShopData.FOLDER.resolve(name)).hasContent(content);
            });
  }

  @Test
  void theShopsEstimateIsNearItsAudit() {
    Cli estimate = Cli.json("assess", SHOP);
    Map<String, JsonNode> exact =
        Cli.json("audit", SHOP, "--reference", ShopData.FOLDER.resolve("clean")).ports();
    assertThat(estimate.warnings()).isEmpty();
    assertThat(estimate.ports())
        .hasSize(4)
        .allSatisfy(
            (name, port) -> {
              double truth = exact.get(name).get("quality").asDouble();
              assertThat(truth).isLessThan(1);
              assertThat(truth)
                  .as(name)
                  .isBetween(
                      port.get("interval").get(0).asDouble(),
                      port.get("interval").get(1).asDouble());
            });
  }

  @Test
  void theLibraryRunsThroughItsModelFileAndIsLeftAsItWas() throws IOException {
    Path folder = Path.of("models/library");
    Map<Path, String> before = Folder.contents(folder);
    Cli run = Cli.json("assess", folder.resolve("product.yaml"));
    // BorrowedConnection 6 looks overdue. Six other dates lie after its `lent_on`, and three of
    // them after the
    // day.
    assertThat(Cli.counts(run.ports().get("overdue")))
        .containsExactly(new double[] {3.5, 0, 0, 0.5}, within(1e-9));
    assertThat(Cli.counts(run.ports().get("books_by_shelf"))).containsExactly(3, 1, 0, 1);
    assertThat(run.warnings()).isEmpty();
    assertThat(Folder.contents(folder)).isEqualTo(before);
  }
}
