package dev.sunstone.app.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a person reads in a terminal. */
class TerminalTest {
  @TempDir Path path;

  @Test
  void wideAndCombiningCharactersKeepTheColumnsInLine() {
    List<String> lines =
        Grid.of(List.of("東京", "Hull", "Ko\u0308ln"))
            .left("city", city -> city)
            .right("n", city -> "1")
            .lines();

    assertThat(lines).containsExactly("city  n", "東京  1", "Hull  1", "Ko\u0308ln  1");
  }

  @Test
  void aListOfRowsShowsWhatCannotBeSeen() {
    Path product =
        new Folder(path)
            .table("t", "id,land", "1,DE ", "2,NULL", "3,DE")
            .product(
                "inputs: {t: {checks: [{type: domain, column: land, values: [DE]}]}}\n"
                    + "outputs: {p: {sql: SELECT * FROM t}}");

    assertThat(Cli.run("rows", product, "--check", "t.land.domain").out())
        .contains("DE[space]", "'NULL'");
    assertThat(Cli.run("rows", product, "--check", "t.land.domain", "--format", "csv").out())
        .contains("1,DE \n");
  }

  @ParameterizedTest
  @CsvSource({"1, 1st", "2.4, 2nd", "3, 3rd", "11, 11th", "112, 112th", "121, 121st"})
  void aRankIsAnOrdinal(double place, String shown) {
    assertThat(Numbers.ordinal(place)).isEqualTo(shown);
  }

  @Test
  void helpGroupsTheCommandsWithTheDailyOnesFirst() {
    assertThat(Cli.run("--help").out())
        .containsSubsequence(
            "Every day:", "init", "assess", "figures", "blame", "Watch over time:", "monitor");
    assertThat(Cli.run("assess", "--help").out())
        .contains("--fail-under")
        .doesNotContain("Every day");
  }
}
