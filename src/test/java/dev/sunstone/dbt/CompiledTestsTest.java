package dev.sunstone.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.DbtProjects;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A test means what its compiled SQL does. One that is left out is still run. */
class CompiledTestsTest {
  private static final String EXPECTATION =
      "with grouped_expression as (select %s as expression from @m), validation_errors as (select *"
          + " from grouped_expression where not(expression = true)) select * from"
          + " validation_errors";
  private static final String GROUPS = "select kind from @m group by kind having sum(n) > ";

  @TempDir Path path;
  private final DbtProjects project = new DbtProjects();

  @BeforeEach
  void declare() {
    project.source("raw", "pay");
    project.model("m", "SELECT * FROM @pay");
    project.model("above", "SELECT kind FROM @m");
    project.model("beside", "SELECT kind FROM @pay");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          be_between | column_name: n, min_value: 2 | select * from @m where n between 2 and 3 | 2
          not_null | column_name: kind | select * from @m where kind is null or kind = 'café' | 3
          not_null | column_name: kind | select kind from @m where kind is null | 2
          accepted_values | column_name: kind, values: [card] | with all_values as (select lower(kind) as value_field, count(*) as n_records from @m group by lower(kind)) select * from all_values where value_field not in ('card', 'café') | 1
          dbt_utils.accepted_range | column_name: n, max_value: 3 | with a as (select * from @m), b as (select * from a where 1 = 2 or not n <= 3) select * from b | 3
          dbt_utils.unique_combination_of_columns | combination_of_columns: [kind, card] | with v as (select kind, card from @m group by kind, card having count(*) > 1) select * from v | 2
          dbt_expectations.expect_column_values_to_be_in_set | column_name: kind, value_set: [card] | with v as (select kind as value_field from @m), s as (select 'card' as value_field) select v.value_field from v left join s on v.value_field = s.value_field where s.value_field is null | 4
          dbt_expectations.expect_column_values_to_match_regex | column_name: kind, regex: "o''b" | select * from @m where not regexp_matches(kind, 'o''b') | 3
          relationships | column_name: n, to: ref('m'), field: id | select n from @m c left join (select id as p from @m) q on n = p where p is null | 1
          """)
  void itFlagsWhatItsSqlFinds(String kind, String arguments, String sql, long flagged) {
    project.test("m", kind, arguments).put("compiled_code", project.compiled(sql));
    Cli run = assess();

    assertThat(run.tree().at("/tests/leftOut")).isEmpty();
    assertThat(flagged(run)).isEqualTo(flagged);
    assertThat(run.doubts("above")).isEmpty();
  }

  /** There é is a word character, and dbt-expectations fails a NULL. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"^\\w+$ | 3", "^c | 3", "^[a-z]+$ | 4"})
  void aPatternMeansWhatItDoesInPostgres(String regex, long flagged) {
    String url =
        Server.POSTGRES
            .create(
                "CREATE SCHEMA raw; CREATE TABLE raw.pay (id INT, kind TEXT)",
                "INSERT INTO raw.pay VALUES (1, 'card'), (2, 'café'), (3, 'o''b'), (4, NULL), (5,"
                    + " NULL)")
            .readerUrl();
    project
        .test(
            "m",
            "dbt_expectations.expect_column_values_to_match_regex",
            "column_name: kind, regex: '" + regex + "'")
        .put(
            "compiled_code",
            project.compiled(
                EXPECTATION.formatted(
                    "coalesce(array_length((select regexp_matches(kind, '"
                        + regex
                        + "', '')), 1), 0) > 0")));
    Cli run = Cli.json("assess", project.write(new Folder(path), url, ""), "--worlds", 1);

    assertThat(flagged(run)).isEqualTo(flagged);
    assertThat(Cli.counts(run.ports().get("beside"))[3])
        .as("the flags are in the source")
        .isPositive();
  }

  @Test
  void aTestThatDbtCompiledAsUsualIsNotRun() {
    project
        .test("m", "not_null", "column_name: kind")
        .put("compiled_code", project.compiled("\n select kind\nfrom @m\nwhere kind is null"));
    project
        .test("m", "not_null", "column_name: card")
        .put("compiled_code", project.compiled("select * from @m where card is null"));

    assertThat(assess("--trace").err())
        .contains("where card is null")
        .doesNotContain("where kind is null");
  }

  @Test
  void aMacroOfTheProjectsOwnIsNotTakenForDbts() {
    project
        .test("m", "not_null", "column_name: kind")
        .withArray("/depends_on/macros")
        .add("macro.p.test_not_null");
    Cli run = assess();

    assertThat(flagged(run)).isZero();
    assertThat(run.doubts("m")).containsExactly("test-not-run");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          2 | {} | test-fails
          99 | {} |
          2 | {severity: warn} | test-fails
          2 | {warn_if: '> 9', error_if: '> 9'} |
          2 | {warn_if: '> 9', error_if: '> 1'} | test-fails
          2 | {fail_calc: count(*) * 0} |
          2 | {limit: 1, warn_if: '> 1', error_if: '> 1'} |
          2 | {meta: {sunstone: {ignore: true}}} |
          nosuch | {} | test-not-run
          """)
  void oneThatIsLeftOutCastsDoubtIfItFails(String bound, String config, String doubt) {
    project.singular(GROUPS + bound).set("config", DbtProjects.yaml(config));
    Cli run = assess("--fail-under", 0.5);

    assertThat(run.doubts("m")).isEqualTo(Stream.ofNullable(doubt).toList());
    assertThat(run.doubts("above")).isEqualTo(run.doubts("m"));
    assertThat(run.doubts("beside")).isEmpty();
    assertThat(run.code()).isEqualTo(doubt == null ? 0 : 1);
  }

