package dev.sunstone.app.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;

/** Whether a reader of the page can judge what it shows. */
class PageEvidenceTest extends InBrowser {
  private static final String ESSAY = "word ".repeat(30) + "THE END";

  @Test
  void aCardShowsWhyItsRowsFail() {
    open(people(), 1200);
    browser.executeScript("document.querySelectorAll('.card').forEach(card => card.open = true)");

    assertThat(card("t.land.domain", "mark")).contains("DE[space]");
    assertThat(card("t.unique", "tr"))
        .containsExactly(
            "id mail land n the row",
            "1 a@x DE 1 may be the one that stays",
            "7 A@x FR 7 may be the one that stays");
    assertThat(card("t.city.dependency", "tr"))
        .containsExactly("id city zip most of its group have", "3 Hul 1 Hull");
    assertThat(card("t.n.type", ".demand")).containsExactly("In t, n must be readable as integer.");
    assertThat(card("t.n.type", "mark")).containsExactly("n/a");
    assertThat(card("p.size.domain", ".moved").get(0)).contains("is on p", "It flags t.n.");

    assertThat(text("[id='check-t.land.domain']")).doesNotContain("THE END");
    find("[id='check-t.land.domain'] .long summary").click();
    assertThat(text("[id='check-t.land.domain']")).contains(ESSAY);
  }

  @Test
  void twinsShowWhichOneStays() {
    Path product =
        new Folder(path)
            .table("t", "id,mail,n", "1,a,5", "2,b,5", "3,A,6")
            .product(
                """
                inputs: {t: {key: [id], checks: [{type: unique, by: [lower(mail)], keep: n DESC}]}}
                outputs: {p: {sql: SELECT * FROM t}}
                """);

    open(product, 1200);

    assertThat(card("t.unique", "tr"))
        .containsExactly("id mail n the row", "3 A 6 stays", "1 a 5 is extra");
    assertThat(
            Cli.run("rows", product, "--check", "t.unique", "--expected", "--format", "csv").out())
        .contains("1,a,5,remove", "3,A,6,keep")
        .doesNotContain("2,b");
  }

  @Test
  void errorsThatOnlyAReviewFoundAreShown() {
    Folder folder = new Folder(path).table("t", "id,n", "1,5", "2,50", "3,5", "4,5");
    folder.write("sheet.csv", "id,_verdict,n,true_n\n1,ok,5,5\n2,ok,50,5\n");
    Path product =
        folder.product(
            "inputs: {t: {key: [id], reviewed: sheet.csv}}\noutputs: {p: {sql: SELECT * FROM t}}");

    open(product, 1200);
    assertThat(card("t.n.unfound", "tr")).containsExactly("id n the review says", "2 50 5");

    open(product, 1200, "--no-samples");
    assertThat(card("t.n.unfound", "tr")).isEmpty();
  }

  @Test
  void aStepOwnsOnlyItsOwnDamage() {
    Path product =
        new Folder(path)
            .table("shops", "shop", "1")
            .table("t", "id,shop,n", "1,1,5", "2,1,", "3,1,", "4,9,5", "5,1,5")
            .product(
                """
                inputs: {t: {key: [id], checks: [{type: fullness, column: n}, {type: domain, column: shop, max: 1}]}}
                outputs:
                  joined: {sql: SELECT id FROM t JOIN shops USING (shop) WHERE n > 1}
                  any: {sql: 'SELECT shop, max(n) AS n FROM t WHERE shop = 1 GROUP BY shop'}
                """);

    open(product, 1200);

    assertThat(texts("#port-joined .step.origin p"))
        .anyMatch(own -> own.startsWith("2 rows missing: n > 1 is false"))
        .anyMatch(
            own ->
                own.contains(
                    "Earlier steps left 2 missing and 0 spurious, and this one leaves 3 missing"));
    assertThat(text("#port-joined")).contains("A tinted step is one at which rows go bad");
  }

  @Test
  void aStepThatLowersTheDamageIsNotTinted() {
    Path product =
        new Folder(path)
            .table(
                "t", "id,g,n", "1,a,5", "2,b,5", "3,c,5", "4,d,5", "5,d,", "6,d,", "7,d,", "8,d,")
            .product(
                """
                inputs: {t: {key: [id], checks: [{type: fullness, column: n}]}}
                outputs: {p: {sql: 'SELECT g, count(*) AS c FROM t WHERE n > 1 GROUP BY g'}}
                """);

    open(product, 1200);

    assertThat(texts("#port-p .step.damaged b")).contains("Aggregate");
    assertThat(texts("#port-p .step.origin b")).contains("Filter").doesNotContain("Aggregate");
  }

