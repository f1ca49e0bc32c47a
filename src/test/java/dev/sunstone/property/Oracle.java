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
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * A second opinion on a product over {@link SpoiltTable}s. Every repair of those is the clean
 * table, so a port's counts must be the difference of its SQL's results on the two plain copies.
 */
final class Oracle {
  private static final String SCHEMAS = "CREATE SCHEMA other; CREATE SCHEMA ports;";
  private static final String UTC = "SET TIME ZONE 'UTC'";

  private final Flavour flavour;
  private final List<SpoiltTable> tables;
  private final String views;
  private final Map<String, RandomProduct.Query> ports;
  private int most = Integer.MAX_VALUE;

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
   * A new database.
   *
   * @param settings the keys by which a product file reads it
   * @param prefix what the names of its further schemas start with, where all share one catalogue
   */
  private record Home(Flavour flavour, String url, Map<String, String> settings, String prefix) {
    /** Takes the schemas as a pattern. */
    String ownNames(String text, String schemas) {
      return text.replaceAll("\\b(" + schemas + ")(?=[.;])", prefix + "$1");
    }

    void execute(String script) {
      String own = ownNames(flavour.respell(script), "other|ports");
      Folder.execute(
          url, flavour == Flavour.TRINO ? own.split(";") : new String[] {UTC + ";" + own});
    }

    /**
     * In a shared catalogue, a later run would look into each view that has a name like its own.
     */
    void drop() {
      if (!prefix.isEmpty()) {
        Folder.execute(
            url,
            Stream.of(StringUtils.chop(prefix), prefix + "other", prefix + "ports")
                .map(schema -> "DROP SCHEMA IF EXISTS " + schema + " CASCADE")
                .toArray(String[]::new));
      }
    }
  }

  /**
   * Takes the statements that define views over the tables, and ports that may read earlier ones.
   */
  Oracle(
      Flavour flavour,
      List<SpoiltTable> tables,
      String views,
      Map<String, RandomProduct.Query> ports) {
    this.flavour = flavour;
    this.tables = tables;
    this.views = views;
    this.ports = ports;
  }

  /** Keeps to the first so many ports that the database runs. */
  Oracle ofFirst(int count) {
    most = count;
    return this;
  }

  /** A tally for each list of options. */
  List<Tally> check(Path folder, List<List<Object>> runs) throws Exception {
    Home home = home(folder.resolve("spoilt.duckdb"));
    home.execute(
        "CREATE SCHEMA other;"
            + tables.stream().map(SpoiltTable::hidden).collect(joining())
            + views);
    Map<String, Bag> observed = results(home(folder.resolve("observed.duckdb")), false);
    if (most < ports.size()) {
      ports.keySet().retainAll(observed.keySet());
    }
    Map<String, Bag> reference = results(home(folder.resolve("clean.duckdb")), true);
    Map<String, Set<String>> keys = new HashMap<>();
    try (Connection parser = DriverManager.getConnection("jdbc:duckdb:")) {
      for (Map.Entry<String, Bag> port : observed.entrySet()) {
        OracleKey.of(parser, ports.get(port.getKey()).sql(), port.getValue().columns())
            .ifPresent(key -> keys.put(port.getKey(), key));
      }
    }
    Map<String, Object> inputs = new LinkedHashMap<>();
    tables.forEach(table -> inputs.putAll(table.inputs()));
    Map<String, Object> file = new HashMap<>(home.settings());
    file.putAll(Map.of("inputs", inputs, "outputs", ports));
    Path product =
        new Folder(folder)
            .write(
                "product.json",
                home.ownNames(new ObjectMapper().writeValueAsString(file), "other"));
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
    home.drop();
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

  /** Takes the file for one of DuckDB's. */
  private Home home(Path file) {
    if (flavour == Flavour.DUCKDB) {
      return new Home(flavour, "jdbc:duckdb:" + file, Map.of("source", "jdbc:duckdb:" + file), "");
    }
    Server.Database database = Server.valueOf(flavour.name()).create();
    Map<String, String> settings = new HashMap<>(database.settings());
    settings.put("source", database.readerUrl());
    return new Home(
        flavour,
        database.ownerUrl(),
        settings,
        flavour == Flavour.TRINO ? database.name() + "_" : "");
  }

  /** Each port's rows, unless the database refuses it. A port that others read is a view. */
  private Map<String, Bag> results(Home home, boolean isClean) throws SQLException {
    home.execute(
        SCHEMAS + tables.stream().map(table -> table.plain(isClean)).collect(joining()) + views);
    Map<String, Bag> results = new HashMap<>();
    try (Connection connection = DriverManager.getConnection(home.url());
        Statement statement = connection.createStatement()) {
      statement.execute(UTC);
      if (flavour != Flavour.TRINO) {
        statement.execute(flavour == Flavour.POSTGRES ? "SET jit = off" : "SET threads = 1");
      }
      for (Map.Entry<String, RandomProduct.Query> port : ports.entrySet()) {
        if (results.size() == most) {
          break;
        }
        String view = "ports." + port.getKey();
        String sql = home.ownNames(port.getValue().sql(), "other|ports");
        try (Statement define = connection.createStatement()) {
          results.put(port.getKey(), Bag.of(connection, sql));
          if (ports.values().stream().anyMatch(reader -> reader.sql().contains(view))) {
            define.execute("CREATE VIEW " + home.prefix() + view + " AS " + sql);
          }
        } catch (SQLException refused) {
          // It is left out of the tally, to which each test sets a floor.
        }
      }
    }
    home.drop();
    return results;
  }
}
