package dev.sunstone.app.provenance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.jena.query.QueryExecution;
import org.apache.jena.query.ResultSetFormatter;
import org.apache.jena.rdf.model.Model;
import org.apache.jena.rdf.model.ModelFactory;
import org.apache.jena.riot.Lang;
import org.apache.jena.riot.RDFParser;
import org.apache.jena.riot.system.ErrorHandlerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PROV graphs as plain Jena reads them, and the questions that can be asked of them. */
class GraphTest {
  private static final String PREFIXES =
      """
      PREFIX prov: <http://www.w3.org/ns/prov#> PREFIX dqv: <http://www.w3.org/ns/dqv#>
      PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> PREFIX etl: <urn:sunstone:etl#>
      """;
  private static final String ODD = "Иван \"the\" <b> o'name";

  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(strings = {"product", "port", "operator"})
  void twoProductsGraphsJoin(String detail) {
    Model finance =
        graph("turtle", "models/finance/product.yaml", "--detail", detail, "--worlds", 2);
    Model both =
        finance.union(
            graph("jsonld", "models/shop/product.yaml", "--detail", detail, "--worlds", 2));
    String throughTheShopsRun =
        """
        SELECT DISTINCT ?name { <sunstone:finance/reviews_by_region> prov:wasDerivedFrom+ ?port .
          ?port prov:wasGeneratedBy/prov:wasInformedBy* [ a etl:Run ; rdfs:label "shop" ] ;
            prov:wasDerivedFrom+ [ a etl:CsvFile ; rdfs:label ?name ] }\
        """;

    assertThat(select(both, throughTheShopsRun)).containsExactlyInAnyOrder("customers", "orders");
    assertThat(select(finance, throughTheShopsRun)).isEmpty();
    assertThat(
            select(
                finance,
                "SELECT DISTINCT ?kind { [] a ?kind FILTER (?kind IN (etl:Load, etl:Join)) }"))
        .hasSize(List.of("product", "port", "operator").indexOf(detail));
  }

  @ParameterizedTest
  @ValueSource(strings = {"turtle", "jsonld"})
  void namesSurviveAndTheNumbersAreThoseOfAssess(String format) {
    Path product = oddProduct();
    JsonNode port = Cli.json("assess", product).port();

    Model graph = graph(format, product, "--agent", ODD);

    for (String kind : List.of("etl:Port", "etl:CsvFile", "etl:DataProduct", "etl:Check")) {
      assertThat(select(graph, "SELECT ?name { [] a " + kind + " ; rdfs:label ?name }"))
          .containsExactly(ODD);
    }
    for (String metric : List.of("rows", "similar", "different", "missed", "extra", "quality")) {
      assertThat(
              select(
                  graph,
                  "SELECT ?value { [] dqv:computedOn [ a etl:Port ] ; dqv:isMeasurementOf etl:"
                      + metric
                      + " ; dqv:value ?value }"))
          .map(Double::valueOf)
          .containsExactly(port.get(metric).asDouble());
    }
    assertThat(
            select(
                graph,
                "SELECT (CONCAT(STR(?n), '/', STR(?rows)) AS ?share) { [] dqv:isMeasurementOf [ a"
                    + " etl:Check ] ; dqv:value ?n ; etl:rowsChecked ?rows }"))
        .containsExactly("1/4");
    assertThat(
            select(
                graph,
                "SELECT ?value { [] a etl:Load ; etl:hadParameters ?p ; prov:used ?p . ?p"
                    + " prov:value ?value }"))
        .containsExactly("1");
    assertThat(
            select(
                graph,
                "SELECT ?kind { [] a ?kind FILTER (STRSTARTS(STR(?kind), STR(etl:)) && NOT EXISTS {"
                    + " ?kind rdfs:subClassOf+ ?top FILTER (STRSTARTS(STR(?top),"
                    + " 'http://www.w3.org/ns/')) }) }"))
        .isEmpty();
  }

  @Test
  void theThreeQuestionsAreAnsweredFromSavedGraphs() {
    Path link = path.resolve("link.ttl");
    Path person = path.resolve("person.jsonld");
    Cli.run(
        "provenance",
        "models/people/product.yaml",
        "--port",
        "people_link",
        "--detail",
        "port",
        "--agent",
        ODD,
        "--output",
        link);
    Cli.run(
        "provenance",
        "models/people/product.yaml",
        "--port",
        "person",
        "--detail",
        "port",
        "--agent",
        "bo",
        "--format",
        "jsonld",
        "--output",
        person);

    assertThat(answer("activity", link, person, "--activities-of", ODD))
        .containsExactly("people", "people_link");
    assertThat(answer("name", link, person, "--sources-of", "PERSON"))
        .containsExactly("insider_reports", "job_changes", "people_link");
    assertThat(answer("agent", link, person, "--process-of", "sunstone:people/person"))
        .containsExactly(ODD, "bo");
    assertThat(Cli.run("provenance", link, "--sources-of", "people_lnk").err())
        .contains("Did you mean `people_link`");
    assertThat(
            Cli.run(
                    "provenance",
                    link,
                    "--format",
                    "csv",
                    "--sparql",
                    "SELECT ('=1+1' AS ?text) (-2 AS ?n) {}")
                .out())
        .isEqualTo("text,n\n'=1+1,-2\n");
    assertThat(
            Cli.json("provenance", link, "--sparql", "ASK { [] a etl:Load }")
                .tree()
                .get("boolean")
                .asBoolean())
        .isTrue();
    assertThat(graph("turtle", link, "--sparql", "CONSTRUCT WHERE { ?s a etl:Load }").size())
        .isEqualTo(1);
  }

