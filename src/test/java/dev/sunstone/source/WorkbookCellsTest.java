package dev.sunstone.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cells as programs save them, in workbooks that are written here part by part. */
class WorkbookCellsTest {
  private static final String MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
  private static final String LINKS =
      "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

  @TempDir Path path;
  private String format = "General";
  private String settings = "";
  private String afterRows = "";
  private UnaryOperator<String> dialect = xml -> xml;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          General | <c><f>1.1*3</f><v>3.3000000000000003</v></c> | 3.3
          General | <c><f>100.1-100</f><v>9.9999999999994316E-2</v></c> | 0.1
          General | <c><f>1/3</f><v>0.33333333333333331</v></c> | 0.333333333333333
          General | <c><v>9007199254740993</v></c> | 9007199254740993
          General | <c t='str'><f>""</f><v/></c> |
          General | <c t='b'><v>1</v></c> | true
          General | <c t='s'><v>0</v></c> | 東京
          General | <c t='inlineStr'><is> <r><t>東</t></r> <r><t>京</t></r><rPh><t>トウ</t></rPh></is></c> | 東京
          General | <c t='inlineStr'><is><t>1.10</t></is></c> | 1.10
          `#,##0.00_d` | <c s='1'><v>1250.5</v></c> | 1250.5
          `_-* #,##0\\ _D_M_-` | <c s='1'><v>1250</v></c> | 1250
          `0.0 h` | <c s='1'><v>7.5</v></c> | 7.5
          `d &quot;de&quot; mmmm` | <c s='1'><v>46027</v></c> | 2026-01-05
          `hh:mm:ss.000` | <c s='1'><v>46027.5</v></c> | 2026-01-05 12:00:00
          General | <c t='d'><v>2026-01-05T00:00:00Z</v></c> | 2026-01-05
          General | <c t='d'><v>2026-01-05T09:30:00.99999999999978675</v></c> | 2026-01-05 09:30:01
          """)
  void aCellIsWhatItsReaderSees(String numberFormat, String cell, String seen) throws IOException {
    format = numberFormat;
    String holds = seen == null ? "v IS NULL" : "CAST(v AS VARCHAR) = '" + seen + "'";

    assertThat(rows(assess("", holds, cell))).isOne();
  }

  @Test
  void aStrictWorkbookIsRead() throws IOException {
    dialect =
        xml ->
            xml.replace(MAIN, "http://purl.oclc.org/ooxml/spreadsheetml/main")
                .replace(LINKS, "http://purl.oclc.org/ooxml/officeDocument/relationships");

    assertThat(rows(assess("", "v = '東京'", "<c t='s'><v>0</v></c>"))).isOne();
  }

  @Test
  void anErrorIsFlaggedWithNoCheckOnItsColumn() throws IOException {
    String[] cells = {"<c><v>4</v></c>", "<c t='e'><v>#DIV/0!</v></c>", "<c t='e'><v>#N/A</v></c>"};

    Cli run = assess("", "v + 1 = 5 OR v IS NULL", cells);

    assertThat(rows(run)).isEqualTo(3);
    assertThat(run.flagged()).isEqualTo(Map.of("t.v.type", 2L));
    assertThat(assess("csv: {nulls: ['#N/A']}", "TRUE", cells).flagged())
        .isEqualTo(Map.of("t.v.type", 1L));
    assertThat(
            assess("", "TRUE", "<c t='s'><v>0</v></c>", cells[2]).port().get("different").asInt())
        .isOne();
  }

  @Test
  void textAmongNumbersIsANumberUnlessThatRespellsIt() throws IOException {
    String number = "<c><v>1.1</v></c>";

    assertThat(rows(assess("", "v + 1 > 2", number, "<c t='str'><v>2.5</v></c>"))).isEqualTo(2);
    assertThat(rows(assess("", "v = '1.10'", number, "<c t='str'><v>1.10</v></c>"))).isOne();
    assertThat(
            assess(
                    "checks: [{type: domain, column: v, min: 9}]",
                    "TRUE",
                    "<c t='str'><v>10</v></c>")
                .flagged())
        .containsEntry("t.v.domain", 0L);
  }

  @Test
  void zerosAreResultsOnlyInAWorkbookThatWasCalculated() throws IOException {
    String zero = "<c><f>A2-1</f><v>0</v></c>";
    assertThat(rows(assess("", "v = 0", zero))).isOne();

    settings = "<calcPr fullCalcOnLoad='1'/>";
    assertThat(assess("", "TRUE", zero).err()).contains("t.xlsx:2", "never calculated");
    assertThat(rows(assess("", "v = 0", zero, "<c><f>A3-1</f><v>1</v></c>"))).isOne();
  }

  @Test
  void aMergedLabelStandsInEachRowAndAMergedNumberIsRefused() throws IOException {
    afterRows = "<mergeCells><mergeCell ref='B2:B3'/></mergeCells>";

    assertThat(rows(assess("", "v = '東京'", "<c t='s'><v>0</v></c>", "", ""))).isEqualTo(2);
    assertThat(assess("", "TRUE", "<c><v>300</v></c>", "").err()).contains("merged cells B2:B3");
  }

  @Test
  void aFormulaOverItsOwnColumnShowsASummaryWhateverItsLabel() throws IOException {
    String[] cells = {
      "<c><v>4</v></c>",
      "<c><v>5</v></c>",
      "<c><f>SUBTOTAL(109,T[v])</f><v>9</v></c>",
      "<c><f>AVERAGE(B2:B3)</f><v>4.5</v></c>",
      "<c><f>SUM(A2:A3)</f><v>3</v></c>"
    };

    Cli run = assess("", "v <> 9", cells);

    assertThat(rows(assess("", "TRUE", cells))).isEqualTo(4);
    assertThat(run.err()).contains("t.xlsx:4 is the total", "t.xlsx:5 looks like a total");
  }

  @Test
  void aSheetThatPacksWellIsRead() throws IOException {
    afterRows = "<extLst/>".repeat(200_000);

    assertThat(rows(assess("", "v = 4", "<c><v>4</v></c>"))).isOne();
  }

  @Test
  void aDamagedCellIsNamed() throws IOException {
    assertThat(assess("", "TRUE", "<c t='s'><v>7</v></c>").err()).contains("t.xlsx:2", "B2");
  }

  private static int rows(Cli run) {
    assertThat(run.code()).as(run.err()).isZero();
    return run.port().get("rows").asInt();
  }

  /** The cells are those of column v, beside an id. */
  private Cli assess(String input, String condition, String... cells) throws IOException {
    StringBuilder rows =
        new StringBuilder("<row><c t='str'><v>id</v></c><c t='str'><v>v</v></c></row>");
    for (int i = 0; i < cells.length; i++) {
      rows.append("<row><c><v>%d</v></c>%s</row>".formatted(i + 1, cells[i]));
    }
    write(rows.toString());
    return Cli.json(
        "assess",
        new Folder(path).product("inputs: {t: {key: [id], " + input + "}}"),
        "--sql",
        "SELECT id, v FROM t WHERE " + condition);
  }

  private void write(String rows) throws IOException {
    String types =
        "<Override PartName='/xl/%s.xml'"
            + " ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.%s+xml'/>";
    String link =
        "<Relationships"
            + " xmlns='http://schemas.openxmlformats.org/package/2006/relationships'><Relationship"
            + " Id='r' Type='%s/%s' Target='%s'/></Relationships>";
    Map<String, String> parts =
        Map.of(
            "[Content_Types].xml",
            "<Types xmlns='http://schemas.openxmlformats.org/package/2006/content-types'><Default"
                + " Extension='rels'"
                + " ContentType='application/vnd.openxmlformats-package.relationships+xml'/>"
                + types.formatted("workbook", "sheet.main")
                + types.formatted("worksheets/s", "worksheet")
                + types.formatted("styles", "styles")
                + types.formatted("texts", "sharedStrings")
                + "</Types>",
            "_rels/.rels",
            link.formatted(LINKS, "officeDocument", "xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels",
            link.formatted(LINKS, "worksheet", "worksheets/s.xml"),
            "xl/workbook.xml",
            "<workbook xmlns='%s' xmlns:r='%s'><sheets><sheet name='S' sheetId='1' r:id='r'/></sheets>%s</workbook>"
                .formatted(MAIN, LINKS, settings),
            "xl/styles.xml",
            "<styleSheet xmlns='%s'><numFmts><numFmt numFmtId='164' formatCode='%s'/></numFmts><cellXfs><xf numFmtId='0'/><xf numFmtId='164'/></cellXfs></styleSheet>"
                .formatted(MAIN, format),
            "xl/texts.xml",
            "<sst xmlns='%s'><si>\n <t>東京</t>\n <rPh><t>トウ</t></rPh></si></sst>".formatted(MAIN),
            "xl/worksheets/s.xml",
            "<worksheet xmlns='%s'><sheetData>%s</sheetData>%s</worksheet>"
                .formatted(MAIN, rows, afterRows));
    Path file = Files.createDirectories(path.resolve("data")).resolve("t.xlsx");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(dialect.apply(part.getValue().replace('\'', '"')).getBytes(UTF_8));
      }
    }
  }
}
