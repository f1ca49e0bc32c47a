package dev.sunstone.app.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Server;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Opens report pages in a real browser. */
abstract class InBrowser {
  static final Path DEMO = Path.of("models/shop/product.yaml");

  static ChromeDriver browser;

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

  Cli open(Path product, int width, Object... options) {
    Path page = path.resolve("page.html");
    Cli run = Cli.run("assess", product, "--format", "html", "--output", page, options);
    assertThat(page).as(run.err()).exists();
    show(width, "screen");
    browser.get("about:blank");
    browser.get(page.toUri().toString());
    return run;
  }

  static void show(int width, String media) {
    browser.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("media", media));
    browser.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
  }

  static WebElement find(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  static String text(String selector) {
    return StringUtils.normalizeSpace(find(selector).getText());
  }

  /** Of what a reader can see. */
  static List<String> texts(String selector) {
    return browser.findElements(By.cssSelector(selector)).stream()
        .map(each -> StringUtils.normalizeSpace(each.getText()))
        .filter(text -> !text.isEmpty())
        .toList();
  }
}
