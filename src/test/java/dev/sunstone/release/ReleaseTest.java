package dev.sunstone.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import dev.sunstone.support.Cli;
import dev.sunstone.support.DuckDbFile;
import dev.sunstone.support.Folder;
import dev.sunstone.support.JsonSchemas;
import dev.sunstone.support.Receiver;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.jena.rdf.model.Model;
import org.apache.jena.riot.RDFDataMgr;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What release 0.1.0 read and wrote still opens whole. {@link WriteFormats} had it write the files,
 * and they must never change.
 */
class ReleaseTest {
  private static final Path WRITTEN = Session.STORED.resolve("written");
  private static final ObjectMapper JSON = new ObjectMapper();
  private static Map<String, String> today;

  private final Receiver webhook = new Receiver();
  private Session session;

  @BeforeAll
  static void writeTodaysReports(@TempDir Path folder) throws IOException {
    try (Receiver receiver = new Receiver()) {
      today = new Session(folder, receiver, Cli::run).reports();
    }
  }

  @BeforeEach
  void layOutTheProducts(@TempDir Path folder) throws IOException {
    session = new Session(folder, webhook, Cli::run);
    session.damage();
  }

  @AfterEach
  void closeTheWebhook() {
    webhook.close();
  }

  static Stream<String> reports() {
    return today.keySet().stream();
  }

  @ParameterizedTest
  @MethodSource("reports")
  void noJsonFieldHasGoneOrChangedItsType(String report) throws IOException {
    assertThat(new JsonFields(released(report)).brokenBy(new JsonFields(todays(report)))).isEmpty();
    assertThat(todays(report).path("formatVersion"))
        .isEqualTo(released(report).path("formatVersion"));
  }

  @Test
  void theComparisonSeesALostFieldAndAnotherTypeButNotANewField() throws IOException {
    ObjectNode changed = (ObjectNode) released("explain");
    changed.put("added", 1).put("quality", 1).put("seed", "1").putNull("worlds");
    ((ObjectNode) changed.at("/ports/0")).remove("rows");

    assertThat(new JsonFields(released("explain")).brokenBy(new JsonFields(changed)))
        .containsExactly(
            "$.ports[].rows=[NUMBER] is now null",
            "$.seed=[NUMBER] is now [STRING]",
            "$.worlds=[NUMBER] is now []");
  }

  /** These follow from the product files and the data, and not from an estimate. */
  @ParameterizedTest
  @CsvSource({
    "assess, checks, name flagged rows",
    "assess, ports, name weight failUnder rows",
    "assess-upstream, checks, name flagged rows",
    "assess-upstream, ports, name key rows",
    "verify, properties, port name kind counterexamples",
    "monitor, levels, name state",
    "refresh, tables, name by rows added removed"
  })
  void theProductFilesMeanWhatTheyDid(String report, String list, String fields)
      throws IOException {
    for (String field : fields.split(" ")) {
      assertThat(each(todays(report).get(list), field))
          .as(field)
          .isEqualTo(each(released(report).get(list), field));
    }
  }

  @Test
  void theProductFilesFitTodaysSchema() throws IOException {
    String schema = Cli.run("schema").out();
    for (Path product : List.of(session.shop, session.finance)) {
      assertThat(JsonSchemas.faults(schema, Files.readString(product))).isEmpty();
    }
  }

