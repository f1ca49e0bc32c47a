package dev.sunstone.app.stage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.DuckDbFile;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A copy is written in one storage version of DuckDB's, and one in another is converted. */
class StorageVersionTest {
  /** Each type that a copied column may get, with its edges, in enough rows to be compressed. */
  private static final String EVERY_TYPE =
      """
      SELECT * FROM range(3000), (SELECT
        unnest([TRUE, FALSE, NULL]),
        unnest([-2147483648, 2147483647]::INTEGER[]),
        unnest([-9223372036854775808, 9223372036854775807]::BIGINT[]),
        unnest([0, 18446744073709551615]::HUGEINT[]),
        unnest(['-0.0', '0.1', 'NaN', '-inf', '1e-45']::FLOAT[]),
        unnest(['-0.0', '0.1', 'NaN', 'inf', '5e-324']::DOUBLE[]),
        unnest([-99.99, 0.01]::DECIMAL(4,2)[]),
        unnest(['-9999999999999999999.9999999999999999999']::DECIMAL(38,19)[]),
        unnest([repeat('9', 38)]::DECIMAL(38,0)[]),
        unnest(['0001-01-01 (BC)', 'infinity', '2026-02-28']::DATE[]),
        unnest(['24:00:00', '00:00:00.000001']::TIME[]),
        unnest(['-infinity', '2026-01-31 09:00:00.123456']::TIMESTAMP[]),
        unnest(['infinity', '2026-01-31 09:00:00.123456+05:30']::TIMESTAMPTZ[]),
        unnest(['ffffffff-ffff-ffff-ffff-ffffffffffff']::UUID[]),
        unnest(['', 'ж😀', 'a' || chr(0), repeat('long', 1500)]))
      """;

  @TempDir Path path;
  private Path copy;
  private Path product;
  private String source;

  @BeforeEach
  void makeASource() {
    copy = path.resolve("copy.duckdb");
    source = "jdbc:sqlite:" + path.resolve("source.db");
    Folder.execute(
        source,
        "CREATE TABLE t (id INTEGER PRIMARY KEY, step INTEGER)",
        "INSERT INTO t VALUES (1, 1), (2, 2)");
    product = product(source);
  }

  @Test
  void aCopyIsWrittenInTheStableVersionAndStaysThere() throws IOException {
    assertThat(refresh()).isEqualTo("full");
    assertStable();
    Folder.execute(source, "DELETE FROM t WHERE id = 1", "INSERT INTO t VALUES (3, 3)");
    assertThat(refresh()).isEqualTo("timestamp");
    assertStable();
  }

  @Test
  void everyTypeSurvivesTheConversion() throws IOException {
    makeAnOldCopy();
    Folder.execute(url(), "CREATE TABLE kinds AS " + EVERY_TYPE);
    List<String> before = kinds();

    refresh();

    assertStable();
    assertThat(kinds()).hasSize(15 + 1 + 5).isEqualTo(before);
  }

  @Test
  void postgresTypesSurviveInANewCopy() throws IOException {
    product =
        product(
            Server.POSTGRES
                .create(
                    """
                    CREATE TABLE t (id int PRIMARY KEY, step bigint, a bool, b real, c float8,
                      d numeric(30, 10), e date, f time, g timestamp, h timestamptz, i uuid, j jsonb)
                    """,
                    """
                    INSERT INTO t VALUES (1, 9223372036854775807, true, 0.1, 'NaN',
                      12345678901234567890.0123456789, '2026-02-28', '09:00:00.000001',
                      '2026-01-31 09:00:00.123456', '2026-01-31 09:00:00+05:30',
                      'ffffffff-ffff-ffff-ffff-ffffffffffff', '[1]')
                    """)
                .readerUrl());

    refresh();

    assertStable();
    assertThat(
            Folder.query(
                url(),
                "SELECT concat_ws('|', id, step, a, b, c, d, e, f, g, h AT TIME ZONE 'UTC', i, j)"
                    + " FROM public.t"))
        .containsExactly(
            "1|9223372036854775807|true|0.1|nan|12345678901234567890.0123456789|2026-02-28"
                + "|09:00:00.000001|2026-01-31 09:00:00.123456|2026-01-31 03:30:00"
                + "|ffffffff-ffff-ffff-ffff-ffffffffffff|[1]");
  }