  @Test
  void aTestOfTwoRelationsCastsDoubtOnBoth() {
    project.singular("select 1 from @above a join @beside b using (kind)");
    Cli run = assess();

    assertThat(Stream.of("above", "beside", "m").map(run::doubts).map(List::size))
        .containsExactly(1, 1, 0);
  }

  @ParameterizedTest
  @CsvSource({"5, 0, 1", "6, 0, 0", "8, 2, 0"})
  void aSurplusOfRowsFailsACountOnASource(int expected, long flagged, int doubts) {
    project
        .test("pay", "dbt_expectations.expect_table_row_count_to_equal", "value: " + expected)
        .put(
            "compiled_code",
            project.compiled(
                EXPECTATION.replace("@m", "@pay").formatted("count(*) = " + expected)));
    Cli run = assess();

    assertThat(flagged(run)).isEqualTo(flagged);
    assertThat(run.doubts("beside")).hasSize(doubts);
  }

  private static long flagged(Cli run) {
    return run.flagged().values().stream().mapToLong(Long::longValue).sum();
  }

  private Cli assess(Object... options) {
    Folder folder =
        new Folder(path)
            .table(
                "pay",
                "id,kind,card,n",
                "1,card,7,1",
                "2,café,,2",
                "3,card,7,3",
                "4,o'b,7,4",
                "5,,,5",
                "6,,,9");
    return Cli.json("assess", project.write(folder, "data", ""), "--worlds", 1, options);
  }

  /** Only n is out of bounds, in the row in which it is 9. */
  @ParameterizedTest
  @CsvSource({"m, ", "m, n", "pay, ", "pay, n"})
  void aTestOfSeveralCellsLeavesNoReaderOfTheOthersClean(String subject, String flag) {
    project.model("total", "SELECT sum(n) AS n FROM @m");
    project
        .singular("select * from @" + subject + " where id < 0 or n > 5")
        .set("config", DbtProjects.yaml("{meta: {sunstone: {flag: " + flag + "}}}"));
    Cli run = assess("--port", "total", "--port", "beside", "--fail-under", 0.9);

    assertThat(run.doubts("total")).isEmpty();
    assertThat(Cli.counts(run.ports().get("total"))).containsExactly(0, 1, 0, 0);
    assertThat(run.doubts("beside")).isEmpty();
    assertThat(run.code()).isOne();
  }

  @Test
  void aTestForTwinsIsNotTakenForOneOfCells() {
    project.singular(
        "select * from @m where kind in (select kind from @m group by kind having count(*) > 1)");
    Cli run = assess();

    assertThat(run.doubts("above")).containsExactly("test-fails");
    assertThat(run.tree().at("/tests/leftOut/0/passes")).hasToString("false");
  }
}
