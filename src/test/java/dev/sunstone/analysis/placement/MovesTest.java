package dev.sunstone.analysis.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import dev.sunstone.support.ServerCopy;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What moves with a check, and which checks become one. Lines 2, 3 and 5 are there twice, and so is
 * shop b. Shop x does not exist. Lines 4 and 6 have no amount.
 */
class MovesTest {
  private static final String PLAIN = "  plain: {sql: SELECT * FROM lines, key: id}\n";

  @TempDir Path path;
  private Folder folder;

  @BeforeEach
  void write() {
    folder =
        new Folder(path)
            .table(
                "lines",
                "id,shop,amount",
                "1,a,10",
                "2,a,20",
                "2,a,21",
                "3,b,30",
                "3,b,30",
                "4,b,",
                "5,x,50",
                "5,x,50",
                "6,a,")
            .table("shops", "shop,region", "a,north", "b,south", "b,west")
            .table("ledger", "id,paid", "4,400", "6,600");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT id, amount, region FROM lines JOIN shops USING (shop) | by: id | 5 | 5 | 2
          SELECT id, amount, region FROM lines LEFT JOIN shops USING (shop) | by: id | 6 | 6 | 3
          SELECT id, amount, region FROM lines JOIN shops USING (shop) | by: id + 1, where: id < 3 | 9 | 1 | 1
          SELECT id, amount, region FROM lines JOIN shops USING (shop) | by: [id, amount], keep: amount | 7 | 3 | 1
          SELECT id, amount FROM lines JOIN shops USING (shop) WHERE amount <> 21 AND region = 'north' | by: id | 2 | 0 | 0
          SELECT id, amount FROM lines WHERE shop = 'a' UNION ALL SELECT id, amount FROM lines WHERE shop = 'x' | by: id | 4 | 2 | 2
          SELECT id, amount, count(*) AS n FROM lines GROUP BY 1, 2 | by: id | 6 | 1 | 0
          """)
  void uniqueMovesAsFarAsItFails(String sql, String check, int kept, int extra, int inSource) {
    Cli run =
        assess(
            "  p: {sql: \"%s\", key: id, checks: [{type: unique, %s}]}\n".formatted(sql, check)
                + PLAIN);

    double[] counts = Cli.counts(run.ports().get("p"));
    assertThat(counts[3]).as(run.err()).isEqualTo(extra);
    assertThat(counts[0] + counts[1]).isEqualTo(kept);
    assertThat(Cli.counts(run.ports().get("plain"))[3]).isEqualTo(inSource);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "SPARK", "TRINO"})
  void uniqueMovesInPlace(Server server) throws IOException, SQLException {
    Path product = folder.product("outputs:\n" + joined("p", "{type: unique, by: id}") + PLAIN);
    Cli run = Cli.json("assess", ServerCopy.of(server, product, path), "--worlds", 2);

    assertThat(Cli.counts(run.ports().get("plain"))[3]).as(run.err()).isEqualTo(2);
    assertThat(Cli.counts(run.ports().get("p"))[3]).isEqualTo(5);
  }

  @Test
  void twoPortsAboveJoinsFlagASourceRowOnce() {
    String checks = "{type: unique, by: id}, {type: fullness, column: amount}";
    Cli run =
        assess(
            joined("p", checks)
                + "  q: {sql: 'SELECT id, amount FROM lines JOIN (SELECT DISTINCT shop FROM shops UNION SELECT ''x'') s USING (shop)', key: id, checks: [%s]}\n"
                    .formatted(checks)
                + PLAIN);

    assertThat(run.flagged())
        .containsEntry("p.unique.lines", 3L)
        .containsEntry("p.amount.fullness", 2L)
        .doesNotContainKeys("q.unique.lines", "q.amount.fullness");
    assertThat(Cli.counts(run.ports().get("plain"))[3]).isEqualTo(3);
  }

  @Test
  void theWidestOfChecksThatAskTheSameStandsForAll() {
    Cli run =
        assess(
            """
              some: {sql: 'SELECT id, amount FROM lines WHERE id < 5', checks: [{type: consistency, column: amount, condition: amount<25}]}
              every: {sql: 'SELECT id, amount AS a FROM lines', checks: [{type: consistency, condition: A < 25}]}
              again: {sql: 'SELECT * FROM lines', checks: [{type: consistency, column: amount, condition: amount < 25}]}
            """);

    assertThat(run.flagged()).isEqualTo(Map.of("every.consistency", 4L));
  }

  @Test
  void checksOfOtherRowsStayApart() {
    Cli run =
        assess(
            """
              early: {sql: 'SELECT * FROM lines WHERE id < 5', checks: [{type: fullness, column: amount}]}
              late: {sql: 'SELECT * FROM lines WHERE id > 4', checks: [{type: fullness, column: amount}]}
              both: {sql: 'SELECT id FROM lines UNION ALL SELECT id FROM ledger', checks: [{type: domain, column: id, max: 4}]}
            """);

    assertThat(run.flagged())
        .isEqualTo(
            Map.of(
                "early.amount.fullness",
                1L,
                "late.amount.fullness",
                1L,
                "both.id.domain.lines",
                3L,
                "both.id.domain.ledger",
                1L));
  }

  @Test
  void whatAPortsCheckSettlesHoldsForTheInputsOwn() {
    Cli run =
        Cli.json(
            "assess",
            folder.product(
                """
                inputs: {lines: {key: id, checks: [{type: unique}]}}
                outputs:
                  p: {sql: 'SELECT id, amount AS a FROM lines', checks: [{type: unique, by: id, keep: a DESC}]}
                  twenty: {sql: SELECT amount FROM lines WHERE amount = 20}
                """));

    assertThat(run.flagged()).isEqualTo(Map.of("lines.unique", 3L));
    assertThat(Cli.counts(run.ports().get("twenty"))).containsExactly(0, 0, 0, 1);
  }

  /** Today's amounts add up to 211. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          id AS k, amount AS a FROM lines | 10 * k | 311
          id, amount AS a FROM lines | (SELECT paid FROM ledger WHERE ledger.id = p.id) | 1211
          id, amount + 1 AS a FROM lines | 10 * id | 211
          id AS paid, amount AS a FROM lines | (SELECT paid FROM ledger WHERE id = p.paid) | 211
          """)
  void shouldBeMovesWithACopiedCell(String sql, String shouldBe, double total) {
    Cli run =
        assess(
            """
              p: {sql: 'SELECT %s', key: a, checks: [{type: fullness, column: a, shouldBe: '%s'}]}
              total: {sql: SELECT sum(amount) AS amount FROM lines}
            """
                .formatted(sql, shouldBe));

    assertThat(run.flagged()).as(run.err()).isEqualTo(Map.of("p.a.fullness", 2L));
    assertThat(run.ports().get("total").at("/columns/0/bias").asDouble())
        .isCloseTo(211 / total - 1, within(1e-9));
  }

  @Test
  void aReferenceWithNoFaultKeepsBothReadings() {
    String reference = "checks: [{type: reference, column: shop, to: %s.shop}]";
    String readers = "  places: {sql: SELECT * FROM shops}\n" + PLAIN;
    Cli moved =
        assess(
            "  p: {sql: SELECT shop FROM lines, %s}\n".formatted(reference.formatted("places"))
                + readers);
    Cli own =
        Cli.json(
            "assess",
            folder.product(
                "inputs: {lines: {%s}}\noutputs:\n".formatted(reference.formatted("shops"))
                    + readers));

    for (String port : new String[] {"places", "plain"}) {
      assertThat(Cli.counts(moved.ports().get(port)))
          .containsExactly(Cli.counts(own.ports().get(port)));
    }
  }

  private static String joined(String name, String checks) {
    return "  %s: {sql: 'SELECT id, amount, region FROM lines JOIN shops USING (shop)', key: id, checks: [%s]}\n"
        .formatted(name, checks);
  }

  private Cli assess(String ports) {
    return Cli.json("assess", folder.product("outputs:\n" + ports));
  }
}
