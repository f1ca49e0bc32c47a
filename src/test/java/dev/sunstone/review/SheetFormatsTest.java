package dev.sunstone.review;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A spreadsheet saves its cells as their formats show them. */
class SheetFormatsTest {
  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(strings = {"(1250.5)", "1250.5-", "−1 250.5", "-１２５０.５", "-$1250.50", "-1'250.5"})
  void aCorrectionCountsHoweverTheSheetShowsTodaysValue(String shown) {
    Folder folder = new Folder(path).table("u", "id,n,city", "1,-1250.5,Köln", "2,3,Hull");
    folder.write(
        "u.csv",
        "id,_verdict,n,true_n,city,true_city\n1,ok,%s,7,Ko\u0308ln,Bonn\n2,ok,3,3,Hull,Hull\n"
            .formatted(shown));

    Cli run =
        Cli.json(
            "assess",
            folder.product("inputs: {u: {key: [id], reviewed: u.csv}}"),
            "--sql",
            "SELECT id FROM u WHERE n = 7 AND city = 'Bonn'");

    assertThat(run.tree().at("/review/0/changedRows").asInt(-1)).as(run.err()).isZero();
    assertThat(run.port().get("missed").asDouble()).isOne();
  }
}