  @Test
  void aNegativeGainIsExplained() {
    Path product =
        new Folder(path)
            .table("t", "id,a,b", "1,1,1", "2,1,1", "3,9,9")
            .product(
                """
                inputs: {t: {key: [id], checks: [{type: domain, column: a, max: 1}, {type: domain, column: b, max: 1}]}}
                outputs: {p: {sql: 'SELECT id, a - b AS gap FROM t'}}
                """);

    open(product, 1200);

    assertThat(text("#what-to-fix-first")).contains("-33.3 points", "A negative gain means");
  }

  @Test
  void aCellHasOneExpectedValue() {
    open(DEMO, 1200);

    Map<String, String> truths = new HashMap<>();
    for (WebElement row :
        browser.findElements(By.cssSelector("#port-revenue_by_city .figures tbody tr"))) {
      List<WebElement> cells = row.findElements(By.tagName("td"));
      truths.put(cells.get(1).getText(), cells.get(3).getText());
    }

    assertThat(texts("#port-revenue_by_city .suspects td").stream().map(cell -> cell.split(" → ")))
        .filteredOn(cell -> truths.containsKey(cell[0]))
        .hasSizeGreaterThan(1)
        .allMatch(cell -> cell[1].equals(truths.get(cell[0])));
  }

  @Test
  void idsYearsAndRanksAreNoAmounts() {
    Path product =
        new Folder(path)
            .table("t", "id,client_id,year,n", "1,12345,2026,10", "2,12345,2026,", "3,,,5")
            .product(
                """
                inputs:
                  t:
                    key: [id]
                    checks:
                      - {type: fullness, column: n, shouldBe: 20}
                      - {type: fullness, column: client_id}
                      - {type: fullness, column: year}
                outputs:
                  p: {sql: 'WITH r AS (SELECT *, rank() OVER (ORDER BY n DESC NULLS LAST) AS place FROM t) SELECT id, client_id, year, year AS last_year, place FROM r', key: [id]}
                """);

    Cli run = open(product, 1200, "--fail-under", "0.9");

    assertThat(text("#port-p"))
        .contains("12345 2026", "3rd, should be 1st", "1st → 2nd")
        .doesNotContain("12,345", "2,026", "too low", "too high");
    assertThat(Cli.run("figures", product, "--port", "p").out()).contains("3rd, should be 1st");
    assertThat(run.code()).isOne();
  }

  @Test
  void sentencesLinkTheirNamesAndRoundTheirNumbers() {
    open(DEMO, 1200, "--fail-under", "0.99");

    assertThat(text(".alarm"))
        .matches(".*shop, \\d\\d(\\.\\d)?%, is below the --fail-under of 99%\\.");
    assertThat(browser.executeScript("return document.body.textContent.includes('`')"))
        .isEqualTo(false);
    assertThat(texts(".lead a")).contains("revenue_by_city");
    assertThat(texts(".check p a")).contains("revenue_by_city");
    assertThat(text("header")).contains("Quality is the share of right rows");
    WebElement cause = find("#port-revenue_by_city .suspects a");
    cause.click();
    assertThat(text(".card:target")).startsWith(cause.getText());
    assertThat(
            browser.executeScript(
                "return [...document.links].map(a => a.getAttribute('href'))"
                    + ".filter(href => !document.getElementById(href.slice(1)))"))
        .isEqualTo(List.of());
  }

  @Test
  void aLongNameLeavesTheTableOfPortsATable() {
    Path product =
        new Folder(path)
            .table("t", "id,n", "1,5", "2,", "3,1", "4,9", "5,")
            .product(
                "inputs: {t: {checks: [{type: fullness, column: n}]}}\n"
                    + "outputs: {p: {sql: SELECT id FROM t WHERE n > 4}, "
                    + "long_name_".repeat(14)
                    + ": {sql: SELECT id FROM t}}");

    open(product, 1200);

    assertThat(texts("#ports th")).contains("port", "quality");
    assertThat(browser.executeScript("return document.documentElement.scrollWidth <= 1200"))
        .isEqualTo(true);
  }

  private static List<String> card(String check, String part) {
    return texts("[id='check-" + check + "'] " + part);
  }

  private Path people() {
    return new Folder(path)
        .table(
            "t",
            "id,mail,land,zip,city,n",
            "1,a@x,DE,1,Hull,1",
            "2,b@x,DE ,1,Hull,2",
            "3,c@x,DE,1,Hul,3",
            "4,d@x," + ESSAY + ",1,Hull,n/a",
            "5,e@x,DE,1,Hull,500",
            "7,A@x,FR,1,Hull,7")
        .product(
            """
            inputs:
              t:
                key: [id]
                types: {n: integer}
                checks:
                  - {type: domain, column: land, values: [DE, FR]}
                  - {type: unique, by: [lower(mail)]}
                  - {type: dependency, column: city, determinedBy: [zip]}
            outputs:
              p:
                sql: SELECT id, land, city, 2 * n AS size FROM t
                checks: [{type: domain, column: size, max: 100}]
            """);
  }
}
