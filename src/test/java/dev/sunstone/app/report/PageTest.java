package dev.sunstone.app.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.catalog.Dataset;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.LayeredProject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Rectangle;

/** What the report page tells its reader. */
class PageTest extends InBrowser {
  private static final String OUTPUTS =
      """
      outputs:
        names: {sql: SELECT id FROM t}
        large: {sql: 'SELECT t.id, note FROM t JOIN shops ON shops.shop = t.shop WHERE amount > 1'}
        amounts: {sql: 'SELECT id, t.shop, amount FROM t', weight: 2, tolerance: {amount: 2.5%}}
      """;

  @Test
  void theTopGivesTheAnswerAndWhatItIsAbout() {
    Path product =
        product(
            OUTPUTS.replace("note FROM", "amount FROM").replace("amount > 1", "amount IS NULL"));
    open(product, 1200);

    assertThat(texts(".lead p"))
        .isEqualTo(
            Cli.run("assess", product)
                .out()
                .lines()
                .skip(1)
                .takeWhile(line -> !line.isEmpty())
                .toList());
    assertThat(text(".facts"))
        .matches(
            "Run on \\d{4}-\\d\\d-\\d\\d at \\d\\d:\\d\\d UTC Source data Scope All 3 ports\\. Of"
                + " t, only rows where id < :most\\. Parameters most = 9");
    assertThat(texts("#ports td[data-label=port]")).containsExactly("large", "amounts", "names");
    assertThat(texts("#ports td[data-label=weight]")).containsExactly("25%", "50%", "25%");
    assertThat(texts("#what-is-unchecked tbody tr")).containsExactly("shops shop", "t id");
  }