  @Test
  void theHistoryHasEveryRunAndIncidentAndCarriesOn() throws IOException {
    unpack(session.history);
    Object[] recorded = {session.shop, "--history", session.history, "--format", "json"};

    JsonNode trend = session.run(0, "history", recorded, "--from", "2020-01-01").tree();

    assertThat(trend.get("runs")).hasSize(2);
    assertThat(trend.get("incidents")).hasSize(3);
    assertHolds(trend.get("runs"), released("history").get("runs"));
    assertHolds(trend.get("incidents"), released("history").get("incidents"));
    assertHolds(session.run(1, "status", recorded).tree(), released("status"));

    session.repair();
    assertThat(session.run(0, "monitor", recorded, "--worlds", 2).tree().get("run").asInt())
        .isEqualTo(3);
    assertThat(webhook.events()).containsExactlyInAnyOrder("closed 1", "closed 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"graph.ttl", "graph.jsonld"})
  void theGraphAnswersQuestions(String name) throws IOException {
    Path graph = unpack(session.folder.resolve(name));
    Model stored = RDFDataMgr.loadModel(graph.toString());

    assertThat(ask(graph, "--sparql", "SELECT (count(*) AS ?n) { ?s ?p ?o }").lines())
        .containsExactly("n", String.valueOf(stored.size()));
    assertThat(ask(graph, "--sources-of", "charged"))
        .contains("sunstone:shop/large", "shop.db/orders", "fees.csv");
    assertThat(ask(graph, "--process-of", "charged").lines()).hasSize(1 + 12);
    assertThat(ask(graph, "--activities-of", "ada")).contains("finance");
    Model vocabulary = RDFDataMgr.loadModel("dev/sunstone/provenance/vocabulary.ttl");
    assertThat(
            stored
                .listSubjects()
                .filterKeep(term -> term.toString().startsWith("urn:sunstone:etl#"))
                .toList())
        .isNotEmpty()
        .allMatch(vocabulary::containsResource);
  }

  @Test
  void theCopyIsReadAsItIs() throws IOException {
    unpack(session.copy());

    assertCopyEqualsSource();
    JsonNode report =
        session
            .run(0, "assess", session.shop, "--source", copy(), "--worlds", 2, "--format", "json")
            .tree();

    assertHolds(report.get("checks"), released("assess").get("checks"));
    assertThat(each(report.get("ports"), "rows"))
        .isEqualTo(each(released("assess").get("ports"), "rows"));
    assertThat(each(report.get("ports"), "quality").get(0).asDouble())
        .as("flags pass through the view")
        .isLessThan(1);
    assertThat(DuckDbFile.headerVersion(session.copy())).isEqualTo(DuckDbFile.SINCE_2_0);
  }

  @Test
  void theCopyIsConvertedAndRefreshedIncrementally() throws IOException {
    unpack(session.copy());
    for (int id : List.of(20, 21)) {
      Folder.execute(
          session.source(),
          "UPDATE customers SET segment = 'new " + id + "' WHERE id = 3",
          "UPDATE orders SET amount = 1, updated = '2026-04-%1$d 00:00:00' WHERE id = %1$d"
              .formatted(id),
          "INSERT INTO items VALUES (%1$d, %1$d, 1, 1)".formatted(id),
          "INSERT INTO changes VALUES (%1$d, 'items', %1$d, 1)".formatted(id));

      Cli run = refreshFromTheClassPath();

      JsonNode tables = run.tree().get("tables");
      assertThat(tables.findValuesAsText("by")).containsExactly("snapshot", "timestamp", "log");
      assertThat(tables.findValuesAsText("added")).containsExactly("1", "1", "1");
      assertThat(run.warnings()).doesNotContain("changes-missed");
      assertThat(DuckDbFile.headerVersion(session.copy())).isEqualTo(DuckDbFile.OF_1_0);
    }
    assertCopyEqualsSource();
  }

  private Cli refreshFromTheClassPath() throws IOException {
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {session.shop.getParent().toUri().toURL()}, usual)) {
      thread.setContextClassLoader(loader);
      return session.run(
          0, "refresh", session.shop, "--source", Session.PORTABLE_SOURCE, "--format", "json");
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  private void assertCopyEqualsSource() {
    Map.of(
            "customers", "id, zip, city, segment",
            "orders", "id, customer, amount, placed, updated",
            "items", "id, order_id, line, units")
        .forEach(
            (table, columns) -> {
              String rows =
                  "SELECT concat_ws('|', %s) FROM %s ORDER BY id".formatted(columns, table);
              assertThat(Folder.query(copy(), rows))
                  .isNotEmpty()
                  .isEqualTo(Folder.query(session.source(), rows));
            });
  }

  /** Every value that was there still is. An object may have gained fields. */
  private static void assertHolds(JsonNode now, JsonNode before) {
    if (before.isObject()) {
      before.properties().forEach(field -> assertHolds(now.path(field.getKey()), field.getValue()));
    } else if (before.isArray() && now.isArray() && now.size() == before.size()) {
      Streams.forEachPair(Streams.stream(now), Streams.stream(before), ReleaseTest::assertHolds);
    } else {
      assertThat((Object) now).isEqualTo(before);
    }
  }

  private String ask(Path graph, String option, String question) {
    return session.run(0, "provenance", graph, option, question, "--format", "csv").out();
  }

  private String copy() {
    return "jdbc:duckdb:" + session.copy();
  }

  private static List<JsonNode> each(JsonNode list, String field) {
    return Streams.stream(list).map(item -> item.path(field)).toList();
  }

  private static JsonNode released(String report) throws IOException {
    return JSON.readTree(WRITTEN.resolve(report + ".json").toFile());
  }

  private static JsonNode todays(String report) throws IOException {
    return JSON.readTree(today.get(report));
  }

  private static Path unpack(Path file) throws IOException {
    try (InputStream packed =
        new GZIPInputStream(Files.newInputStream(WRITTEN.resolve(file.getFileName() + ".gz")))) {
      Files.copy(packed, file);
    }
    return file;
  }
}
