package dev.sunstone.review;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Reviewer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Writing a sheet, and reading it back from a spreadsheet. */
class SheetTest {
  private static final String HEADER =
      "code,_verdict,day,true_day,price,true_price,zip,true_zip,note,true_note\n";
  private static final String CLEAN =
      HEADER
          + """
          007,ok,2026-01-02,2026-02-03,1234.5,1.25,01001,01002,=1+1,=2+2
          008,ok,2026-01-20,2026-01-20,2.5,2.5,02002,02002,b,b
          009,spurious,2026-03-04,2026-03-04,,,03003,03003,c,c
          7,ok,2026-05-06,2026-05-06,4.0,4,04004,04004,d,
          """;

  @TempDir Path path;

  private Path product(String reviewed) {
    return new Folder(path)
        .table(
            "t",
            "code,day,price,zip,note,unread",
            "007,2026-01-02,1234.5,01001,=1+1,x",
            "008,2026-01-20,2.5,02002,b,x",
            "009,2026-03-04,,03003,c,x",
            "7,2026-05-06,4,04004,d,x",
            "010,2026-07-08,5,05005,e,x",
            "011,2026-07-09,,05005,f,x")
        .product(
            "inputs: {t: {key: [code], reviewed: "
                + reviewed
                + ", checks: [{type: fullness, column: price}]}}\n"
                + "outputs: {all: {sql: 'SELECT code, day, price, zip, note FROM t'}, mended: {sql:"
                + " \"SELECT code FROM t WHERE day = DATE '2026-02-03' AND price = 1.25 AND zip ="
                + " '01002' AND note = '=2+2'\"}}");
  }

  private Cli assess(String sheet) {
    new Folder(path).write("sheet.csv", sheet);
    return Cli.json("assess", product("sheet.csv"), "--worlds", 8);
  }

  static Stream<String> savedSheets() {
    return Stream.of(
        "\uFEFF" + CLEAN.replace(',', ';').replace('.', ',').replace("\n", "\r\n"),
        "Our review\n\n"
            + HEADER.toUpperCase(Locale.ROOT).replace(',', '\t')
            + String.join(
                "\n\t\t\n",
                Lists.reverse(
                    CLEAN.replace(',', '\t').replace("ok", " OK").lines().skip(1).toList())),
        CLEAN.replace("\n", ",why\n").replace(",=", ",'="),
        CLEAN.replaceAll("(?m)(^|,)0+(?=\\d+,)", "$1").replace("1234.5", "\"1,234.50\""),
        CLEAN.replaceAll("2026-(\\d\\d)-(\\d\\d)", "$2/$1/2026"),
        CLEAN.replaceAll("2026-0(\\d)-0?(\\d+)", "$1/$2/26"));
  }