  @Test
  void nothingCallsOut() throws Exception {
    AtomicInteger requests = new AtomicInteger();
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          exchange.close();
        });
    server.start();
    try {
      String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/";
      Folder folder = new Folder(path);
      Path saved = folder.write("saved.ttl", "<urn:x:a> <urn:x:b> <" + url + "> .");
      List<Cli> runs =
          Stream.concat(
                  Stream.of(
                          "SELECT * { SERVICE <%s> { ?s ?p ?o } }",
                          "SELECT * { SERVICE SILENT <%s> { ?s ?p ?o } }",
                          "ASK { ?s <urn:x:b> ?url SERVICE ?url { ?a ?b ?c } }",
                          "ASK { FILTER NOT EXISTS { SERVICE <%s> { ?s ?p ?o } } }",
                          "SELECT * FROM <%s> { ?s ?p ?o }",
                          "SELECT * FROM NAMED <%s> { ?s ?p ?o }",
                          "LOAD <%s>")
                      .map(query -> Cli.run("provenance", saved, "--sparql", query.formatted(url))),
                  Stream.of(
                      Cli.run(
                          "provenance",
                          folder.write(
                              "remote.jsonld",
                              "{\"@context\": \"" + url + "\", \"@id\": \"urn:x:a\"}"))))
              .toList();

      assertThat(runs).allSatisfy(run -> assertThat(run.code()).as(run.toString()).isEqualTo(2));
      assertThat(requests).hasValue(0);
      assertThat(
              answer(
                  "n",
                  saved,
                  "--sparql",
                  "SELECT (<java:org.apache.jena.sparql.function.library.sqrt>(4) AS ?n) {}"))
          .isEmpty();
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aLongQueryIsStopped() {
    String patterns =
        IntStream.range(0, 9).mapToObj(i -> "?s%d ?p%1$d ?o%1$d .".formatted(i)).collect(joining());

    Cli run =
        Cli.run(
            "provenance",
            new Folder(path).write("empty.ttl", ""),
            "--timeout",
            "1s",
            "--sparql",
            "SELECT (COUNT(*) AS ?n) {" + patterns + "}");

    assertThat(run.err()).contains("longer than --timeout");
  }

  @Test
  void aTableHasOneUriWhoeverReadsItAndAViewComesFromItsTable() {
    Server.Database database =
        Server.POSTGRES.create(
            "CREATE TABLE \"a b\" (id int)", "CREATE VIEW v AS SELECT id FROM \"a b\"");
    String server =
        Server.require("SUNSTONE_TEST_POSTGRES").replace("jdbc:postgresql", "postgres")
            + database.name();

    for (String url : List.of(database.readerUrl(), database.ownerUrl())) {
      Path product = new Folder(path).product(url, "outputs: {p: {sql: SELECT id FROM v}}");

      assertThat(answer("source", product, "--sources-of", "p"))
          .containsExactly(server + "/public/a%20b", server + "/public/v");
      assertThat(
              Stream.of("turtle", "openlineage")
                  .map(format -> Cli.run("provenance", product, "--format", format).out()))
          .allSatisfy(
              out -> assertThat(out).contains(database.name()).doesNotContain(Server.password()));
    }
  }

  @Test
  void aFailedPortIsNoOutput() {
    Path product =
        new Folder(path)
            .table("t", "a", "1")
            .product("outputs: {good: {sql: SELECT a FROM t}, bad: {sql: SELECT b FROM t}}");

    assertThat(Cli.run("provenance", product).code()).isEqualTo(2);
    assertThat(
            answer(
                "name",
                product,
                "--sparql",
                "SELECT DISTINCT ?name { [] prov:generated [ a etl:Port ; rdfs:label ?name ] }"))
        .containsExactly("good");
  }

  private Path oddProduct() {
    return new Folder(path)
        .table(ODD, "id,a", "1,1", "2,2", "3,2", "4,")
        .product(
            """
            name: %1$s
            params: {least: 1}
            inputs:
              %1$s: {key: id, checks: [{type: fullness, column: a, name: "%2$s"}]}
            outputs:
              %1$s:
                sql: SELECT id FROM %3$s WHERE a > :least
            """
                .formatted(ODD, ODD.replace("\"", "\\\""), Sql.name(ODD)));
  }

  private static List<String> answer(String variable, Object... arguments) {
    return Cli.json("provenance", arguments)
        .tree()
        .at("/results/bindings")
        .findValues(variable)
        .stream()
        .map(cell -> cell.get("value").asText())
        .toList();
  }

  /** Even a warning about a URI or a literal fails. */
  private static Model graph(String format, Object... arguments) {
    Cli run = Cli.run("provenance", arguments, "--format", format);
    assertThat(run.code()).as(run.err()).isZero();
    Model graph = ModelFactory.createDefaultModel();
    RDFParser.fromString(run.out(), format.equals("turtle") ? Lang.TURTLE : Lang.JSONLD)
        .checking(true)
        .errorHandler(ErrorHandlerFactory.errorHandlerExceptions())
        .parse(graph);
    return graph;
  }

  private static List<String> select(Model graph, String query) {
    try (QueryExecution execution = QueryExecution.model(graph).query(PREFIXES + query).build()) {
      return ResultSetFormatter.toList(execution.execSelect()).stream()
          .map(row -> row.get(row.varNames().next()))
          .map(cell -> cell.isLiteral() ? cell.asLiteral().getLexicalForm() : cell.toString())
          .toList();
    }
  }
}
