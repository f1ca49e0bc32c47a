package dev.sunstone.app.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.sql.Sql;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.List;
import org.apache.calcite.util.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

/** The report page on paper, on a phone and under a keyboard. */
class PageLayoutTest extends InBrowser {
  @ParameterizedTest
  @ValueSource(ints = {0, 3, 7, 30})
  void noCellIsOutOfView(int columns) {
    open(columns == 0 ? DEMO : wide(columns), 1200);
    browser.executeScript("dispatchEvent(new Event('beforeprint'))");
    assertThat(browser.findElements(By.cssSelector(".card:not([open])")))
        .as("parts that would not be printed")
        .isEmpty();

    for (int width : List.of(360, 720, 1040, 1400, 0)) {
      // An A4 page has 700 pixels between its margins.
      show(width == 0 ? 700 : width, width == 0 ? "print" : "screen");
      assertThat(
              browser.executeScript(
                  """
                  const edge = document.documentElement.clientWidth;
                  return [...document.querySelectorAll('td, pre, .step, .map svg')]
                    .filter(part => part.getBoundingClientRect().right > edge).map(part => part.textContent);
                  """))
          .as("width %s", width)
          .isEqualTo(List.of());
    }
    assertThat(browser.executeScript("return performance.getEntriesByType('resource').length"))
        .isEqualTo(0L);
  }

  @Test
  void spaceSelectsAStepAndDoesNotScroll() {
    open(DEMO, 1200);
    WebElement step = find("#port-large_orders .step");

    pressSpace(step.findElement(By.tagName("summary")));
    assertThat(step.getDomProperty("open")).isEqualTo("true");

    pressSpace(find("#port-large_orders .operators summary"));
    pressSpace(
        browser.findElement(
            By.xpath(
                "//*[@id='port-large_orders']//*[@data-node and contains(@class,"
                    + " 'origin')][contains(., 'FilterBoolean')]")));
    assertThat(text("#port-large_orders .details")).startsWith("FilterBoolean").contains("missing");
    assertThat(
            browser.executeScript(
                "return [...document.querySelectorAll('.node, .model')].filter(g =>"
                    + " g.getBBox().width > g.querySelector('rect').getBBox().width).length"))
        .as("boxes that their text overflows")
        .isEqualTo(0L);
  }

  /** A page scrolls on a key unless the element acts on it, or a script has claimed it. */
  private static void pressSpace(WebElement element) {
    browser.executeScript(
        "addEventListener('keydown', event => window.claimed = event.defaultPrevented);"
            + " arguments[0].focus()",
        element);
    new Actions(browser).sendKeys(Keys.SPACE).perform();
    assertThat(browser.executeScript("return window.claimed"))
        .isEqualTo(!element.getTagName().equals("summary"));
  }

  private Path wide(int columns) {
    String more = Sql.list(Util.range(columns), i -> "amount * 1234567 AS a_rather_long_name_" + i);
    return new Folder(path)
        .table("t", "id,amount,note", "1,5,a", "2,," + "w".repeat(90))
        .product(
            "inputs: {t: {key: [id], checks: [{type: fullness, column: amount}]}}\n"
                + "outputs: {p: {sql: 'SELECT id, "
                + (columns == 7 ? "note, " : "")
                + more
                + " FROM t'}}");
  }
}