  /** One process died before its checkpoint, and the next while it was converting. */
  @Test
  void whatKilledProcessesLeftIsRecoveredOrDiscarded() throws IOException {
    makeAnOldCopy();
    Folder.execute(
        url(), "PRAGMA disable_checkpoint_on_shutdown", "CREATE TABLE logged AS SELECT 7 AS n");
    Files.copy(path.resolve("copy.duckdb.wal"), path.resolve("copy.duckdb.new.wal"));
    Files.write(path.resolve("copy.duckdb.new"), Arrays.copyOf(Files.readAllBytes(copy), 5000));
    Folder.execute(source, "INSERT INTO t VALUES (3, 3)");

    assertThat(refresh()).isEqualTo("timestamp");

    assertStable();
    assertThat(path).isDirectoryNotContaining("glob:**.{new,wal}");
    assertThat(Folder.query(url(), "SELECT id FROM t UNION ALL SELECT n FROM logged"))
        .containsExactlyInAnyOrder("1", "2", "3", "7");
  }

  @Test
  void aConversionThatFailsLeavesTheCopyAsItWas() throws IOException {
    makeAnOldCopy();
    Folder.execute(url(), "CREATE TABLE mine AS SELECT CAST(1 AS VARIANT) AS v");

    Cli run = Cli.run("refresh", product);

    assertThat(run.code()).isNotZero();
    assertThat(run.err()).contains("could not be converted");
    assertThat(path).isDirectoryNotContaining("glob:**.{new,wal}");
    assertThat(Folder.query(url(), "SELECT count(*) FROM t, mine")).containsExactly("2");
  }

  @Test
  void anotherDatabaseIsNotConverted() throws IOException {
    Folder.execute(url(), "CREATE TABLE mine (n int)");
    assertThat(Cli.run("refresh", product).err()).contains("not a staged copy");
    assertThat(DuckDbFile.headerVersion(copy)).isEqualTo(DuckDbFile.SINCE_2_0);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aLinkAndThePermissionsAreKept() throws IOException {
    makeAnOldCopy();
    Path real =
        Files.move(copy, Files.createDirectory(path.resolve("disk")).resolve("real.duckdb"));
    Files.createSymbolicLink(copy, real);
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-------"));

    refresh();

    assertStable();
    assertThat(copy).isSymbolicLink();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rw-------");
  }

  private void makeAnOldCopy() throws IOException {
    refresh();
    Path old = path.resolve("old.duckdb");
    Folder.execute(
        url(),
        "ATTACH '" + old + "' AS old (STORAGE_VERSION 'v2.0.0')",
        "COPY FROM DATABASE \"copy\" TO old");
    Files.move(old, copy, StandardCopyOption.REPLACE_EXISTING);
    assertThat(DuckDbFile.headerVersion(copy)).isEqualTo(DuckDbFile.SINCE_2_0);
  }

  /** The types, and each distinct row as text with its count. */
  private List<String> kinds() {
    return Folder.query(
        url(),
        """
        SELECT data_type FROM duckdb_columns() WHERE table_name = 'kinds' UNION ALL
        SELECT concat(CAST(k AS VARCHAR), count(*)) FROM (SELECT * EXCLUDE (range) FROM kinds) k
        GROUP BY CAST(k AS VARCHAR) ORDER BY 1
        """);
  }

  /** An upgrade in place would leave the first header as it was, so DuckDB is asked too. */
  private void assertStable() throws IOException {
    assertThat(DuckDbFile.headerVersion(copy)).isEqualTo(DuckDbFile.OF_1_0);
    assertThat(
            Folder.query(
                url(), "SELECT tags['storage_version'] FROM duckdb_databases() WHERE NOT internal"))
        .containsExactly("v1.0.0+");
  }

  /** How the table was refreshed. */
  private String refresh() {
    Cli run = Cli.json("refresh", product);
    assertThat(run.code()).as(run.err()).isZero();
    return run.tree().at("/tables/0/by").asText();
  }

  private Path product(String over) {
    return new Folder(path)
        .product(
            over,
            """
            outputs: {p: {sql: SELECT id FROM t}}
            stage: {file: copy.duckdb, tables: {t: {timestamp: step}}}
            """);
  }

  private String url() {
    return "jdbc:duckdb:" + copy;
  }
}
