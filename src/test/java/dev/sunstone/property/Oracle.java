package dev.sunstone.property;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A second opinion on a product over {@link SpoiltTable}s. Every repair of those is the clean
 * table, so a port's counts must be the difference of its SQL's results on the two plain copies.
 */
final class Oracle {
  private static final String SCHEMAS = "CREATE SCHEMA other; CREATE SCHEMA ports;";

  private final boolean isPostgres;
  private final List<SpoiltTable> tables;
  private final String views;
  private final Map<String, RandomProduct.Query> ports;

  /**
   * What came of some ports, under one method.
   *
   * @param compared those that the database ran, and whose counts were held to its results
   * @param damaged those among them that have a row which is not right
   * @param planned those among them that a tracked plan answered
   * @param keyed those that declare no key, and whose key was worked out apart
   */
  record Tally(int compared, int damaged, int planned, int keyed, List<String> faults) {
    static final Tally NONE = new Tally(0, 0, 0, 0, List.of());

    Tally plus(Tally other) {
      return new Tally(
          compared + other.compared,
          damaged + other.damaged,
          planned + other.planned,
          keyed + other.keyed,
          Sql.concat(faults, other.faults));
    }
  }

  /**
   * Takes the statements that define views over the tables, and ports that may read earlier ones.
   */
  Oracle(
      boolean isPostgres,
      List<SpoiltTable> tables,
      String views,
      Map<String, RandomProduct.Query> ports) {
    this.isPostgres = isPostgres;
    this.tables = tables;
    this.views = views;
    this.ports = ports;
  }

  /** A tally for each list of options. */
  List<Tally> check(Path folder, List<List<Object>> runs) throws Exception {
    String source =
        "CREATE SCHEMA other;"
            + tables.stream().map(SpoiltTable::hidden).collect(joining())
            + views;
    String url = "jdbc:duckdb:" + folder.resolve("spoilt.duckdb");
    String plainUrl = "jdbc:duckdb:";
    if (isPostgres) {
      url = Server.POSTGRES.create(source).readerUrl();
      plainUrl = Server.POSTGRES.create().ownerUrl();
    } else {
      Folder.execute(url, "SET TimeZone = 'UTC'", source);
    }
    Map<String, Bag> observed = results(plainUrl, false);
    Map<String, Bag> reference = results(plainUrl, true);
    Map<String, Set<String>> keys = new HashMap<>();
    try (Connection parser = DriverManager.getConnection("jdbc:duckdb:")) {
      for (Map.Entry<String, Bag> port : observed.entrySet()) {
        OracleKey.of(parser, ports.get(port.getKey()).sql(), port.getValue().columns())
            .ifPresent(key -> keys.put(port.getKey(), key));
      }
    }
    Map<String, Object> inputs = new LinkedHashMap<>();
    tables.forEach(table -> inputs.putAll(table.inputs()));
    Path product =
        new Folder(folder)
            .write(
                "product.json",
                new ObjectMapper()
                    .writeValueAsString(Map.of("source", url, "inputs", inputs, "outputs", ports)));
    List<Tally> tallies = new ArrayList<>();
    for (List<Object> options : runs) {
      Cli run = Cli.json("assess", product, options.toArray());
      Map<String, JsonNode> report = run.ports();
      // A port that says it has no plan has no key but a declared one.
      keys.keySet()
          .removeIf(name -> run.err().contains("Port " + name + " has no plan to find its key in"));
      tallies.add(
          ports.keySet().stream()
              .filter(name -> observed.containsKey(name) && reference.containsKey(name))
              .map(
                  name ->
                      compare(
                          report.get(name),
                          observed.get(name),
                          reference.get(name),
                          keys.get(name),
                          options))
              .reduce(Tally.NONE, Tally::plus));
    }
    return tallies;
  }

  private Tally compare(
      JsonNode port, Bag observed, Bag reference, Set<String> ownKey, List<Object> options) {
    RandomProduct.Query query = ports.get(port.get("name").asText());
    String which = "%n%s %s, key %s: ".formatted(options, port.get("name"), port.get("key"));
    if (port.has("error")) {
      return new Tally(1, 0, 0, 0, List.of(which + port.get("error") + ": " + query.sql()));
    }
    List<String> reported = port.get("key").valueStream().map(JsonNode::asText).toList();

    boolean isKeyed = query.key() == null && ownKey != null;
    if (isKeyed && !ownKey.equals(Set.copyOf(reported))) {
      return new Tally(1, 0, 0, 1, List.of(which + "the key is " + ownKey + ": " + query.sql()));
    }
    double[] expected = observed.against(reference, query.key() == null ? reported : query.key());
    double[] counts = Cli.counts(port);
    boolean agrees = IntStream.range(0, 4).allMatch(i -> Math.abs(counts[i] - expected[i]) < 1e-9);
    return new Tally(
        1,
        expected[1] + expected[2] + expected[3] > 0 ? 1 : 0,
        port.get("method").asText().equals("rerun") ? 0 : 1,
        isKeyed ? 1 : 0,
        agrees
            ? List.of()
            : List.of(
                "%s%s by %s (%s), not %s: %s"
                    .formatted(
                        which,
                        Arrays.toString(counts),
                        port.get("method"),
                        port.get("reason"),
                        Arrays.toString(expected),
                        query.sql())));
  }

  /** Each port's rows, unless the database refuses it. A port that others read is a view. */
  private Map<String, Bag> results(String url, boolean isClean) throws SQLException {
    Map<String, Bag> results = new HashMap<>();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(
          isPostgres
              ? "SET jit = off; DROP SCHEMA IF EXISTS public, other, ports CASCADE; CREATE SCHEMA"
                  + " public"
              : "SET threads = 1");
      statement.execute(
          "SET TimeZone = 'UTC';"
              + SCHEMAS
              + tables.stream().map(table -> table.plain(isClean)).collect(joining())
              + views);
      for (Map.Entry<String, RandomProduct.Query> port : ports.entrySet()) {
        try (Statement define = connection.createStatement()) {
          results.put(port.getKey(), Bag.of(connection, port.getValue().sql()));
          define.execute("CREATE VIEW ports." + port.getKey() + " AS " + port.getValue().sql());
        } catch (SQLException refused) {
          // It is left out of the tally, to which each test sets a floor.
        }
      }
    }
    return results;
  }
}
