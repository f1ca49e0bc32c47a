package dev.sunstone.property;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds {@code auto} and {@code rerun} to the {@link Oracle}, on generated and listed queries. */
class DeterminedRepairsTest {
  private static final int PORTS = 50;
  private static final int TRINO_PORTS = 25;

  @TempDir Path folder;

  static LongStream duckDbSeeds() {
    return RandomProduct.seeds(200, PORTS);
  }

  static LongStream postgresSeeds() {
    return RandomProduct.seeds(100, PORTS);
  }

  @ParameterizedTest
  @MethodSource("duckDbSeeds")
  void inDuckDb(long seed) throws Exception {
    expect(seed, generated(seed, Flavour.DUCKDB, PORTS), PORTS * 9 / 10, 2, 1);
  }

  @ParameterizedTest
  @MethodSource("postgresSeeds")
  void inPostgres(long seed) throws Exception {
    expect(seed, generated(seed, Flavour.POSTGRES, PORTS), PORTS * 9 / 10, 2, 1);
  }

  /** Trino takes long, so only {@code -DallOnTrino} runs more than a few cases there. */
  static LongStream trinoSeeds() {
    return Boolean.getBoolean("allOnTrino")
        ? RandomProduct.seeds(100, TRINO_PORTS)
        : LongStream.of(1);
  }

  /**
   * It refuses many correlated sub-queries, so the cases are the first queries that it runs. Each
   * flagged column costs several statements, so a seed has one table.
   */
  @ParameterizedTest
  @MethodSource("trinoSeeds")
  void inTrino(long seed) throws Exception {
    int cases = Boolean.getBoolean("allOnTrino") ? TRINO_PORTS : 2;
    Dice dice = new Dice(seed);
    List<SpoiltTable> table = List.of(new SpoiltTable(seed % 2 == 0 ? "other.r" : "r", dice));
    expect(seed, generated(dice, table, Flavour.TRINO, 4 * cases).ofFirst(cases), cases, 2, 1);
  }

  /** A mask holds 62 repairs, and a statement of {@code rerun} in PostgreSQL 8. */
  @ParameterizedTest
  @EnumSource(names = {"DUCKDB", "POSTGRES"})
  void inSeveralBatches(Flavour flavour) throws Exception {
    expect(0, generated(0, flavour, 10), 10, 70, flavour == Flavour.POSTGRES ? 10 : 64);
  }

  /** The lists are in DuckDB's SQL, and PostgreSQL runs those that it understands. */
  @ParameterizedTest
  @CsvSource({"DUCKDB, 0.95", "POSTGRES, 0.4"})
  void listedQueries(Flavour flavour, double leastShare) throws Exception {
    Map<String, RandomProduct.Query> ports = new LinkedHashMap<>();
    for (String list : List.of("dialect", "regressions", "unplanned", "keys")) {
      ListedQueriesTest.queries(list).forEach(query -> ports.put("q" + ports.size(), query));
    }
    Oracle oracle = new Oracle(flavour, tables(new Dice(3)), "", ports);
    for (Oracle.Tally tally : oracle.check(folder, runs(2, 1))) {
      assertThat(tally.faults()).isEmpty();
      assertThat(tally.compared()).isGreaterThanOrEqualTo((int) (leastShare * ports.size()));
      assertThat(tally.damaged()).isGreaterThan(tally.compared() / 2);
      assertThat(tally.keyed()).isGreaterThan(tally.compared() / 5);
    }
  }

  @Test
  void theDefaultSeedsUseEveryTypeOfCheck() {
    List<SpoiltTable> tables =
        LongStream.of(1, 2).boxed().flatMap(seed -> tables(new Dice(seed)).stream()).toList();

    assertThat(tables.stream().flatMap(table -> table.flaws().stream()))
        .contains(SpoiltTable.Flaw.values());
    assertThat(tables.stream().flatMap(table -> table.rowFlaws().stream()))
        .contains(SpoiltTable.RowFlaw.values());
  }

  private void expect(long seed, Oracle oracle, int least, int worlds, int reruns)
      throws Exception {
    List<Oracle.Tally> tallies = oracle.check(folder, runs(worlds, reruns));
    Oracle.Tally auto = tallies.get(0);
    if (System.getProperty("cases") != null) {
      System.out.printf(
          "seed %d: %d compared, %d damaged, %d planned%n",
          seed, auto.compared(), auto.damaged(), auto.planned());
    }
    assertThat(auto.plus(tallies.get(1)).faults()).as("seed " + seed).isEmpty();
    assertThat(auto.compared()).isGreaterThanOrEqualTo(least);
    assertThat(auto.damaged()).isGreaterThan(least / 5);
    assertThat(auto.planned()).isGreaterThan(least * 3 / 4);
  }

  private static List<List<Object>> runs(int worlds, int reruns) {
    return List.of(List.of("--worlds", worlds), List.of("--method", "rerun", "--worlds", reruns));
  }

  private static List<SpoiltTable> tables(Dice dice) {
    return Stream.of("r", "t", "u", "other.r").map(name -> new SpoiltTable(name, dice)).toList();
  }

  private static Oracle generated(long seed, Flavour flavour, int count) {
    Dice dice = new Dice(seed);
    return generated(dice, tables(dice), flavour, count);
  }

  /** The queries read the tables, a view for each type of v, and earlier ports. */
  private static Oracle generated(Dice dice, List<SpoiltTable> tables, Flavour flavour, int count) {
    ListMultimap<Setting.Extra, String> named = ArrayListMultimap.create();
    Setting setting =
        new Setting(
            flavour,
            true,
            extra ->
                named.containsKey(extra) && dice.oneIn(5)
                    ? "SELECT k, a, b, s, v FROM " + dice.of(named.get(extra))
                    : "SELECT k, a, b, s, " + extra.column + " AS v FROM " + dice.of(tables).name);
    NestedQueries queries = new NestedQueries(dice, setting, false);
    StringBuilder views = new StringBuilder();
    for (Setting.Extra extra : Setting.Extra.values()) {
      views.append(
          "CREATE VIEW view_%s AS %s;".formatted(extra.column, queries.next(extra, 1).sql()));
      named.put(extra, "view_" + extra.column);
    }
    Map<String, RandomProduct.Query> ports = new LinkedHashMap<>();
    while (ports.size() < count) {
      Setting.Extra extra = dice.pick(Setting.Extra.values());
      String name = "q" + ports.size();
      RandomProduct.Query query = queries.next(extra, 1 + dice.below(3));
      ports.put(name, query);
      // Only short ports are read by others, or the chains would grow without end.
      if (query.sql().length() < 300 && !query.sql().contains("ports.")) {
        named.put(extra, "ports." + name);
      }
    }
    return new Oracle(flavour, tables, views.toString(), ports);
  }
}
