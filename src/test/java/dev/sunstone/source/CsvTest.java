package dev.sunstone.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Files as people save them give the clean file's result, or a message that names the cause. */
class CsvTest {
  private static final String CLEAN =
      "id,day,price,zip,country\n1,2026-01-31,1.5,007,NO\n2,2026-02-01,2.25,010,y\n";

  @TempDir Path path;

  static Stream<String> resaved() {
    return Stream.of(
        "\uFEFF" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(',', '\t'),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", ",,\r"),
        "sep=;\n" + CLEAN.replace(',', ';'),
        "Export,January,,,\n,,,,\n" + CLEAN,
        CLEAN + "Total,,3.75,,\n",
        CLEAN.replace("\n2", "\n   \n2"),
        CLEAN.replace(',', ';').replace('.', ','),
        "Export of January\n\n" + CLEAN,
        CLEAN.replace("\n2", "\n\n,,,,\n2") + "\n\n",
        CLEAN.replace("id,day,price", " ID , Day,PRICE "),
        CLEAN.replace("2026-01-31", "31/01/2026").replace("2026-02-01", "01/02/2026"),
        CLEAN.replace("2026-01-31", "1/31/2026").replace("2026-02-01", "2/1/2026"),
        CLEAN.replaceAll("[^,\n]+", "\"$0\""));
  }

  @ParameterizedTest
  @MethodSource("resaved")
  void aResavedFileHasTheSameCells(String content) {
    Cli run =
        assess(
            content,
            "",
            "SELECT * FROM t WHERE (id, day, price, zip, country) IN ((1, DATE '2026-01-31', 1.5,"
                + " '007', 'NO'), (2, DATE '2026-02-01', 2.25, '010', 'y'))");
    assertThat(run.port().get("rows").asInt()).as(run.err()).isEqualTo(2);
    assertThat(run.tree().get("checks").get(0).get("rows").asInt()).isEqualTo(2);
  }

  static Stream<Arguments> unclear() {
    return Stream.of(
        arguments("id,day\n1,01/02/2026\n2,03/04/2026\n", "the day or the month first"),
        arguments("id;price\n1;1,234\n2;5,678\n", "decimal comma or a thousands separator"),
        arguments("id,price\n1,2\n3,4\n5,6,7\n8,9\n", "t.csv:4: this line has more cells"),
        arguments("id,id\n1,2\n", "id_1"),
        arguments("A,10.5\nB,11.5\nC,12.5\n", "t.csv:1: this line looks like data"),
        arguments("id,name,note\n1,a,\n2,b,\n3,Smith, Jo,\n", "t.csv:4: this line has more cells"),
        arguments("id,note\n1,\"5\" nail\"\n", "stray quote"),
        arguments("id;n\n1;1.5\n2;2,5\n3;3.5\n", "another decimal mark"),
        arguments("id,n\n1,2\n  \n3\n4,5\n", "t.csv:4: this line has fewer cells"),
        arguments("id,n\n1,2\n3,\"x\n4,5\n", "t.csv:3"),
        arguments("name,,\nAnn,Rome,5\nBob,Oslo,6\n", "`header: 1` if that line"),
        arguments("id, name\n" + "a, b\n".repeat(1500) + "c,\"d, e\"\n", "t.csv:1502: a separator"),
        arguments("", "the file is empty"));
  }

  @ParameterizedTest
  @MethodSource("unclear")
  void anUnclearFileIsRefusedWithItsCause(String content, String cause) {
    Cli run = assess(content, "", "SELECT * FROM t");
    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains(cause);
  }

  @Test
  void optionsSettleWhatAFileCannotSay() {
    Cli run =
        assess(
            "id;day;price\n1;01/02/2026;1,234\n2;n/a;n/a\n",
            "csv: {dateFormat: '%d/%m/%Y', decimal: comma, nulls: [n/a]}, ",
            "SELECT * FROM t WHERE (day = DATE '2026-02-01' AND price = 1.234) OR (day IS NULL AND"
                + " price IS NULL)");
    assertThat(run.port().get("rows").asInt()).isEqualTo(2);
  }

  @Test
  void aTelephoneNumberKeepsItsPlus() {
    assertThat(
            assess("id,phone\n1,+491701\n2,491701\n", "", "SELECT DISTINCT phone FROM t")
                .port()
                .get("rows")
                .asInt())
        .isEqualTo(2);
  }

  @Test
  void aStrayWordIsReportedAndADeclaredTypeFlagsIt() {
    String content = "id,n\n1,4\n2,5\n3,n/a\n4,6\n5,6.5\n";
    assertThat(assess(content, "", "SELECT * FROM t").warnings())
        .containsExactly("column-read-as-text");
    assertThat(assess(content, "types: {n: integer}, ", "SELECT * FROM t").flagged())
        .containsEntry("t.n.type", 2L);
  }

