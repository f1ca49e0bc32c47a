package dev.sunstone.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Launcher;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a run keeps in PostgreSQL, what that saves, and that nothing is left or written. */
@Timeout(120)
class TemporaryTablesTest {
  private static final String TABLE =
      "CREATE TABLE t AS SELECT id, id % 7 AS shop, CASE WHEN id % 20 > 0 THEN id % 50 END AS n"
          + " FROM generate_series(1, 400) id";
  private static final String INPUT =
      "inputs: {t: {key: [id], checks: [{type: fullness, column: n}]}}\n";
  private static final String TOTALS =
      "SELECT shop, sum(n) AS total, count(DISTINCT n) AS kinds FROM t GROUP BY shop";
  private static final String LEFT =
      "SELECT relname FROM pg_class WHERE relpersistence = 't' UNION ALL SELECT nspname FROM"
          + " pg_namespace WHERE nspname ~ '^pg_temp'";

  @TempDir Path path;

  private Path product(String url, String more) {
    return new Folder(path).product(url, INPUT + more);
  }

  private Cli assess(String url, String more, String sql, Object... options) {
    return Cli.json("assess", product(url, more), "--sql", sql, "--trace", options);
  }

  private static int count(Cli run, String text) {
    return StringUtils.countMatches(run.err(), text);
  }

  @Test
  void aFurtherPortFindsNoFlagsAndLearnsNoPriorAgain() {
    String url = Server.POSTGRES.create(TABLE).readerUrl();
    IntFunction<String> ports =
        count ->
            "outputs: {"
                + Sql.list(
                    Util.range(count),
                    i ->
                        "p%d: {sql: 'SELECT shop, sum(n + %1$d) AS x FROM t GROUP BY 1'}"
                            .formatted(i))
                + "}\n";
    Function<String, Long> scans =
        yaml ->
            Stream.of(Cli.json("assess", product(url, yaml), "--trace").err().split("(?m)^-- "))
                .filter(
                    step ->
                        step.startsWith("statement")
                            && !step.matches("(?s).*(WITH NO DATA|LIMIT 0)\\s*"))
                .mapToLong(
                    sql ->
                        Pattern.compile("FROM (\"public\"\\.)?\"?t\\b")
                            .matcher(sql)
                            .results()
                            .count())
                .sum();

    assertThat(scans.apply(ports.apply(6)) - scans.apply(ports.apply(1)))
        .as("for its own SQL, and for all its worlds")
        .isEqualTo(2 * 5);
    assertThat(
            scans.apply(ports.apply(6) + "scratch: none")
                - scans.apply(ports.apply(1) + "scratch: none"))
        .isGreaterThan(2 * 5);
  }

