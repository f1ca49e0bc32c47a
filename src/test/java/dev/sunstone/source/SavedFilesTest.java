package dev.sunstone.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Iterables;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.calcite.linq4j.Ord;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.NullInputStream;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Ordinary files as people save them. Each case's port selects the rows that were read rightly. */
class SavedFilesTest {
  @TempDir Path path;

  static Stream<Path> cases() throws IOException {
    try (Stream<Path> folders = Files.list(Path.of("src/test/resources/files"))) {
      return folders.sorted().toList().stream();
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void aFileIsReadRightlyOrRefusedWithItsCause(Path folder) throws IOException {
    JsonNode right = new ObjectMapper().readTree(folder.resolve("expected.json").toFile());

    Cli run = Cli.json("assess", folder);

    if (run.code() == 2) {
      assertThat(right.get("refusal"))
          .as(run.err())
          .anyMatch(word -> run.err().toLowerCase(Locale.ROOT).contains(word.asText()));
    } else {
      assertThat(run.port().get("rows")).isEqualTo(right.get("rows"));
      long flagged = run.flagged().values().stream().mapToLong(Long::longValue).sum();
      assertThat(flagged).isEqualTo(right.get("flagged").asLong(flagged));
    }
  }

  @Test
  void aWorkbookKeepsItsDatesAndDigits() throws IOException {
    try (OutputStream out =
            Files.newOutputStream(Files.createDirectories(path.resolve("data")).resolve("t.xlsx"));
        org.dhatim.fastexcel.Workbook book = new org.dhatim.fastexcel.Workbook(out, "test", null)) {
      book.newWorksheet("Blank");
      Worksheet sheet = book.newWorksheet("Sales");
      sheet.value(0, 0, "Sales of January");
      Ord.forEach(
          List.of("id", "day", "at", "price", "zip", "paid"), (name, i) -> sheet.value(2, i, name));
      for (int row = 3; row < 6; row++) {
        sheet.value(row, 0, 1_000_000_000_000L + row);
        sheet.value(row, 1, LocalDate.of(2026, 1, row));
        sheet.style(row, 1).format("dd/mm/yyyy").set();
        sheet.value(row, 2, LocalDateTime.of(2026, 1, row, 9, 30, 1));
        sheet.style(row, 2).format("m/d/yy h:mm").set();
        sheet.value(row, 3, 1.234);
        sheet.style(row, 3).format("#,##0.00 \"days\";[Red]-0").set();
        sheet.value(row, 4, "007");
      }
      sheet.value(3, 5, true);
      Worksheet other = book.newWorksheet("Other");
      other.value(0, 0, "n");
      other.value(1, 0, 5);
      other.formula(2, 0, "A2*2");
    }

    Cli run =
        assess(
            "",
            "SELECT * FROM t WHERE day(day) = id - 1000000000000 AND \"at\" = day + TIME '09:30:01'"
                + " AND price = 1.234 AND zip = '007' AND paid IS NOT FALSE");

    assertThat(run.port().get("rows").asInt()).as(run.err()).isEqualTo(3);
    assertThat(run.warnings()).contains("sheet-chosen", "title-skipped");
    assertThat(assess("inputs: {t: {csv: {sheet: other}}}", "SELECT * FROM t").err())
        .contains("t.xlsx:3", "no saved result");
    assertThat(assess("inputs: {t: {csv: {sheet: Sale}}}", "SELECT * FROM t").err())
        .contains("Did you mean `Sales`?");
  }

  @Test
  void aWorkbookTellsItsNumbersFromItsTexts() throws IOException {
    try (OutputStream out =
            Files.newOutputStream(Files.createDirectories(path.resolve("data")).resolve("t.xlsx"));
        org.dhatim.fastexcel.Workbook book = new org.dhatim.fastexcel.Workbook(out, "test", null)) {
      Worksheet sheet = book.newWorksheet("Sales");
      Ord.forEach(List.of("weight", "version", "note"), (name, i) -> sheet.value(0, i, name));
      sheet.value(1, 0, 1.234);
      sheet.value(2, 0, "2,5");
      sheet.value(1, 1, "1.10");
      sheet.value(2, 1, "1.1");
      sheet.value(1, 2, "a_x000D_b_x005F_x000D_");
    }

    Cli run =
        assess(
            "inputs: {t: {csv: {decimal: comma}, types: {version: varchar}}}",
            "SELECT * FROM t WHERE weight = 2.5 OR (weight = 1.234 AND note = 'a' || chr(13) ||"
                + " 'b_x000D_')");

    assertThat(run.port().get("rows").asInt()).as(run.err()).isEqualTo(2);
    assertThat(assess("inputs: {t: {types: {weight: double}}}", "SELECT * FROM t").err())
        .contains("`1.234` in column weight");
    assertThat(assess("inputs: {t: {types: {weight: varchar}}}", "SELECT * FROM t").warnings())
        .contains("column-read-as-text");
  }

  @Test
  void aWorkbookThatUnpacksPastTheLimitIsRefused() throws IOException {
    try (ZipOutputStream zip =
        new ZipOutputStream(
            Files.newOutputStream(
                Files.createDirectories(path.resolve("data")).resolve("t.xlsx")))) {
      zip.setLevel(1);
      zip.putNextEntry(new ZipEntry("xl/sharedStrings.xml"));
      IOUtils.copy(new NullInputStream(100_000_001), zip);
    }
    assertThat(assess("", "SELECT * FROM t").err()).contains("over 100 MB of texts");

    new Folder(path).write("data/t.xlsx", "id,n\n");
    assertThat(assess("", "SELECT * FROM t").err()).contains("cannot be read as a workbook");
  }

  @Test
  void jsonLinesKeepTheirValues() {
    new Folder(path)
        .write(
            "data/t.jsonl",
            """
            {"id": 9007199254740993, "zip": "007", "day": "2026-01-31", "when": "2026-01-31T10:00:00+03:00", "home": {"city": "Hull", "floor": 2}}

            {"id": 99999999999999999999, "zip": "12", "day": null, "late": true, "home": {"city": null, "floor": -1}}
            """);

    Cli run =
        assess(
            "inputs: {t: {checks: [{type: fullness, column: home.city}, {type: domain, column:"
                + " home.floor, min: 0}]}}",
            "SELECT zip FROM t WHERE (id = 9007199254740993 AND zip = '007' AND year(day) = 2026"
                + " AND hour(\"when\") = 7) OR (late AND id % 10 = 9)");

    assertThat(run.port().get("rows").asInt()).as(run.err()).isEqualTo(2);
    assertThat(run.flagged())
        .isEqualTo(Map.of("t.home.city.fullness", 1L, "t.home.floor.domain", 1L));
    assertThat(run.warnings()).containsOnly("field-flags-cell");
  }

  @Test
  void nestedFieldsKeepTheirValues() {
    new Folder(path)
        .write(
            "data/100%.jsonl",
            """
            {"n": 1.234, "a": {"code": "03-04-25", "id": 9007199254740993, "on": "2026-01-31", "it's": [1], "x": 0.5, "none": {}}}
            {"a": {"code": "1-2-3", "id": 99999999999999999999, "it's": [], "x": 9007199254740993, "at": "2026-01-31T10:00:00+03:00"}}
            """);

    Cli run =
        assess(
            "inputs: {100%: {csv: {decimal: comma}}}",
            """
            SELECT n FROM "100%" AS t
            WHERE (n = 1.234 AND t.a.code = '03-04-25' AND t.a.id % 10 = 3 AND year(t.a.on) = 2026 AND t.a."it's"[1] = 1)
              OR (t.a.code = '1-2-3' AND t.a.id % 10 = 9 AND hour(t.a.at) = 7 AND t.a.x % 10 = 3)
            """);

    assertThat(run.port().get("rows").asInt()).as(run.err()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          {"amt": 5}/{"Amt": 6} # t.jsonl:2: the keys `amt` and `Amt`
          {"a": {"b": 5, "B": 6}} # t.jsonl:1: the keys `b` and `B`
          {"a": 1, "a": 2} # t.jsonl:1: this is not JSON
          {"a": 1}/{"a": }/ # t.jsonl:2: this is not JSON
          [{"a": 1}] # t.jsonl:1: this line is not an object
          {} # no line has a field
          """)
  void unclearJsonLinesAreRefusedOnTheirLine(String lines, String cause) {
    new Folder(path).write("data/t.jsonl", lines.replace('/', '\n'));

    assertThat(assess("", "SELECT * FROM t").err()).contains(cause);
  }

  @Test
  void noPartIsLeftOutInSilence() throws IOException {
    Path table = path.resolve("env=prod/data/t");
    List<String> read = List.of("2026/city=New%20York/a.parquet", "2026/city=a+b/000000_0");
    for (String part :
        Iterables.concat(read, List.of("backup/a.parquet", "_temporary/a.parquet"))) {
      Files.createDirectories(table.resolve(part).getParent());
      Folder.execute(
          "jdbc:duckdb:",
          "COPY (SELECT 'dev' AS env, 1.234::DOUBLE AS n) TO '"
              + table.resolve(part)
              + "' (FORMAT parquet)");
    }

    Cli run =
        Cli.json(
            "assess",
            new Folder(path)
                .product(
                    "env=prod/data",
                    "inputs: {t: {csv: {decimal: comma}, types: {n: 'decimal(9,3)'}}}"),
            "--sql",
            "SELECT * FROM t WHERE env = 'dev' AND n = 1.234 AND city IN ('New York', 'a+b')");

    assertThat(run.port().get("rows").asInt()).as(run.err()).isEqualTo(read.size());
    assertThat(run.warnings()).contains("parts-skipped");
    assertThat(run.out()).contains("backup").doesNotContain("_temporary");
  }

  @Test
  void aFolderOfPartsIsOneTable() throws IOException {
    Path data = Files.createDirectories(path.resolve("env=test/data"));
    Folder.execute(
        "jdbc:duckdb:",
        "COPY (FROM (VALUES (1, '007', 2025), (2, '010', NULL)) t(n, zip, year)) TO '"
            + data.resolve("t")
            + "' (FORMAT parquet, PARTITION_BY (zip, year))",
        "COPY (SELECT 1 AS a) TO '"
            + Files.createDirectories(data.resolve("u.parquet")).resolve("part-0.parquet")
            + "'",
        "COPY (SELECT 3 AS b, 2 AS a) TO '" + data.resolve("u.parquet/part-1.parquet") + "'");
    Files.writeString(data.resolve("u.parquet/_SUCCESS"), "");
    Path product = new Folder(path).product("env=test/data", "");

    JsonNode port =
        Cli.json(
                "assess",
                product,
                "--sql",
                "SELECT t.*, b FROM t JOIN u ON a = n WHERE (zip = '007' AND year + 1 = 2026) OR"
                    + " (year IS NULL AND b = 3)")
            .port();

    assertThat(port.get("rows").asInt()).isEqualTo(2);
    assertThat(port.get("key"))
        .extracting(JsonNode::asText)
        .containsExactly("n", "zip", "year", "b");
  }

  @Test
  void aByteOfAnotherEncodingIsFoundOnItsLine() throws IOException {
    Files.write(
        Files.createDirectories(path.resolve("data")).resolve("t.csv"),
        ("id,v\n" + "1,a\n".repeat(9000) + "2,Café\n").getBytes(StandardCharsets.ISO_8859_1));

    assertThat(assess("", "SELECT * FROM t").err())
        .contains("t.csv:9002", "encoding: windows-1252");
  }

  private Cli assess(String yaml, String sql) {
    return Cli.json("assess", new Folder(path).product(yaml), "--sql", sql);
  }
}