  @Test
  void exposuresComeFirstWithTheirOwners() {
    open(Path.of("models/orchard/product.yaml"), 1200);

    assertThat(texts("h2").get(0)).isEqualTo("Exposures");
    assertThat(texts("#exposures tbody tr").get(0)).startsWith("finance_dashboard 0%");
    assertThat(text(".lead")).startsWith("finance_dashboard (");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "jdbc:postgresql://db/shop?password=s3cret|postgres://db:5432/shop",
        "jdbc:mysql://ada:s3cret@db:1/shop|mysql://db:1",
        "jdbc:x://db/s3cret;a=b|x://db"
      })
  void aSourceIsNamedWithoutItsLogin(String url, String shown) {
    assertThat(Dataset.addressOf(url)).isEqualTo(shown);
  }

  @Test
  void figuresAreDrawnBesideTodaysValues() {
    open(DEMO, 1200);

    assertThat(texts("#port-revenue_by_city .figures tbody tr").get(0))
        .isEqualTo("Eastwick 28,279.74 30,340 29,870 to 30,710 6.8% too low");
    Rectangle range = find("#port-revenue_by_city .figure .range").getRect();
    assertThat(find("#port-revenue_by_city .figure .today").getRect().x).isLessThan(range.x);
    assertThat(find("#port-revenue_by_city .figure circle").getRect().x)
        .isBetween(range.x, range.x + range.width);
  }

  @Test
  void aToleranceIsShownAndAnIdentifierHasNoError() {
    open(product(OUTPUTS), 1200);

    assertThat(texts("#port-amounts li"))
        .contains("amount counts as right within 2.5%", "shop is wrong in 1 row");
    assertThat(texts("#port-amounts .figures h4")).containsExactly("Where amount is furthest off");
  }

  @Test
  void aCheckSaysWhatItTestsAndShowsRowsThatFailIt() {
    open(product(OUTPUTS), 1200);

    assertThat(texts(".check .demand"))
        .containsExactlyInAnyOrder(
            "In t, amount must not be NULL.", "In t, shop must occur in shops.shop.");
    assertThat(texts("[id='check-t.shop.reference'] tr")).containsExactly("id shop", "4 7007");
    assertThat(texts("[id='check-t.shop.reference'] mark")).containsExactly("7007");
  }

  @Test
  void withoutSamplesThePageHasNoData() {
    Path product = product(OUTPUTS + "  broken: {sql: 'SELECT CAST(note AS INTEGER) AS n FROM t'}");
    String[] data = {"7007", "5,125", "img src", "apple"};

    open(product, 1200);
    assertThat(browser.getPageSource()).contains(data);

    open(product, 1200, "--no-samples");
    assertThat(browser.getPageSource()).contains("must not be NULL").doesNotContain(data);
  }

  @Test
  void suspectRowsAreInPlainWordsWithTheLikelyValue() {
    open(product(OUTPUTS), 1200);

    assertThat(texts("#port-amounts .suspects tr"))
        .containsExactly(
            "the row is chance id shop amount because of",
            "wrong 100% 2 1 NULL → 5,125.12 t.amount.fullness",
            "wrong 100% 4 7007 5,125.12 t.shop.reference");
    assertThat(texts("#port-amounts .suspects mark")).containsExactly("NULL", "7007");
  }

  @Test
  void theUsersStepsStandBesideTheirSql() {
    open(product(OUTPUTS), 1200);

    assertThat(text("#port-large pre")).startsWith("SELECT t.id, note FROM t JOIN shops");
    assertThat(find("#port-large .steps").getRect().x)
        .isGreaterThan(find("#port-large pre").getRect().x);
    assertThat(texts("#port-large .step b")).contains("Join", "Filter");
    assertThat(text("#port-large"))
        .contains("1 row missing: amount > 1 is false on a flagged amount")
        .doesNotContain("CrossProduct");

    find("#port-large .operators summary").click();
    assertThat(text("#port-large")).contains("CrossProduct", "FilterBoolean");
  }

  @Test
  void theMapShowsWhereDamageEntersAndWhereItGoes() {
    open(
        product(
            """
            outputs:
              staged: {sql: 'SELECT id, amount, note FROM t'}
              total: {sql: SELECT sum(amount) AS n FROM staged}
              notes: {sql: SELECT note FROM staged}
              stores: {sql: SELECT shop FROM shops}
            """),
        1200);

    assertThat(texts(".model.origin .operator")).containsExactly("t");
    assertThat(texts(".model.damaged .operator")).containsExactly("staged", "total");
    assertThat(browser.findElements(By.cssSelector(".map .edge"))).hasSize(4);
    assertThat(browser.findElements(By.cssSelector(".map .edge.damaged"))).hasSize(2);
    browser.executeScript("arguments[0].focus()", find(".model[href='#port-total']"));
    assertThat(texts(".model:not(.dimmed) .operator")).containsExactly("t", "staged", "total");

    show(360, "screen");
    assertThat(texts(".listed li"))
        .containsExactly(
            "t: damage enters",
            "staged: 75%, with damage from t",
            "total: 0%, with damage from staged");
  }

  @Test
  void manyModelsAreFoldedUntilALinkOpensOne() throws IOException {
    open(LayeredProject.write(new Folder(path), 3, 3), 1200);
    assertThat(browser.findElements(By.cssSelector(".port[open]"))).hasSize(2);
    String folded = find(".port:not([open])").getDomAttribute("id");

    find(".model[href='#" + folded + "']").click();

    assertThat(text("#" + folded)).contains("Its SQL");
  }

  @Test
  void aFailedPortMakesTheRankingPartial() {
    Path product =
        product(
            "outputs: {broken: {sql: SELECT nothing FROM t}, p: {sql: 'SELECT id, shop FROM t'}}");
    open(product, 1200);

    assertThat(text("#what-to-fix-first"))
        .contains("The ranking is partial: broken could not be assessed")
        .doesNotContain("harmless");
    assertThat(texts(".check b")).containsExactly("t.shop.reference", "t.amount.fullness");
    assertThat(Cli.run("blame", product).out()).contains("The ranking is partial");
    assertThat(Cli.run("blame", product, "--format", "markdown").out())
        .contains("The ranking is partial");
  }

  @Test
  void anchorsAreMadeOfNames() {
    open(
        product(
            "outputs: {'a b': {sql: SELECT id FROM t}, a-b: {sql: 'SELECT id, amount FROM t'},"
                + " 'ü#': {sql: SELECT note FROM t}}"),
        1200);

    for (String name : List.of("a b", "a-b", "ü#")) {
      browser.findElement(By.linkText(name)).click();
      assertThat(text(":target h3")).isEqualTo(name);
    }
    assertThat(browser.getCurrentUrl()).endsWith("#port-%C3%BC%23");
  }

  @Test
  void usersTextStaysText() {
    open(
        new Folder(path)
            .table("<script>", "id,amount,note", "1,5,a", "2,,</td><img src=x>")
            .product(
                """
                inputs: {<script>: {key: [id], checks: [{type: fullness, column: amount}]}}
                outputs: {<img>: {sql: 'SELECT id, note FROM "<script>" WHERE amount > 1'}}
                """),
        1200);

    assertThat(browser.findElements(By.cssSelector("script, img"))).hasSize(1);
    assertThat(text("body"))
        .contains("<script>.amount.fullness", "FROM \"<script>\"", "</td><img src=x>");
  }

  /** Row 2 has lost an amount, and row 4 has a shop that does not exist. */
  private Path product(String outputs) {
    return new Folder(path)
        .table("shops", "shop", "1")
        .table(
            "t",
            "id,shop,amount,note",
            "1,1,5125.123456,apple",
            "2,1,,</td><img src=x>",
            "3,1,5125.123456,apple",
            "4,7007,5125.123456,apple")
        .product(
            """
            params: {most: 9}
            inputs:
              t:
                key: [id]
                where: id < :most
                checks: [{type: fullness, column: amount}, {type: reference, column: shop, to: shops.shop, fault: child}]
            """
                + outputs);
  }
}
