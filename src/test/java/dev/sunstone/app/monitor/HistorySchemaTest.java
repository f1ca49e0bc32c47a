package dev.sunstone.app.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.problem.Problem;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A history outlives the version that wrote it. */
class HistorySchemaTest {
  @TempDir Path path;

  /** The file is a dump of a history that version 1 wrote, and must never change. */
  @Test
  void version1OpensWhole() throws IOException {
    Path file = path.resolve("history.db");
    Folder.execute(
        "jdbc:sqlite:" + file,
        Files.readString(Path.of("src/test/resources/formats/history-1.sql")).strip().split(";\n"));
    Path product = new Folder(path).product("name: shop");

    JsonNode trend = Cli.json("history", product, "--history", file, "--from", "2026-01-01").tree();

    assertThat(trend.at("/runs/0/quality").asDouble()).isEqualTo(0.5);
    assertThat(trend.at("/incidents/0").toString())
        .contains(
            "\"open\":true",
            "\"ports\":[\"p\"]",
            "\"check\":\"t.n.fullness\"",
            "\"text\":\"asked the owner\"");
  }

  @Test
  void missingStepsAreTakenTogetherOrNotAtAll() {
    String file = path.resolve("history.db").toString();
    try (HistoryStore store = new HistoryStore(file, true)) {
      Consumer<String> upgrade =
          third ->
              store.transaction(
                  () -> {
                    HistorySchema.upgrade(
                        store, List.of("taken", "CREATE TABLE added (n INTEGER)", third));
                    return true;
                  });
      assertThatThrownBy(() -> upgrade.accept("no SQL")).isInstanceOf(Problem.class);
      assertThat(HistorySchema.isCurrent(store)).isTrue();
      upgrade.accept("INSERT INTO added VALUES (7)");
      assertThat(store.number("SELECT n FROM added")).isEqualTo(7);
    }
    assertThatThrownBy(() -> new HistoryStore(file, true)).hasMessageContaining("version 3");
  }

  @Test
  void anotherDatabaseIsLeftAlone() {
    Folder.execute("jdbc:sqlite:" + path.resolve("mine.db"), "CREATE TABLE t (n)");
    assertThatThrownBy(() -> new HistoryStore(path.resolve("mine.db").toString(), true))
        .hasMessageContaining("not a history");
  }
}