  @Test
  void portsShareOneTableOfDrawsAndAJoinHasTablesToPlanBy() {
    String url =
        Server.POSTGRES
            .create(TABLE, "CREATE TABLE shops AS SELECT generate_series(0, 6) AS shop")
            .readerUrl();
    String yaml =
        """
        outputs:
          totals: {sql: "%s"}
          joined: {sql: "SELECT shop, sum(n) AS total FROM t JOIN shops USING (shop) WHERE id > 9 GROUP BY 1"}
        """
            .formatted(TOTALS);
    Cli run = Cli.json("assess", product(url, yaml), "--trace");
    Cli rerun = Cli.json("assess", product(url, yaml), "--method", "rerun");
    List<String> fills = run.err().lines().filter(line -> line.startsWith("INSERT")).toList();

    assertThat(fills).filteredOn(sql -> sql.contains("hashint8extended")).hasSize(1);
    assertThat(run.err().split("(?m)^-- "))
        .filteredOn(sql -> sql.contains("INSERT") && sql.contains("shops"))
        .singleElement()
        .asString()
        .contains("LEFT JOIN ((SELECT");
    run.ports()
        .forEach(
            (name, port) ->
                assertThat(Cli.counts(port)).containsExactly(Cli.counts(rerun.ports().get(name))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "REVOKE TEMPORARY ON DATABASE %s FROM PUBLIC",
        "ALTER ROLE %s SET default_transaction_read_only = on",
        "CREATE FUNCTION no() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN RAISE"
            + " insufficient_resources; END'; CREATE EVENT TRIGGER %s ON ddl_command_start EXECUTE"
            + " FUNCTION no()"
      })
  void whereTheyAreNotAllowedTheAnswerIsTheSame(String rule) {
    Server.Database database = Server.POSTGRES.create(TABLE);
    Cli kept = assess(database.readerUrl(), "", TOTALS);
    Cli none = assess(database.readerUrl(), "scratch: none", TOTALS);
    database.execute(rule.formatted(database.name()));
    Cli refused = assess(database.readerUrl(), "", TOTALS);

    assertThat(count(kept, "INSERT INTO pg_temp")).isPositive();
    assertThat(count(none, "CREATE ") + count(none, "READ WRITE") + count(refused, "INSERT INTO"))
        .isZero();
    assertThat(Cli.counts(kept.port())[1]).isPositive();
    assertThat(List.of(none, refused))
        .allSatisfy(
            run -> assertThat(Cli.counts(run.port())).containsExactly(Cli.counts(kept.port())));
  }

  @Test
  void aLongRunStopsCreatingBeforeItCrowdsOutOthersLocks() {
    String url = Server.POSTGRES.create(TABLE).readerUrl();
    String ports =
        "outputs: {"
            + Sql.list(
                Util.range(330), i -> "p%d: {sql: 'SELECT sum(n + %1$d) AS x FROM t'}".formatted(i))
            + "}\n";
    Cli run = Cli.json("assess", product(url, ports), "--trace", "--worlds", 2);

    assertThat(count(run, "WITH NO DATA")).isEqualTo(64 * 100 / 20);
    assertThat(run.ports().values())
        .hasSize(330)
        .allSatisfy(port -> assertThat(Cli.counts(port)).containsExactly(0, 1, 0, 0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"worlds", "rerun"})
  void aPortCannotWriteEvenForALoginThatMay(String method) {
    Server.Database database =
        Server.POSTGRES.create(
            TABLE,
            "CREATE SEQUENCE calls",
            // A sequence's step survives a rollback. This one is taken only on a repaired row.
            "CREATE FUNCTION sly(id int, n int) RETURNS bigint IMMUTABLE LANGUAGE plpgsql AS 'BEGIN"
                + " RETURN CASE WHEN id = 20 AND n IS NOT NULL THEN nextval(''calls'') END; END'");
    Cli run =
        assess(database.ownerUrl(), "", "SELECT id, sly(id, n) AS x FROM t", "--method", method);

    assertThat(count(run, "INSERT INTO pg_temp")).isPositive();
    assertThat(run.port().get("error").asText()).contains("read-only transaction");
    assertThat(Folder.query(database.ownerUrl(), "SELECT CAST(is_called AS text) FROM calls"))
        .containsExactly("false");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void nothingIsLeftAfterARunAFailureOrAKill(boolean isPooled) throws Exception {
    Server.Database database = Server.POSTGRES.create(TABLE);
    String url = isPooled ? database.pooledUrl() : database.readerUrl();

    assertThat(count(assess(url, "", TOTALS), "INSERT INTO pg_temp")).isPositive();
    assertThat(Folder.query(url, LEFT)).isEmpty();
    assertThat(assess(url, "", "SELECT sum(1 / (n - 3)) AS x FROM t").code()).isEqualTo(2);
    assertThat(Folder.query(url, LEFT)).isEmpty();

    String slow =
        "outputs: {p: {sql: '"
            + TOTALS
            + "'}, slow: {sql: 'SELECT count(*) AS n FROM pg_sleep(3)'}}";
    Process run = Launcher.of(List.of(), "assess", product(url, slow)).start();
    String locks =
        "SELECT CAST(count(*) AS text) FROM pg_locks l JOIN pg_stat_activity a USING (pid) WHERE usename = '%s' AND mode = 'AccessExclusiveLock' AND wait_event = 'PgSleep'"
            .formatted(database.name());
    BooleanSupplier holdsTables =
        () -> Integer.parseInt(Folder.query(database.ownerUrl(), locks).get(0)) > 0;
    try {
      while (!holdsTables.getAsBoolean()) {
        assertThat(run.isAlive()).isTrue();
        Thread.sleep(50);
      }
    } finally {
      run.destroyForcibly().waitFor();
    }
    while (!Folder.query(
            database.ownerUrl(),
            "SELECT CAST(pid AS text) FROM pg_stat_activity WHERE state <> 'idle' AND usename = '"
                + database.name()
                + "'")
        .isEmpty()) {
      Thread.sleep(50);
    }
    assertThat(Folder.query(url, LEFT)).isEmpty();
  }

  @Test
  void moreMemoryIsTakenUnlessSomeoneHasChosen() {
    Server.Database database = Server.POSTGRES.create(TABLE);
    String sql = "SELECT 1 AS one WHERE current_setting('work_mem') = '%s'";

    assertThat(assess(database.readerUrl(), "", sql.formatted("64MB")).port().get("rows").asInt())
        .isOne();
    database.execute("ALTER ROLE " + database.name() + " SET work_mem = '1MB'");
    assertThat(assess(database.readerUrl(), "", sql.formatted("1MB")).port().get("rows").asInt())
        .isOne();
  }

  @Test
  void aScratchThatItCannotUseIsRefused() {
    assertThat(assess(Server.POSTGRES.create(TABLE).readerUrl(), "scratch: off", TOTALS).err())
        .contains("product.yaml:", "`scratch` can only be `none`");
  }
}
