package dev.sunstone.dbt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.DbtProjects;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What each of dbt's tests flags. Payment 2 has no card, 3 was loaded twice, and 4 has lost its
 * card.
 */
class DataTestsTest {
  @TempDir Path path;
  private final DbtProjects project = new DbtProjects();

  @BeforeEach
  void declare() {
    project.source("raw", "pay");
    project.model("m", "SELECT id AS k, kind, card, n + 0 AS n FROM @pay");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          not_null | column_name: card | 2
          not_null | column_name: '"card"' | 2
          not_null | column_name: "coalesce(card, nullif(n, 5))" | 1
          unique | column_name: k | 1
          unique | column_name: "k % 2" | 3
          accepted_values | column_name: kind, values: [card] | 1
          accepted_values | column_name: n, values: [1, 2], quote: false | 3
          accepted_values | column_name: kind, values: ["lower('CARD')"], quote: false | 1
          relationships | column_name: n, to: ref('m'), field: k | 1
          relationships | column_name: k, to: "source('raw', 'pay')", field: card | 5
          dbt_utils.relationships_where | column_name: n, to: ref('m'), field: k, from_condition: n < 5, to_condition: k > 2 | 2
          dbt_utils.unique_combination_of_columns | combination_of_columns: [kind, card] | 2
          dbt_utils.accepted_range | column_name: n, min_value: 2, max_value: 4 | 2
          dbt_utils.accepted_range | column_name: n, max_value: k, inclusive: false | 5
          dbt_utils.expression_is_true | expression: n <= k | 2
          dbt_utils.expression_is_true | column_name: n, expression: '> 2', condition: k > 1 | 1
          dbt_utils.not_accepted_values | column_name: kind, values: [cash] | 1
          dbt_utils.not_empty_string | column_name: "replace(kind, 'cash', ' ')" | 1
          dbt_expectations.expect_column_values_to_not_be_null | column_name: card, row_condition: kind = 'card' | 1
          dbt_expectations.expect_column_values_to_be_null | column_name: card | 3
          dbt_expectations.expect_column_values_to_be_unique | column_name: k | 1
          dbt_expectations.expect_column_values_to_be_in_set | column_name: kind, value_set: [cash] | 4
          dbt_expectations.expect_column_values_to_not_be_in_set | column_name: n, value_set: [1], quote_values: false | 1
          dbt_expectations.expect_column_values_to_be_between | column_name: n, min_value: 1, strictly: true | 1
          dbt_expectations.expect_column_value_lengths_to_be_between | column_name: kind, max_value: 3 | 5
          dbt_expectations.expect_column_value_lengths_to_equal | column_name: kind, value: 4 | 0
          dbt_expectations.expect_column_values_to_match_regex | column_name: kind, regex: 'rd$' | 1
          dbt_expectations.expect_column_values_to_match_like_pattern | column_name: kind, like_pattern: '%sh' | 4
          dbt_expectations.expect_column_pair_values_to_be_equal | column_A: n, column_B: k | 2
          dbt_expectations.expect_column_pair_values_A_to_be_greater_than_B | column_A: n, column_B: k | 3
          dbt_expectations.expect_compound_columns_to_be_unique | column_list: [k, n] | 0
          dbt_expectations.expression_is_true | expression: n, test_condition: '< 5' | 1
          dbt_expectations.expect_table_row_count_to_equal | value: 9 | only from a source table
          dbt_utils.recency | field: n | tests a whole table
          dbt_utils.not_null_proportion | column_name: card, at_least: 0.5 | allows some NULLs
          own_test | column_name: n | no compiled SQL
          not_null | column_name: gone | has no column
          accepted_values | column_name: k, values: [one] | not a value of column
          accepted_values | column_name: kind, values: "{{ var('kinds') }}" | templates
          dbt_utils.expression_is_true | expression: nosuch(n) | nosuch
          """)
  void aGenericTestFlagsItsRowsOrGivesItsReason(String kind, String arguments, String outcome) {
    project.test("m", kind, arguments);

    assertOutcome(outcome);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          select * from @m where n > 3 | 2
          SELECT p.k FROM @m AS p WHERE p.n > p.k -- late | 2
          select id from @pay where card is null order by id | 2
          with all_rows as (select * from @m), bad as (select k from all_rows where n = 1) select * from bad | 1
          with cards as (select * from @m where kind = 'card') select * from cards where card is null | 1
          select * from @m where n not in (select id from @pay) | 1
          with r as (select n as k from @m) select * from r where k = 5 | 1
          with r as (select kind, count(*) as k from @m group by kind) select * from r where k > 1 | not of the form
          select * from (select n * 2 twice, id from (select *, k as id from @m) a) b where b.twice > id + 3 | 2
          select k from @m where n > 0 group by k having count(*) > 1 | not of the form
          select count(*) from @m where n > 3 | not of the form
          select * from @m, @pay where id = 1 | not of the form
          """)
  void aSingularTestFlagsWhatItSelects(String sql, String outcome) {
    project.singular(sql);

    assertOutcome(outcome);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {type: not_null, columns: [card]} | 2
          {type: unique, columns: [k]} | 1
          {type: primary_key, columns: [k, card]} | 3
          {type: check, expression: n < 4} | 2
          {type: foreign_key, columns: [n], to: '"db"."raw"."pay"', to_columns: [id]} | 1
          {type: foreign_key, columns: [n], expression: raw.pay (id)} | 1
          {type: custom, columns: [n], expression: x} | no check like
          """)
  void aConstraintFlagsWhatBreaksIt(String constraint, String outcome) {
    ((ObjectNode) project.tree().at("/nodes/model.p.m"))
        .set("constraints", DbtProjects.yaml("[" + constraint + "]"));

    assertOutcome(outcome);
  }

  @Test
  void aWhereLimitsATestOfAnySeverity() {
    project
        .test("m", "not_null", "column_name: card")
        .set("config", DbtProjects.yaml("{where: k > 2, severity: warn}"));

    assertOutcome("1");
  }

  @Test
  void aTestOfTheProjectsOwnIsReadFromItsSql() {
    project
        .test("m", "is_odd", "column_name: n")
        .put(
            "compiled_code",
            project.compiled(
                "select * from (select * from @m where k > 2) dbt_subquery where n % 2 = 0"))
        .set("config", DbtProjects.yaml("{where: k > 2}"));

    assertOutcome("1");
  }

  @Test
  void aTestOfSeveralCellsIsOneCheck() {
    project.singular("select * from @m where kind is null or card is null");

    assertOutcome("2");
    assertThat(Cli.json("assess", path).flagged()).isEqualTo(Map.of("t1", 2L));
  }

  @Test
  void theReportSaysHowManyTestsReachedASource() {
    project.model("sums", "SELECT kind, sum(n) AS n FROM @m GROUP BY kind");
    project.test("pay", "not_null", "column_name: card");
    project.test("m", "not_null", "column_name: card");
    project.test("m", "not_null", "column_name: n");
    project.test("sums", "not_null", "column_name: n");

    assertOutcome("2");
    assertThat(Cli.json("assess", path).tree().at("/tests/atSource").asInt()).isEqualTo(3);
    assertThat(Cli.run("assess", path).out())
        .contains("4 of 4 tests, of which 3 reached a source.");
  }

  @Test
  void testsOfOneNameAreToldApartByTheirModels() {
    project.model("other", "SELECT kind FROM @pay");
    project.test("m", "not_null", "column_name: card").put("name", "sound");
    project
        .test("other", "accepted_values", "column_name: kind, values: [card]")
        .put("name", "sound");

    assertOutcome("3");
    assertThat(Cli.json("assess", path).flagged())
        .isEqualTo(Map.of("sound.m", 2L, "sound.other", 1L));
  }

  /** The rows whose n is 3 and 4 are twins. A setting for another kind of test does no harm. */
  @ParameterizedTest
  @CsvSource({"n, 0", "n DESC, 1"})
  void aTestsMetaSaysWhichTwinStays(String keep, int extra) {
    project.model("third", "SELECT n FROM @pay WHERE n = 3");
    project
        .test("m", "unique", "column_name: k")
        .set("config", meta("fault: child, keep: " + keep));

    assertOutcome("1");
    assertThat(Cli.counts(Cli.json("assess", path).ports().get("third"))[3]).isEqualTo(extra);
  }

  @ParameterizedTest
  @CsvSource({"child, 0", "parent, 1"})
  void aTestsMetaSaysWhoseFaultAnOrphanIs(String fault, int missed) {
    new Folder(path).table("kinds", "kind,fee", "card,1", "cheque,2");
    project.source("raw", "kinds");
    project.model("fees", "SELECT * FROM @kinds");
    project
        .test("m", "relationships", "column_name: kind, to: ref('fees'), field: kind")
        .set("config", meta("fault: " + fault));

    assertOutcome("1");
    assertThat(Cli.counts(Cli.json("assess", path).ports().get("fees"))[2]).isEqualTo(missed);
  }

  @Test
  void aTestsMetaStatesTheValue() {
    project.model("total", "SELECT sum(card) AS cards FROM @pay");
    project.test("m", "not_null", "column_name: card").set("config", meta("shouldBe: 7 * k"));

    assertOutcome("2");
    assertThat(Cli.json("assess", path).ports().get("total").at("/columns/0/bias").asDouble())
        .isCloseTo(21.0 / 63 - 1, within(1e-9));
  }

  @Test
  void aValueForOneOfSeveralCellsNeedsAFlag() {
    project.singular("select * from @m where n > k").set("config", meta("shouldBe: k"));

    assertOutcome("Name that column in `flag`");
  }

  @Test
  void testsThatAskTheSameFlagOnce() {
    project.model("above", "SELECT card AS c FROM @m");
    project.test("m", "not_null", "column_name: card");
    project.test("above", "not_null", "column_name: c");
    project.test("pay", "not_null", "column_name: card");

    assertOutcome("2");
  }

  private static JsonNode meta(String settings) {
    return DbtProjects.yaml("{meta: {sunstone: {" + settings + "}}}");
  }

  private void assertOutcome(String outcome) {
    Folder folder =
        new Folder(path)
            .table(
                "pay",
                "id,kind,card,n",
                "1,card,7,1",
                "2,cash,,2",
                "3,card,7,3",
                "3,card,7,4",
                "4,card,,5");
    Cli run = Cli.json("assess", project.write(folder, "data", ""), "--worlds", 1);
    JsonNode leftOut = run.tree().at("/tests/leftOut");

    assertThat(run.code()).as(run.err()).isZero();
    if (outcome.matches("\\d")) {
      assertThat(leftOut).isEmpty();
      assertThat(run.flagged().values().stream().mapToLong(Long::longValue).sum())
          .isEqualTo(Long.parseLong(outcome));
    } else {
      assertThat(leftOut.path(0).path("reason").asText()).contains(outcome);
      assertThat(run.flagged()).isEmpty();
    }
  }
}
