package dev.sunstone.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Folders of parts, fine values, and the bounds that meet them. */
class FileValuesTest {
  @TempDir Path path;

  @Test
  void dailyFilesAreOneTableWithOneTypeForEachColumn() throws IOException {
    Folder folder = new Folder(path);
    folder.write("data/t/shop=a/01.csv", "id,zip,n\n1,12,4\n2,13,5\nTotal,,9\n");
    folder.write("data/t/shop=b/02.csv", "Sales\n\nN;ID;Zip;late\n1,5;3;007;true\n");
    folder.write("data/t/README.md", "ours");
    Files.copy(
        Path.of("src/test/resources/files/repeated-header-name/data/t.xlsx"),
        path.resolve("data/t/shop=b/02.xlsx"));

    Cli run =
        assess("", "sum(n) = 10.5 AND min(zip) = '007' AND count(late) = 1 AND max(shop) = 'b'");

    assertThat(run.port().get("rows").asInt()).as(run.err()).isOne();
    assertThat(run.warnings()).contains("parts-differ", "parts-skipped");
    folder.write("data/t/customers.csv", "name,city\nAnn,Hull\n");
    assertThat(assess("", "TRUE").err()).contains("cannot be one table");
  }

  @Test
  void oneFilesDecimalCommaSaysNothingOfAnothersPoint() {
    Folder folder = new Folder(path);
    folder.write("data/t/1.csv", "id;n\n1;1,5\n");
    folder.write("data/t/2.csv", "id,n\n2,1.234\n");

    assertThat(assess("", "TRUE").err()).contains("`1.234` in column n may have a decimal point");
  }

  @Test
  void dailyWorkbooksAndJsonLinesAreOneTable() throws IOException {
    Folder folder = new Folder(path);
    folder.write("data/t/1.jsonl", "{\"id\": 1, \"a\": {\"x\": 1}}\n");
    folder.write("data/t/2.jsonl", "\uFEFF{\"id\": 2.5, \"a\": {\"y\": \"z\"}}\n");
    for (String day : List.of("1", "2")) {
      Files.copy(
          Path.of("src/test/resources/files/xlsx-error-among-text/data/t.xlsx"),
          Files.createDirectories(path.resolve("data/u")).resolve(day + ".xlsx"));
    }

    Cli run = assess("", "sum(id) = 3.5 AND sum(t.a.x) = 1 AND (SELECT count(v) FROM u) = 4");

    assertThat(run.port().get("rows").asInt()).as(run.err()).isOne();
    folder.write("data/t/3.csv", "id\n3\n");
    assertThat(assess("", "TRUE").err()).contains("cannot be parts of one table");
  }

  @ParameterizedTest
  @CsvSource({
    "t/_delta_log/0.json, t/a.parquet, data, a Delta table",
    "t/.hoodie/hoodie.properties, t/2026/a.parquet, data, a Hudi table",
    "t/metadata/v1.metadata.json, t/data/a.parquet, data, an Iceberg table",
    "t/metadata/v1.metadata.json, t/data/t.parquet, data/t/data, an Iceberg table",
    ".hoodie/hoodie.properties, t.parquet, data, a Hudi table"
  })
  void aFolderWithOldRowVersionsIsRefused(String log, String part, String source, String kind) {
    Folder folder = new Folder(path);
    folder.write("data/" + log, "{}");
    folder.write("data/" + part, "");

    Cli run = Cli.run("assess", folder.product(source, ""), "--sql", "SELECT * FROM t");

    assertThat(run.err()).contains(kind);
    assertThat(run.code()).isEqualTo(2);
  }

  @Test
  void datesInJsonLinesAreReadAsInCsv() {
    new Folder(path).write("data/t.jsonl", "{\"d\": \"31.01.2026\"}\n{\"d\": \"01.02.2026\"}\n");

    assertThat(assess("", "max(d) = '2026-02-01'").port().get("rows").asInt()).isOne();
  }

  @Test
  void nestedNumbersThatNoTypeHoldsGetAWarning() {
    new Folder(path).write("data/t.jsonl", "{\"a\": [1e300, 9007199254740993]}\n");

    assertThat(assess("", "TRUE").warnings()).contains("digits-lost");
  }

