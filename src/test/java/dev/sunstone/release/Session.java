package dev.sunstone.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Receiver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.io.FileUtils;

/**
 * What a user does with the given products. The release did it once, and the test does it again.
 */
final class Session {
  static final Path STORED = Path.of("src/test/resources/formats/0.1.0");

  /**
   * The shop's database, found on the class path. A copy is refreshed incrementally only from the
   * address that it was made from, and this one is the same on every machine.
   */
  static final String PORTABLE_SOURCE = "jdbc:sqlite::resource:shop.db";

  final Path folder;
  final Path shop;
  final Path finance;
  final Path history;

  private final Receiver webhook;
  private final Function<Object[], Cli> sunstone;
  private final Map<String, String> reports = new LinkedHashMap<>();

  /** Lays out the products in a folder, over data that is still clean. */
  Session(Path folder, Receiver webhook, Function<Object[], Cli> sunstone) throws IOException {
    this.folder = folder;
    this.webhook = webhook;
    this.sunstone = sunstone;
    this.shop = folder.resolve("shop/product.yaml");
    this.finance = folder.resolve("finance/product.yaml");
    this.history = folder.resolve("history.db");
    FileUtils.copyDirectory(STORED.resolve("given").toFile(), folder.toFile());
    Files.writeString(shop, Files.readString(shop).replace("${SHOP_WEBHOOK}", webhook.url()));
    script("source.sql");
    Files.copy(shop.resolveSibling("shop.db"), shop.resolveSibling("clean.db"));
  }

  String source() {
    return "jdbc:sqlite:" + shop.resolveSibling("shop.db");
  }

  Path copy() {
    return shop.resolveSibling("copy.duckdb");
  }

  void damage() throws IOException {
    script("damage.sql");
  }

  void repair() throws IOException {
    Files.copy(
        shop.resolveSibling("clean.db"),
        shop.resolveSibling("shop.db"),
        StandardCopyOption.REPLACE_EXISTING);
  }

  /** Runs every command that writes JSON, and gives what each wrote. */
  Map<String, String> reports() throws IOException {
    Object[] few = {"--worlds", 8};
    Object[] recorded = {shop, "--history", history};
    run(0, "monitor", recorded, few);
    damage();
    report("refresh", 0, "refresh", shop);
    report("assess", 0, "assess", shop, few);
    report("assess-upstream", 0, "assess", finance, few);
    report("explain", 0, "explain", shop, "--port", "large", few);
    report("audit", 0, "audit", shop, "--reference", source().replace("shop.db", "clean.db"));
    report("blame", 0, "blame", shop, few);
    report("rows", 0, "rows", shop, "--port", "large", few);
    report("verify", 1, "verify", shop, few);
    report("mesh", 2, "mesh", folder, few);
    report("monitor", 1, "monitor", recorded, few);
    run(0, "incident", recorded, 1, "--note", "Asked the owner");
    run(
        0,
        "incident",
        recorded,
        "--note",
        "An outage",
        "--from",
        "2020-01-01",
        "--to",
        "2020-01-02");
    report("status", 1, "status", recorded);
    report("history", 0, "history", recorded, "--from", "2020-01-01", "--to", "2100-01-01");
    reports.put("alert", webhook.alerts.get(0).toPrettyString() + "\n");
    return reports;
  }

  /** Runs a command that must end with this exit code. */
  Cli run(int code, Object... arguments) {
    Cli run = sunstone.apply(arguments);
    assertThat(run.code()).as("%s: %s%s", arguments[0], run.err(), run.out()).isEqualTo(code);
    return run;
  }

  private void report(String name, int code, String command, Object... arguments) {
    reports.put(name, run(code, command, arguments, "--format", "json").out());
  }

  private void script(String name) throws IOException {
    Folder.execute(source(), Files.readString(shop.resolveSibling(name)).strip().split(";\\R"));
  }
}
