package dev.sunstone.app.draft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A contract's rule becomes a check only if its threshold says which rows are bad. */
class ContractThresholdTest {
  private static final String POSITIVE =
      "type: sql, query: SELECT COUNT(*) FROM c WHERE amount > 0";

  @TempDir Path path;

  @Test
  void aCapOnGoodRowsFlagsNone() {
    new Folder(path).table("c", "id,amount", "1,5", "2,7", "3,-1");
    Path contract =
        contract(
            "{%s, mustBeLessThan: 1000000}, {%s, mustBe: 0}"
                .formatted(POSITIVE, POSITIVE.replace('>', '<')));

    Cli run = init(contract, "--source", path.resolve("data"));

    assertThat(Cli.json("assess", path, "--worlds", 2).flagged())
        .isEqualTo(Map.of("c.amount.consistency", 1L));
    assertThat(run.out())
        .contains("an upper bound alone does not say that the counted rows are bad");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mustBe: 0                                       |
          mustBe: 0.0, unit: percent                      |
          mustBeLessThan: 1                               |
          mustBeLessThan: 1, unit: rows                   |
          mustBeLessOrEqualTo: 0                          |
          mustBeLessOrEqualTo: 0.5                        |
          mustBeLessOrEqualTo: 0, unit: percent           |
          mustBeBetween: [0, 0.5]                         |
          mustBeGreaterOrEqualTo: 0, mustBeLessThan: 1    |
          mustBeLessThan: 2                               | an upper bound alone
          mustBeLessOrEqualTo: 1                          | an upper bound alone
          mustBeLessThan: 1, unit: percent                | an upper bound alone
          mustBeLessThan: 1, unit: thousands              | an upper bound alone
          mustBeBetween: [0, 1]                           | an upper bound alone
          mustBeLessThan: 0                               | does not say that what
          mustBeGreaterThan: 10, mustBeLessThan: 20       | does not say that what
          mustBe: 3                                       | does not say that what
          mustNotBe: 0                                    | does not say that what
          mustBeGreaterThan: 0                            | does not say that what
          mustBeGreaterOrEqualTo: 0                       | does not say that what
          mustNotBeBetween: [1, 10]                       | does not say that what
          unit: rows                                      | does not say that what
          mustBeLessThan: few                             | cannot be read
          mustBeBetween: [5, 0]                           | cannot be read
          mustBeBetween: [0]                              | cannot be read
          mustBe: [0, 1]                                  | cannot be read
          mustBeAbout: 0                                  | cannot be read
          """)
  void aQueryMustCountNoRow(String threshold, String reason) throws IOException {
    assertRule(POSITIVE + ", " + threshold, "consistency", reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          unit: rows                                      |
          mustBe: 0                                       |
          mustBeLessThan: 1000000                         |
          mustBeLessOrEqualTo: 5, unit: percent           |
          mustBeBetween: [0, 10]                          |
          mustNotBeBetween: [5, 100], unit: percent       |
          mustBeLessOrEqualTo: 100, unit: percent         | does not say that what
          mustBeGreaterThan: 10, mustBeLessThan: 20       | does not say that what
          mustNotBe: 0, mustBeLessThan: 20                | does not say that what
          mustBeBetween: [10, 20]                         | does not say that what
          mustNotBeBetween: [10, 20]                      | does not say that what
          mustBe: 100, unit: percent                      | does not say that what
          MustBeGreaterThan: 10                           | does not say that what
          """)
  void whatIsBadByNameMayHaveAnUpperBound(String threshold, String reason) throws IOException {
    assertRule("metric: nullValues, " + threshold, "fullness", reason);
    assertRule("metric: duplicateValues, " + threshold, "unique", reason);
    assertRule(
        "metric: invalidValues, arguments: {validValues: [1]}, " + threshold, "domain", reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          unit: rows                                      |
          mustBe: 100, unit: percent                      |
          mustBeGreaterThan: 95, unit: percent            |
          mustBeBetween: [95, 100], unit: percent         |
          mustBe: 0                                       | counts the good values
          mustBeLessThan: 5, unit: percent                | counts the good values
          mustBeGreaterThan: 95                           | counts the good values
          mustBeGreaterThan: 0, unit: percent             | counts the good values
          mustBeBetween: [40, 60], unit: percent          | counts the good values
          """)
  void validValuesMustBeAskedOfEveryRow(String threshold, String reason) throws IOException {
    assertRule("rule: validValues, validValues: [1], " + threshold, "domain", reason);
  }

  @Test
  void aRuleOnAnotherSchemasTableIsLeftOut() {
    new Folder(path).table("c", "id,amount", "1,5");
    String rule = "{type: sql, query: SELECT COUNT(*) FROM %s.c WHERE amount > %s, mustBe: 0}";
    init(
        contract(rule.formatted("archive", 1) + ", " + rule.formatted("main", 9)),
        "--source",
        path.resolve("data"));
    assertThat(Cli.json("assess", path, "--worlds", 2).flagged())
        .isEqualTo(Map.of("c.amount.consistency", 0L));
  }

  /** With no reason, the rule is to become a check. */
  private void assertRule(String rule, String check, String reason) throws IOException {
    Cli run = init(contract("{" + rule + "}"));
    String written = Files.readString(path.resolve("product.yaml"));
    if (reason == null) {
      assertThat(written).contains("{type: " + check);
    } else {
      assertThat(written).doesNotContain("{type: ");
      assertThat(run.out()).contains(reason);
    }
  }

  private Path contract(String rules) {
    return new Folder(path)
        .write(
            "c.odcs.yaml",
            """
            apiVersion: v3.0.2
            kind: DataContract
            schema: [{name: c, properties: [{name: amount, quality: [%s]}]}]
            """
                .formatted(rules));
  }

  private Cli init(Path contract, Object... more) {
    Cli run =
        Cli.run(
            "init", "--from", contract, "--output", path.resolve("product.yaml"), "--force", more);
    assertThat(run.code()).as(run.err()).isZero();
    return run;
  }
}