  @Test
  void aFileWithNoRowsPointsToTypesWhichThenSettleIt() {
    String sql = "SELECT count(*) AS n, sum(price) AS total FROM t WHERE day > DATE '2026-01-01'";
    Cli untyped = assess("id,day,price\n", "", sql);
    assertThat(untyped.code()).isEqualTo(2);
    assertThat(untyped.err()).contains("has no value", "`types`");
    Cli typed = assess("id,day,price\n", "types: {day: date, price: double}, ", sql);
    assertThat(typed.port().get("similar").asDouble()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          id,n/1,4/2,5/Total,8 # # count(*) = 3 # total-row
          id,n/1,4/2,5/3,6/,15 # # count(*) = 4 # total-row
          id,n/1,4/2,5/,7 # # count(*) = 3 #
          id,n/1,1.5/2,9007199254740993 # # count(*) = 2 # digits-lost
          id,n/1,99999999999999999999/2,1 # # sum(n) = 100000000000000000000 #
          id,n/1,"1,234,567"/2,"1,000" # # sum(n) = 1235567 #
          id;n/1;1.234.567/2;1.000 # csv: {decimal: comma}, # sum(n) = 1235567 #
          id;n/1;0.125/2;2,5 # types: {n: double}, csv: {decimal: comma}, # sum(n) = 2.5 #
          id,n/1,"1,234"/2,"12,5" # types: {n: double}, csv: {decimal: point}, # sum(n) = 1234 #
          id,n/1,2026-01-31T10:00+03:00/2,2026-01-31 04:00:00 -0300 # types: {n: timestamp}, # max(n) = min(n) AND hour(min(n)) = 7 AND count(n) = 2 #
          id,n/1,2026-01-31T10:00:00+03:00/2,2026-01-31 07:00:00 # # max(n) = min(n) # zone-assumed
          id,1,2/7,3,4/8,5,6 # csv: {header: 1}, # sum("2") = 10 #
          id,n/1,4/2,5/Total,9/Source: ours, # # count(*) = 3 # total-skipped
          id,n/1,4/2,5/Total,9 # csv: {totals: keep}, # count(*) = 3 #
          id,n/a,4/b,5/Subtotal,9/c,1/Subtotal,1/Grand Total,10 # # sum(n) = 10 # total-skipped
          id,k,n/N,a,4/N,b,5/N Total,,9/S,c,1/S Total,,1/Total,,10 # # sum(n) = 10 # total-skipped
          id,n/Shell,10/BP,20/Total,30/Esso,7 # # count(*) = 4 # total-row
          id,a,b,c,d,n/1,a,b,c,d,4/2,a,b,c,d,5/,,,,Total,9 # # sum(n) = 9 # total-skipped
          id,n/1,4/id,n/2,5 # # sum(n) = 9 # title-skipped
          id,n/a,4/b,5//Source: ours, # # count(*) = 3 # total-row
          id,n/a,4/b,5/Subtotal,8/c,1 # # count(*) = 4 # total-row
          id,firm,n/1,Shell,10/2,BP,20/3,Total,30 # # count(*) = 3 # total-row
          id,n/Shell,10/Total,10 # # count(*) = 2 # total-row
          id,land,n/Shell,NL,10/BP,GB,20/Total,FR,30 # # count(*) = 3 # total-row
          id,n/Shell,10/Total,7/BP,3/Total Gas,1 # # count(*) = 4 #
          id,sex,n/DE,M,4/DE,F,5/DE,Total,9/FR,M,1 # # count(*) = 4 # total-row
          id,n,mean/a,1,2/b,2,2/c,3,4/d,4,4/e,5,3/Total,15,3 # # count(*) = 5 # total-skipped
          id,n,note,note/1,4,a,b # # max(note_2) = 'b' # names-repeat
          ,id,,n/x,a,y,b/z,c,y,d # # count(*) = 2 #
          id,n/1,0.12345678901234567891/2,0.12345678901234567892 # # count(DISTINCT n) = 2 #
          id,n/1,0.12345678901234567891/2,0.5 # # typeof(max(n)) = 'DOUBLE' #
          id,n/1,2026-01-31T10:00:00.1234561+03:00/2,2026-01-31T07:00:00.1234562Z # # epoch_ns(max(n)) - epoch_ns(min(n)) = 100 #
          id,n/1,2026-01-31 10:00:00.1234561/2,9999-12-31 23:59:59.9999999 # # count(n) = 2 AND year(max(n)) = 9999 #
          id,n/Total,9/1,4/2,5 # # count(*) = 3 # total-row
          id,n/Total,8/1,4/2,5 # # count(*) = 3 #
          id,n/1,12/2,12E3 # # max(n) = 12000 # number-assumed
          id,n/1,12/2,1e+3 # # max(n) = 1000 #
          id;n/1;1.234/2;999 # # min(n) = 1.234 # number-assumed
          id;n;m/1;1.234;0.5/2;999;1 # # min(n) = 1.234 #
          id,n/1,13.02.2026/2,01.02.26 # types: {n: date}, csv: {dateFormat: '%d.%m.%Y'}, # count(n) = 1 #
          id,name,n/1,"Big,10/2,b,20/3,Pipe 5",30/4,d,40 # # count(*) = 2 # rows-in-cell
          id,name,n/1,"High St,/Hull",10 # # count(*) = 1 #
          id, name/a, Hull/b,"Basel, Stadt" # # max(id) = 'b' AND max(name) = 'Basel, Stadt' #
          notes,more/id,n/1,x # csv: {header: 2}, # min(n) = 'x' #
          """)
  void noValueChangesInSilence(String lines, String options, String holds, String warning) {
    Cli run =
        assess(
            lines.replace('/', '\n'),
            Objects.toString(options, "") + " ",
            "SELECT 1 AS one FROM t HAVING " + holds);

    assertThat(run.port().get("rows").asInt()).as(run.err()).isOne();
    assertThat(run.warnings())
        .filteredOn(code -> !code.equals("column-read-as-text"))
        .containsExactlyElementsOf(Stream.ofNullable(warning).toList());
  }

  private Cli assess(String content, String options, String sql) {
    Folder folder = new Folder(path);
    folder.write("data/t.csv", content);
    return Cli.json(
        "assess",
        folder.product("inputs:\n  t: {" + options + "checks: [{type: fullness, column: id}]}\n"),
        "--sql",
        sql);
  }
}
