package dev.sunstone.app.provenance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.JsonSchemas;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** OpenLineage events. */
class OpenLineageTest {
  @TempDir Path path;

  @ParameterizedTest
  @CsvSource({"product, 2", "port, 10"})
  void eachJobStartsAndEndsWithTheNumbersOfAssess(String detail, int count) throws Exception {
    Cli assessed = Cli.json("assess", "models/shop/product.yaml", "--worlds", 8);

    List<JsonNode> events = events("models/shop/product.yaml", "--worlds", 8, "--detail", detail);

    assertThat(events).hasSize(count);
    assertThat(
            events.stream()
                .collect(Collectors.groupingBy(event -> event.at("/run/runId")))
                .values())
        .allSatisfy(
            ofRun ->
                assertThat(ofRun)
                    .map(event -> event.get("eventType").asText())
                    .containsExactly("START", "COMPLETE"));
    assertThat(all(events, "outputs"))
        .hasSize(4)
        .allSatisfy(
            port ->
                assertThat(Cli.counts(port.at("/outputFacets/sunstone_counts")))
                    .containsExactly(Cli.counts(assessed.ports().get(port.get("name").asText()))));
    assertThat(
            all(events, "inputs").stream()
                .flatMap(
                    input ->
                        Streams.stream(input.at("/inputFacets/dataQualityAssertions/assertions")))
                .distinct()
                .collect(
                    Collectors.toMap(
                        check -> check.get("name").asText(),
                        check -> check.get("actual").asLong())))
        .isEqualTo(assessed.flagged());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT a AS v FROM t WHERE b > 0                                  | t.a IDENTITY                     | t.b FILTER
          SELECT t.a + u.a AS v FROM t JOIN u USING (b)                     | t.a TRANSFORMATION, u.a TRANSFORMATION | t.b JOIN, u.b JOIN
          SELECT sum(a + 1) AS v FROM t GROUP BY b                          | t.a AGGREGATION                  | t.b GROUP_BY
          SELECT a AS v FROM t UNION ALL SELECT b FROM u                    | t.a IDENTITY, u.b IDENTITY       | ''
          SELECT a AS v FROM t EXCEPT SELECT b FROM u                       | t.a IDENTITY                     | t.a FILTER, u.b FILTER
          SELECT lag(a) OVER (ORDER BY b) AS v FROM t                       | t.a AGGREGATION, t.b WINDOW      | ''
          SELECT a AS v FROM t ORDER BY b LIMIT 1                           | t.a IDENTITY                     | t.b SORT
          SELECT u.a AS v FROM t LEFT JOIN u ON t.b = u.b                   | u.a IDENTITY                     | t.b JOIN, u.b JOIN
          SELECT 1 AS v FROM t WHERE a IN (SELECT b FROM u)                 | ''                               | t.a JOIN, u.b JOIN
          SELECT count(*) AS v FROM t WHERE b > 0                           | t.b FILTER                       | t.b FILTER
          SELECT a AS v FROM w                                              | w.a IDENTITY                     | u.b FILTER, w.b FILTER
          """)
  void aColumnComesFromThoseThatItsPlanReads(String sql, String ofColumn, String ofRows)
      throws Exception {
    Path product =
        new Folder(path)
            .table("t", "a,b", "1,2")
            .table("u", "a,b", "1,2")
            .table("w", "a,b", "1,2")
            .product(
                "inputs: {w: {where: b IN (SELECT b FROM u)}}\noutputs: {p: {sql: '" + sql + "'}}");

    JsonNode lineage = all(events(product), "outputs").get(0).at("/facets/columnLineage");

    assertThat(uses(lineage.at("/fields/v/inputFields"))).isEqualTo(ofColumn);
    assertThat(uses(lineage.get("dataset"))).isEqualTo(ofRows);
  }

  @Test
  void aProductsInputIsTheUpstreamOnesOutput() throws Exception {
    JsonNode made =
        all(events("models/shop/product.yaml", "--port", "large_orders", "--worlds", 2), "outputs")
            .get(0);

    assertThat(all(events("models/finance/product.yaml", "--worlds", 2), "inputs"))
        .anyMatch(
            input ->
                input.get("name").equals(made.get("name"))
                    && input.get("namespace").equals(made.get("namespace")));
  }

  @Test
  void aPortThatFailsFailsItsJobAndTheProducts() throws Exception {
    Path product =
        new Folder(path)
            .table("t", "a", "1")
            .product("outputs: {bad: {sql: SELECT b FROM t}, good: {sql: SELECT a FROM t}}");

    assertThat(events(product))
        .map(event -> event.get("eventType").asText())
        .containsExactly("START", "START", "FAIL", "START", "COMPLETE", "FAIL");
  }

  @Test
  void eventsFitTheSpecificationsSchemas() throws IOException {
    OpenLineageSchemas schemas = new OpenLineageSchemas(JsonSchemas.require("openLineageSchemas"));
    Path failing =
        new Folder(path)
            .table("t", "a", "1")
            .product("outputs: {bad: {sql: SELECT b FROM t}, good: {sql: SELECT a FROM t}}");
    List<JsonNode> events = events("models/shop/product.yaml", "--worlds", 8);
    events.addAll(events("models/finance/product.yaml", "--worlds", 2, "--detail", "product"));
    events.addAll(events(failing));

    assertThat(events).hasSize(18).flatMap(schemas::faults).isEmpty();

    // One fault in the event itself, and one that only a facet's own schema can see.
    for (String field : List.of("eventTime", "assertion")) {
      JsonNode broken =
          events.stream()
              .filter(event -> event.findValue(field) != null)
              .findFirst()
              .orElseThrow()
              .deepCopy();
      ((ObjectNode) broken.findParent(field)).remove(field);
      assertThat(schemas.faults(broken)).anyMatch(fault -> fault.contains("'" + field + "'"));
    }
  }

  private static String uses(JsonNode fields) {
    return Streams.stream(fields)
        .flatMap(
            field ->
                field.findValuesAsText("subtype").stream()
                    .map(
                        use ->
                            field.get("name").asText().replaceAll(".*/|csv$", "")
                                + field.get("field").asText()
                                + " "
                                + use))
        .sorted()
        .collect(joining(", "));
  }

  private static List<JsonNode> all(List<JsonNode> events, String side) {
    return events.stream().flatMap(event -> Streams.stream(event.get(side))).toList();
  }

  private static List<JsonNode> events(Object... arguments) throws IOException {
    List<JsonNode> events = new ArrayList<>();
    for (String line :
        Cli.run("provenance", arguments, "--format", "openlineage").out().lines().toList()) {
      events.add(new ObjectMapper().readTree(line));
    }
    return events;
  }
}
