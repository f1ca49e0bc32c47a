package dev.sunstone.check;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.collect.Maps;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which rows each kind of check flags. */
class ChecksTest {
  @TempDir Path path;

  static Stream<Arguments> checks() {
    return Stream.of(
        arguments("type: fullness, column: n", List.of(3)),
        arguments("type: fullness, column: n, where: \"code = 'x'\"", List.of()),
        arguments("type: domain, column: n, min: 1, max: 5", List.of(4, 5)),
        arguments("type: domain, column: n, max: 1e3", List.of(5)),
        arguments("type: domain, column: code, values: [NO, y, 007, null]", List.of(4, 6)),
        arguments("type: domain, column: code, pattern: '\\d{2}|[a-z]'", List.of(1, 3)),
        arguments("type: domain, column: day, min: 2026-01-02", List.of(1)),
        arguments("type: domain, column: day, min: '2026-01-02 10:00:00'", List.of(1, 2)),
        arguments("type: domain, column: n, pattern: '\\d'", List.of(4, 5)),
        arguments("type: consistency, column: n, condition: n < id + 1", List.of(2, 4, 5)),
        arguments(
            "type: consistency, column: n, condition: id NOT IN (SELECT id FROM parent)",
            List.of(1, 2)),
        arguments("type: reference, column: zip, to: parent.zip, fault: child", List.of(5)),
        arguments("type: reference, column: zip, to: parent.zip, where: id < 5", List.of()),
        arguments(
            "type: reference, column: [id, zip], to: [parent.id, parent.zip], fault: child",
            List.of(2, 3, 4, 5)),
        arguments("type: dependency, column: city, determinedBy: [zip]", List.of(3)),
        arguments("type: dependency, column: city, determinedBy: [zip], where: id > 2", List.of()));
  }

  /** A flagged row is different in the port that shows it alone. */
  @ParameterizedTest
  @MethodSource("checks")
  void flagsTheseRows(String check, List<Integer> rows) {
    String ports =
        IntStream.rangeClosed(1, 6)
            .mapToObj(
                id ->
                    "  '%d': {key: [], sql: SELECT t.* FROM t WHERE row_id = %1$d}\n".formatted(id))
            .collect(joining());
    Cli run =
        Cli.json(
            "assess",
            tables().product("inputs:\n  t: {checks: [{" + check + "}]}\noutputs:\n" + ports),
            "--prior",
            "marginal",
            "--method",
            "split");
    assertThat(run.flagged().values()).as(run.err()).containsExactly((long) rows.size());
    assertThat(
            Maps.filterValues(run.ports(), port -> port.get("different").asDouble() == 1).keySet())
        .map(Integer::valueOf)
        .isEqualTo(rows);
  }

  @Test
  void identicalChecksMergeAndOthersAreNumbered() {
    Cli run =
        Cli.json(
            "assess",
            tables()
                .product(
                    """
                    inputs:
                      t:
                        checks:
                          - {type: domain, column: n, min: 0}
                          - {type: domain, column: N, min: 0.0}
                          - {type: domain, column: n, max: 4}
                          - {type: fullness, column: n, name: known}
                    """),
            "--sql",
            "SELECT 1");
    assertThat(run.flagged())
        .containsExactly(entry("t.n.domain", 1L), entry("t.n.domain.2", 3L), entry("known", 1L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"split", "worlds", "rerun"})
  void uniqueKeepsTheFirstInItsOrderAndSparesNullKeys(String method) {
    Path product =
        tables().product("inputs:\n  t: {key: [zip], checks: [{type: unique, keep: id DESC}]}\n");
    Cli run =
        Cli.json(
            "assess",
            product,
            "--method",
            method,
            "--worlds",
            1,
            "--sql",
            "SELECT id FROM t WHERE id IN (2, 4, 5, 6)");
    assertThat(run.flagged()).containsExactly(entry("t.unique", 3L));
    assertThat(Cli.counts(run.port())).containsExactly(3, 0, 0, 1);
  }

  private Folder tables() {
    return new Folder(path)
        .table("parent", "id,zip", "1,10", "2,")
        .table(
            "t",
            "row_id,id,n,code,day,zip,city",
            "1,1,1,NO,2026-01-01,10,Ely",
            "2,2,5,y,2026-01-02,10,Ely",
            "3,3,,007,2026-01-03,10,Eli",
            "4,4,5.5,x,,10,",
            "5,5,NaN,,2026-01-05,20,Rye",
            "6,6,2,12,2026-01-06,,Eli");
  }
}
