package dev.sunstone.app.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The report page, in a real browser. */
class PageTest {
  private static ChromeDriver browser;

  @TempDir Path path;

  @BeforeAll
  static void start() {
    ChromeDriverService driver =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(new File(Server.require("SUNSTONE_TEST_CHROMEDRIVER")))
            .build();
    // Chromium's sandbox does not start as root, and the pages are the test's own.
    browser =
        new ChromeDriver(
            driver,
            new ChromeOptions()
                .addArguments(
                    "--headless",
                    "--no-sandbox",
                    "--disable-gpu",
                    "--disable-dev-shm-usage",
                    "--disable-background-networking",
                    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"));
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.quit();
    }
  }

  @Test
  void selectingANodeShowsItsCountsAndItsSentence() {
    open(product("t"), 1200);
    assertThat(details()).startsWith("Port p, key (id)");

    WebElement filter =
        browser.findElement(
            By.xpath(
                "//*[@data-node and contains(@class, 'origin')][contains(., 'FilterBoolean')]"));
    filter.click();
    assertThat(filter.getText()).contains("− 1 missing");
    assertThat(details())
        .isEqualTo(
            "FilterBoolean amount > 1 right 2 wrong 0 missing 1 spurious 0 1 row missing: `amount >"
                + " 1` is false on a flagged amount");

    filter.sendKeys(Keys.TAB);
    assertThat(details()).startsWith("AddAttribute").contains("wrong 1");
  }

  @Test
  void aTableNamedScriptStaysText() {
    open(product("<script>"), 1200);
    assertThat(browser.findElements(By.cssSelector("script"))).hasSize(1);
    assertThat(browser.findElements(By.cssSelector("img"))).isEmpty();
    assertThat(browser.findElement(By.tagName("body")).getText())
        .contains("<script>.amount.fullness", "<script> (id, amount, note)", "</td><img src=x>");
  }

  @Test
  void samplesCanBeLeftOut() {
    open(product("t"), 1200, "--no-samples");
    assertThat(browser.getPageSource()).contains("What to fix first").doesNotContain("img src");
  }

  @Test
  void theDemoFitsAPhoneAndLoadsNothing() {
    open(Path.of("models/shop/product.yaml"), 360);
    assertThat(
            browser.executeScript(
                "return [document.documentElement.scrollWidth,"
                    + " performance.getEntriesByType('resource').length]"))
        .isEqualTo(List.of(360L, 0L));
    assertThat(
            browser.executeScript(
                "return [...document.querySelectorAll('.node')].filter(g => g.getBBox().width >"
                    + " g.querySelector('rect').getBBox().width).length"))
        .as("boxes that their text overflows")
        .isEqualTo(0L);
  }

  private static String details() {
    return StringUtils.normalizeSpace(browser.findElement(By.className("details")).getText());
  }

  private void open(Path product, int width, String... options) {
    Path page = path.resolve("page.html");
    Cli run = Cli.run("assess", product, "--format", "html", "--output", page, options);
    assertThat(run.code()).as(run.err()).isZero();
    browser.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", width < 500));
    browser.get(page.toUri().toString());
  }

  private Path product(String table) {
    return new Folder(path)
        .table(table, "id,amount,note", "1,5,a", "2,,</td><img src=x>", "3,5,b")
        .product(
            """
            inputs:
              %s: {key: [id], checks: [{type: fullness, column: amount}]}
            outputs:
              p: {sql: 'SELECT id, note FROM "%1$s" WHERE amount > 1'}
            """
                .formatted(table));
  }
}
