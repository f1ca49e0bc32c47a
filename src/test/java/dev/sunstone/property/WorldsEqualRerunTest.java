package dev.sunstone.property;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Reviewer;
import dev.sunstone.support.Server;
import dev.sunstone.support.ServerCopy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The lowered plan gives exactly what running the SQL in each world gives. */
class WorldsEqualRerunTest {
  private static final int PORTS = 20;
  private static final int LEAST_RUN = PORTS * 9 / 10;
  private static final int WORLDS = 3;

  @TempDir Path folder;

  static LongStream seeds() {
    return RandomProduct.seeds(120, PORTS);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void onNestedQueries(long seed) throws Exception {
    RandomProduct product = nestedQueries(seed, false, PORTS);

    assertThat(Disagreements.in(product, product.write(folder), seed, worlds(seed), LEAST_RUN))
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void inPostgres(long seed) throws Exception {
    RandomProduct product = nestedQueries(seed, true, PORTS);
    Path file = ServerCopy.of(Server.POSTGRES, product.write(folder), folder);

    assertThat(Disagreements.in(product, file, seed, worlds(seed), LEAST_RUN)).isEmpty();
    assertThat(
            Disagreements.in(
                product, ServerCopy.withoutScratch(file), seed, worlds(seed), LEAST_RUN))
        .isEmpty();
  }

  static LongStream reviewSeeds() {
    return RandomProduct.seeds(60, PORTS);
  }

  @ParameterizedTest
  @MethodSource("reviewSeeds")
  void withReviewedRows(long seed) throws Exception {
    RandomProduct product = nestedQueries(seed, false, PORTS);
    Path file = product.write(folder);
    Dice dice = new Dice(seed);
    ObjectNode json = (ObjectNode) new ObjectMapper().readTree(file.toFile());
    for (RandomTable table : product.tables()) {
      if (!table.rows().isEmpty()
          && (table.checksUnique()
              || table.rows().stream().map(row -> row[RandomTable.ID]).distinct().count()
                  == table.rows().size())) {
        Reviewer.review(
            file,
            table.name(),
            3,
            seed,
            folder.resolve(table.name() + ".csv"),
            line -> {
              line.put("_verdict", dice.oneIn(6) ? "spurious" : "ok");
              line.put(dice.pick("true_k", "true_a", "true_b", "true_s"), dice.pick("1", "2", ""));
            });
        json.withObject("/inputs/" + table.name()).put("reviewed", table.name() + ".csv");
      }
    }
    Files.writeString(file, json.toString());

    assertThat(json.findValues("reviewed")).isNotEmpty();
    assertThat(Disagreements.in(product, file, seed, worlds(seed), LEAST_RUN)).isEmpty();
  }

  @Test
  void inTwoBatchesOfWorlds() throws Exception {
    RandomProduct product = nestedQueries(0, false, 4);

    assertThat(Disagreements.in(product, product.write(folder), 0, 64, 4)).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void unflaggedDataHasQualityOneDespiteTies(long seed) throws Exception {
    Dice dice = new Dice(seed);
    List<RandomTable> tables = RandomProduct.tables(dice, 9, 0, 0, 0);
    tables.forEach(
        table ->
            table.rows().forEach(row -> row[RandomTable.B] = dice.pick(0.1, 0.2, 0.7, 1e9 + 0.3)));
    // A flagged row that every port filters out makes the plans run, and changes nothing.
    tables.forEach(table -> table.rows().add(new Object[] {99L, 1L, 1L, 0.1, "x", "-k-a-b-s-"}));
    NestedQueries queries = new NestedQueries(dice, true);
    List<RandomProduct.Query> ports =
        Stream.generate(queries::next)
            .limit(PORTS / 4)
            .map(
                query ->
                    new RandomProduct.Query(
                        query.sql().replaceAll("FROM ([rtu])\\b", "FROM $1 WHERE id < 99"),
                        query.key(),
                        Map.of()))
            .toList();
    Map<String, JsonNode> planned =
        Maps.filterValues(
            Cli.json("assess", new RandomProduct(tables, ports).write(folder), "--worlds", WORLDS)
                .ports(),
            port -> port.get("method").asText().matches("worlds|split"));

    assertThat(planned).hasSizeGreaterThanOrEqualTo(ports.size() - 1);
    planned.forEach(
        (name, port) ->
            assertThat(Cli.counts(port))
                .as(ports.get(Integer.parseInt(name)).sql())
                .containsExactly(port.get("rows").asDouble(), 0, 0, 0));
  }

  /** An interval takes 8 worlds. */
  private static int worlds(long seed) {
    return seed % 3 == 1 ? 8 : WORLDS;
  }

  static RandomProduct nestedQueries(long seed, boolean isPostgres, int ports) {
    Dice dice = new Dice(seed);
    List<RandomTable> tables =
        RandomProduct.tables(dice, 9, 1 + dice.below(5), 1 + dice.below(4), dice.below(3));
    return new RandomProduct(
        tables,
        Stream.generate(
                new NestedQueries(dice, Setting.ofRandomTables(dice, isPostgres), false)::next)
            .limit(ports)
            .toList());
  }
}