  @ParameterizedTest
  @MethodSource("savedSheets")
  void aSpreadsheetsChangesMakeNoDifference(String saved) {
    Cli clean = assess(CLEAN);

    assertThat(clean.ports().get("mended").get("missed").asDouble()).isBetween(1.0, 1.5);
    assertThat(clean.tree().at("/review/0/changedRows").asInt()).isZero();
    assertThat(assess(saved).tree()).isEqualTo(clean.tree());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          008,ok        | 008,fine        | sheet.csv:3: unknown verdict `fine`
          009,spurious  | 008,spurious    | sheet.csv:4: the key 008 is on line 3 too
          2.5,2.5       | 2.5,cheap       | sheet.csv:3: `cheap` in true_price is not a value of type DOUBLE
          2026-02-03    | 2026-02-30      | sheet.csv:2: `2026-02-30` in true_day is not a value of type DATE
          2026-02-03    | 03/02/2026      | sheet.csv:2: `03/02/2026` in true_day may mean 2026-02-03 or 2026-03-02
          2.5,2.5       | 2.5,2,6         | sheet.csv:3: this line has more cells than the header
          008,ok        | 8.1E+15,ok      | sheet.csv:3: `8.1E+15` is not a whole value of the key column code
          b,b           | b,#REF!         | sheet.csv:3: `#REF!` in true_note is what a failed formula leaves
          2.5,2.5       | 2.5,4.23E+11    | sheet.csv:3: `4.23E+11` in true_price has lost digits
          code,         | id,             | sheet.csv:1: the sheet has no column `code`
          _verdict      | verdict         | sheet.csv:1: no column is called `_verdict`
          """)
  void aFaultNamesItsLine(String right, String wrong, String message) {
    Cli run = assess(CLEAN.replace(right, wrong));

    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }

  @Test
  void aSheetThatIsNoUniformSampleOrIsUnfinishedGetsAWarning() {
    String open = HEADER + "008,,2026-01-20,2026-01-20,2.5,%s,02002,02002,b,b\n";

    assertThat(
            assess(open.formatted("2.5") + "009,ok,2026-03-04,2026-03-04,,3,03003,03003,c,c")
                .warnings())
        .containsExactly("review-not-uniform");
    assertThat(assess(open.formatted("3")).warnings())
        .containsExactly("review-incomplete", "review-incomplete");
    assertThat(assess(open.formatted("2.5")).tree().has("review")).isFalse();
    assertThat(assess(CLEAN).warnings()).isEmpty();
    assertThat(assess(CLEAN.replace("true_zip", "remark")).warnings())
        .containsExactly("review-incomplete");
  }

  @Test
  void aSecondSheetHasTheOtherRowsAndNoneIsOverwrittenUnasked() throws IOException {
    Path first =
        Reviewer.review(
            product("[]"),
            "t",
            4,
            1,
            path.resolve("first.csv"),
            line -> line.put("_verdict", "ok"));
    Path second = path.resolve("second.csv");
    Cli.run(
        "review",
        product("[first.csv, second.csv]"),
        "--input",
        "t",
        "--rows",
        4,
        "--output",
        second);
    String written = Files.readString(second);

    assertThat(written)
        .startsWith(
            HEADER
                .replace("_verdict", "_verdict,_why_chosen,_flagged")
                .replace("\n", ",unread,_chosen_from\n"));
    List<Map<String, String>> lines = Sql.concat(Reviewer.read(first), Reviewer.read(second));
    assertThat(lines)
        .extracting(line -> line.get("code"))
        .containsExactlyInAnyOrder("007", "008", "009", "7", "010", "011");
    assertThat(lines).extracting(line -> line.get("true_note")).contains("'=1+1");

    Files.writeString(second, written.replaceAll("(?m)^(\\d+),,", "$1,ok,"));
    assertThat(
            Cli.run("review", path.resolve("product.yaml"), "--input", "t", "--output", second)
                .err())
        .contains("exists", "--force");
    Cli run = Cli.json("assess", path.resolve("product.yaml"));
    assertThat(run.tree().at("/review/0/rows").asInt()).isEqualTo(6);
    assertThat(Cli.counts(run.ports().get("all"))).containsExactly(6, 0, 0, 0);
  }

  @Test
  void theKeyMustTellTheRowsApartOnceDuplicatesAreLeftOut() {
    Folder folder = new Folder(path).table("t", "id,a", "1,5", "1,6", "2,7");
    String yaml = "inputs: {t: {%s}}\noutputs: {p: {sql: 'SELECT id, a FROM t'}}";
    Path sheet = path.resolve("s.csv");

    assertThat(
            Cli.run(
                    "review",
                    folder.product(yaml.formatted("key: [id]")),
                    "--input",
                    "t",
                    "--output",
                    sheet)
                .err())
        .contains("Add a `unique` check");
    Path product =
        folder.product(yaml.formatted("key: [id], reviewed: s.csv, checks: [{type: unique}]"));
    Reviewer.review(
        product, "t", 9, 1, sheet, line -> line.putAll(Map.of("_verdict", "ok", "true_a", "7")));
    assertThat(Cli.counts(Cli.json("assess", product).port())).containsExactly(1, 1, 0, 1);
  }

  /** Ten rows, all reviewed, whose column {@code v} a spreadsheet or a person then changes. */
  private Cli reviewed(
      String type,
      IntFunction<String> value,
      IntFunction<String> shown,
      IntFunction<String> truth,
      String figure) {
    Folder folder =
        new Folder(path)
            .table(
                "t",
                Stream.concat(
                        Stream.of("id,v"),
                        IntStream.range(0, 10).mapToObj(i -> i + "," + value.apply(i)))
                    .toArray(String[]::new));
    folder.write(
        "s.csv",
        IntStream.range(0, 10)
            .mapToObj(i -> i + ",ok," + shown.apply(i) + "," + truth.apply(i))
            .collect(joining("\n", "id,_verdict,v,true_v\n", "")));
    return Cli.json(
        "figures",
        folder.product(
            "inputs: {t: {key: [id], types: {v: %s}, reviewed: s.csv}}\noutputs: {p: {sql: 'SELECT %s AS x FROM t'}}"
                .formatted(type, figure)),
        "--worlds",
        8);
  }

  @Test
  void shortYearsAndTimesOfDayAreReadAsTheTableSuggests() {
    IntFunction<String> born = i -> "6/15/" + (31 + 7 * i);
    Cli years =
        reviewed(
            "date",
            i -> 1931 + 7 * i + "-06-15",
            born,
            i -> i == 0 ? "6/15/25" : born.apply(i),
            "min(year(v))");
    IntFunction<String> time = i -> (i + 1) + ":30:00 PM";
    Cli times =
        reviewed(
            "time",
            i -> 13 + i + ":30:00",
            time,
            i -> i == 0 ? "11:30:00 PM" : time.apply(i),
            "max(hour(v))");

    assertThat(years.tree().at("/figures/0/expected").asInt()).isEqualTo(1925);
    assertThat(times.tree().at("/figures/0/expected").asInt()).isEqualTo(23);
    assertThat(Sql.concat(years.warnings(), times.warnings())).isEmpty();
  }

  @Test
  void percentagesAndSerialDatesAreReadAsTheirColumnIs() {
    IntFunction<String> share = i -> (10 + i) + "%";
    Cli shares =
        reviewed("double", i -> "0.1" + i, share, i -> i == 0 ? "75.5%" : share.apply(i), "max(v)");
    IntFunction<String> serial = i -> Integer.toString(46_023 + i);
    Cli days =
        reviewed(
            "date",
            i -> "2026-01-%02d".formatted(i + 1),
            serial,
            i -> i == 0 ? "46053" : serial.apply(i),
            "max(day(v))");

    assertThat(shares.tree().at("/figures/0/expected").asDouble()).isCloseTo(0.755, within(1e-9));
    assertThat(days.tree().at("/figures/0/expected").asInt()).isEqualTo(31);
    assertThat(Sql.concat(shares.warnings(), days.warnings())).isEmpty();
  }

  @Test
  void aTextThatASpreadsheetTookForAValueGetsItsSpellingBack() {
    IntFunction<String> share = i -> "0.1" + i;
    Cli shares =
        reviewed(
            "varchar",
            i -> (10 + i) + "%",
            share,
            i -> i == 0 ? "0.75" : share.apply(i),
            "count(*) FILTER (v = ''75%'')");
    IntFunction<String> day = i -> "1/%d/2026".formatted(13 + i);
    Cli days =
        reviewed(
            "varchar",
            i -> "2026-01-" + (13 + i),
            day,
            i -> i == 0 ? "2/27/2026" : day.apply(i),
            "count(*) FILTER (v = ''2026-02-27'')");

    assertThat(List.of(shares, days))
        .allSatisfy(
            run -> {
              assertThat(run.tree().at("/figures/0/expected").asDouble()).isEqualTo(1);
              assertThat(run.warnings()).isEmpty();
            });
  }

  @Test
  void aQuestionMarkIsWrongInEveryWorldAndHasNoOneValue() {
    IntFunction<String> value = i -> i == 0 ? "1000" : Integer.toString(i);
    JsonNode sum =
        reviewed("integer", value, value, i -> i == 0 ? " ? " : value.apply(i), "sum(v)")
            .tree()
            .at("/figures/0");

    assertThat(sum.get("expected").asDouble()).isBetween(46.0, 54.0);
    assertThat(sum.get("low").asDouble()).isLessThan(sum.get("high").asDouble());
  }

  @Test
  void anUnseenCharacterIsSpeltOutAndMayBeTakenAway() {
    Folder folder =
        new Folder(path)
            .table("t", "id,land", "1,DE", "2,\"DE \"", "3,D\u200bE", "4,\"FR \"", "5,FR");
    Path product =
        folder.product(
            """
            inputs: {t: {key: [id], reviewed: s.csv, checks: [{type: domain, column: land, values: [DE, FR]}]}}
            outputs: {p: {sql: "SELECT id FROM t WHERE land IN ('DE', 'FR')"}}
            """);
    Map<String, String> shown = new HashMap<>();
    Reviewer.review(
        product,
        "t",
        5,
        1,
        path.resolve("s.csv"),
        line -> {
          shown.put(line.get("id"), line.get("true_land") + "|" + line.get("_flagged"));
          line.put("_verdict", "ok");
          line.compute("true_land", (column, text) -> text.startsWith("D") ? "DE" : text);
        });

    assertThat(shown)
        .containsEntry("1", "DE|")
        .containsEntry("2", "DE[space]|land (t.land.domain)")
        .containsEntry("3", "D[U+200B]E|land (t.land.domain)");
    assertThat(Cli.counts(Cli.json("assess", product).port())).containsExactly(2, 0, 2, 0);
  }

  @Test
  void aFileWithNoKeyIsReviewedByContentEvenOnceItIsSorted() {
    Folder folder = new Folder(path).table("t", "shop,amount", "a,5", "b,700", "a,5", "c,9");
    Path product =
        folder.product(
            "inputs: {t: {reviewed: s.csv}}\noutputs: {p: {sql: SELECT sum(amount) AS x FROM t}}");
    Reviewer.review(
        product,
        "t",
        4,
        1,
        path.resolve("s.csv"),
        line -> {
          line.put("_verdict", line.get("_row").equals("3") ? "spurious" : "ok");
          line.compute("true_amount", (column, text) -> line.get("_row").equals("2") ? "7" : text);
        });
    JsonNode before = Cli.json("figures", product).tree();
    folder.table("t", "shop,amount", "c,9", "b,700", "a,5", "a,5");

    assertThat(before.at("/figures/0").valueStream().skip(2).limit(4).map(JsonNode::asDouble))
        .containsExactly(719.0, 21.0, 21.0, 21.0);
    assertThat(Cli.json("figures", product).tree()).isEqualTo(before);
  }

  @Test
  void aLikelySlipWithTheSheetGetsAWarning() {
    IntFunction<String> exact = i -> i + ".25";
    IntFunction<String> whole = Integer::toString;
    IntFunction<String> other = i -> i < 5 ? "77" : exact.apply(i);

    assertThat(reviewed("double", exact, whole, whole, "sum(v)").err())
        .contains("a spreadsheet has rounded column v")
        .doesNotContain("changed");
    assertThat(reviewed("double", exact, exact, whole, "sum(v)").err())
        .contains("10 corrections only round");
    assertThat(reviewed("double", exact, exact, i -> "", "sum(v)").err())
        .contains("10 of 10 cells are corrected to NULL");
    assertThat(reviewed("double", exact, other, other, "sum(v)").err())
        .contains("5 cells differ from the table's, and none is corrected");
    assertThat(reviewed("double", exact, i -> "77", i -> "78", "sum(v)").warnings())
        .containsExactly("review-stale");
  }
}