  @Test
  void emptyJsonValuesAreNullAtAnyDepth() {
    new Folder(path)
        .write(
            "data/t.jsonl",
            """
            {"v": "", "a": {"city": "", "floor": null, "at": "2026-01-31T10:00:00.000000001Z", "x": 1.123456789012345678}, "b": null, "any": [1]}
            {"v": "x", "a": {"city": "Hull", "floor": null}, "b": null, "any": {"k": 1.50}}
            """);

    Cli run =
        assess(
            "checks: [{type: fullness, column: v}, {type: fullness, column: a.city}, {type: domain,"
                + " column: a.floor, min: 0}, {type: domain, column: b.m, max: 9}, {type: domain,"
                + " column: b.n, max: 9}]",
            "max(t.a.x)::VARCHAR = '1.123456789012345678' AND max(t.a.at)::VARCHAR LIKE '%00001%'"
                + " AND max(t.any) = '{\"k\":1.50}'");

    assertThat(run.port().get("rows").asInt()).as(run.err()).isOne();
    assertThat(run.flagged().values()).containsExactly(1L, 1L, 0L, 0L, 0L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "parquet", "jsonl"})
  void nanosecondsKeepRowsApartUnderEveryMethod(String kind) throws IOException {
    Folder.execute(
        "jdbc:duckdb:",
        ("COPY (SELECT v::TIMESTAMPTZ_NS AS v, w::TIMESTAMP_NS AS w FROM (VALUES ('%1$s1Z',"
                + " '%1$s1'), ('%1$s2Z', '%1$s2'), ('%1$s3Z', NULL), (NULL, '%1$s2')) t(v, w)) TO"
                + " '%2$s'")
            .formatted(
                "2026-03-01 10:00:00.123456",
                Files.createDirectories(path.resolve("data")).resolve("t." + kind)));
    Path product =
        new Folder(path)
            .product(
                """
                inputs: {t: {checks: [{type: unique, by: [v]}, {type: fullness, column: w}, {type: fullness, column: v}]}}
                outputs: {p: {sql: "SELECT * FROM t WHERE w > '2026-03-01 10:00:00.1234561'"}}
                """);

    for (String method : List.of("auto", "worlds", "rerun")) {
      Cli run = Cli.json("assess", product, "--method", method);
      assertThat(run.code()).as(run.err()).isZero();
      assertThat(run.flagged().values()).containsExactly(0L, 1L, 1L);
      assertThat(run.port().get("rows").asInt()).isEqualTo(2);
      assertThat(run.port().get("missed").asDouble()).isGreaterThan(0.4);
    }
    assertThat(Cli.run("rows", product, "--port", "p").out()).contains("00.1234562");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          2026-01-31 06:00/2026-01-31 09:00 | max: '2026-01-31T10:00+03:00' | 1
          2026-01-31 06:00/2026-01-31 09:00 | min: '2026-01-31 04:00:00 -0300' | 1
          2026-01-31 06:00/2026-01-31 09:00 | values: ['2026-01-31T09:00:00+03:00'] | 1
          2026-01-30/2026-01-31 | min: '2026-01-31T01:00:00+03:00' | 1
          2026-01-31T06:00Z/2026-01-31T09:00Z | max: '2026-01-31T10:00:00+03:00' | 1
          2026-01/2026-03 | min: '2026-02' | 1
          2026-01/2026-03 | min: '2026-01-01' |
          Jan-26/Mar-26 | min: '2026-02' |
          Jan-26/Mar-26 | min: Feb-26 |
          January/March | max: February |
          """)
  void aBoundIsAMomentOrIsRefused(String cells, String bound, Long flagged) {
    new Folder(path).write("data/t.csv", "v\n" + cells.replace('/', '\n'));

    Cli run = assess("checks: [{type: domain, column: v, " + bound + "}]", "TRUE");

    if (flagged == null) {
      assertThat(run.err()).contains("does not sort as a date");
    } else {
      assertThat(run.flagged()).as(run.err()).containsEntry("t.v.domain", flagged);
    }
  }

  @Test
  void whatTheMessageOnMonthsAdvisesWorks() {
    new Folder(path).write("data/t.csv", "v\nJan-26\nMar-26\nApr-26\n");

    assertThat(
            assess(
                    "types: {v: date}, csv: {dateFormat: '%b-%y'}, checks: [{type: domain, column:"
                        + " v, min: 2026-02-01}]",
                    "TRUE")
                .flagged())
        .isEqualTo(Map.of("t.v.domain", 1L));
  }

  @Test
  void aDeclaredTypeMayNotMakeOneMomentOfTwo() {
    new Folder(path)
        .write("data/t.csv", "v\n2026-03-01 10:00:00.1234561\n2026-03-01 10:00:00.1234562");

    assertThat(assess("types: {v: timestamp}", "TRUE").err()).contains("timestamp_ns");
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "rerun"})
  void theSqlOfDuckDbOneRuns(String method) {
    Folder folder = new Folder(path);
    folder.write("data/t.csv", "id,a,b\n1,4,0\n2,4,2\n3,,1\n");

    Cli run =
        Cli.json(
            "assess",
            folder.product("inputs: {t: {key: [id], checks: [{type: fullness, column: a}]}}"),
            "--method",
            method,
            "--sql",
            "SELECT id, a // b AS q, a % 0 AS r FROM t WHERE list_transform([a], x -> x + 1)[1] = 5"
                + " AND list_reduce([a, b], (x, y) -> x + y) >= 4");

    assertThat(run.code()).as(run.err()).isZero();
    assertThat(run.port().get("similar").asDouble()).isEqualTo(2);
    assertThat(run.port().get("missed").asDouble()).isEqualTo(1);
  }

  private Cli assess(String input, String holds) {
    return Cli.json(
        "assess",
        new Folder(path).product("inputs: {t: {" + input + "}}"),
        "--sql",
        "SELECT count(*) AS n_rows FROM t HAVING " + holds);
  }
}
