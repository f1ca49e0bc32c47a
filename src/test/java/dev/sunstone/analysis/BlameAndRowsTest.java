package dev.sunstone.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import dev.sunstone.support.ServerCopy;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table in which every lost `a` is 5 and every lost `b` is 1, so that there is one world. */
class BlameAndRowsTest {
  @TempDir Path path;

  /**
   * Of the six true rows, 1 is right, 2 and 3 are missed for `a`, 4 is wrong in `b`, 5 is missed
   * for `a` and then wrong in `b`, and 6 is there twice and wrong in `b`. So the quality is 1 / 7.
   */
  @ParameterizedTest
  @ValueSource(strings = {"auto", "worlds", "rerun", "postgres"})
  void aGainIsTheRiseFromOneChecksCells(String method) throws Exception {
    Cli run =
        method.equals("postgres")
            ? Cli.json("blame", ServerCopy.of(Server.POSTGRES, product(), path), "--worlds", 3)
            : Cli.json("blame", product(), "--method", method, "--worlds", 3);

    Map<String, Double> gains = new LinkedHashMap<>();
    run.tree()
        .get("checks")
        .forEach(check -> gains.put(check.get("name").asText(), check.get("gain").asDouble()));
    assertThat(run.tree().get("quality").asDouble()).isCloseTo(1 / 7.0, within(1e-9));
    assertThat(gains.get("t.a.fullness")).isCloseTo(3 / 7.0 - 1 / 7.0, within(1e-9));
    assertThat(gains.get("t.b.domain")).isCloseTo(3 / 7.0 - 1 / 7.0, within(1e-9));
    assertThat(gains.get("t.unique")).isCloseTo(1 / 6.0 - 1 / 7.0, within(1e-9));
    assertThat(gains.keySet()).endsWith("t.unique", "t.unread.fullness");
    assertThat(run.tree().at("/checks/3/harmless").asBoolean()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "rerun", "postgres"})
  void suspectRowsHaveTheirLabels(String method) throws Exception {
    Cli run =
        method.equals("postgres")
            ? Cli.run(
                "rows",
                ServerCopy.of(Server.POSTGRES, product(), path),
                "--format",
                "csv",
                "--worlds",
                2)
            : Cli.run("rows", product(), "--method", method, "--format", "csv", "--worlds", 2);

    assertThat(run.out())
        .as(run.err())
        .isEqualTo(
            """
            id,b,note,_type,_track,_coef,_checks
            2,1,'=1+1,missed,,1.0,t.a.fullness
            3,1,"x,y",missed,,1.0,t.a.fullness
            4,-7,'-x,found,b,1.0,t.b.domain
            5,1,,missed,,1.0,t.a.fullness
            6,-7,z,extra,,1.0,"t.b.domain, t.unique"
            6,-7,z,found,b,1.0,"t.b.domain, t.unique"
            """);
  }

  /** The lost `a` is 1 and the lost `b` is 100. */
  @Test
  void aCheckIsNamedThoughItsPartIsWithinTheTolerance() {
    Path product =
        new Folder(path)
            .table("t", "a,b", "1,100", ",100", "1,")
            .product(
                """
                inputs:
                  t: {checks: [{type: fullness, column: a}, {type: fullness, column: b}]}
                outputs:
                  p: {sql: "SELECT sum(a) + sum(b) AS _type FROM t", tolerance: {_type: 2}}
                """);
    assertThat(Cli.run("rows", product, "--format", "csv").out())
        .endsWith("202,found,_type.1,1.0,\"t.a.fullness, t.b.fullness\"\n");
  }

  @Test
  void rightRowsComeOnlyWithAllAndLast() {
    JsonNode rows = Cli.json("rows", product(), "--all").tree();

    assertThat(rows).hasSize(7);
    assertThat(rows.get(6).toString())
        .isEqualTo(
            "{\"id\":1,\"b\":1,\"note\":\"ok\",\"_type\":\"found\",\"_track\":\"\",\"_coef\":1.0,\"_checks\":\"\"}");
  }

  @Test
  void aChecksRowsAreListedUpToTheLimit() {
    Cli run =
        Cli.run("rows", product(), "--check", "T.A.fullness", "--limit", 2, "--format", "csv");

    assertThat(run.out()).isEqualTo("id,a,b,note,unread\n2,,1,'=1+1,\n3,,1,\"x,y\",\n");
    assertThat(run.err()).contains("stops after 2 lines");
  }

  private Path product() {
    return new Folder(path)
        .table(
            "t",
            "id,a,b,note,unread",
            "1,5,1,ok,1",
            "2,,1,=1+1,",
            "3,,1,\"x,y\",",
            "4,5,-7,-x,1",
            "5,,-7,,1",
            "6,5,-7,z,1",
            "6,5,-7,z,1")
        .product(
            """
            inputs:
              t:
                key: [id]
                checks:
                  - {type: fullness, column: unread}
                  - {type: fullness, column: a}
                  - {type: domain, column: b, min: 0}
                  - {type: unique}
            outputs:
              kept: {key: [id], sql: "SELECT id, b, note FROM t WHERE a > 1"}
            """);
  }
}
