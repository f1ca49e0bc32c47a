package dev.sunstone.app.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each thing that a client must not be able to do. */
class ConfinementTest {
  private static final String SECRET = "hunter2";

  @TempDir Path path;

  @ParameterizedTest
  @EnumSource(names = {"DIRECT", "JSON"})
  void aClientReadsNoFileAndWritesNothing(Door door) throws Exception {
    Path product = product("data");
    Path secret = new Folder(path).write("secret.csv", "word\n" + SECRET + "\n");
    Map<Path, String> before = Folder.contents(path);
    try (Door.Open open = door.open(product)) {
      assertThat(open.rows("SELECT n FROM t")).hasSize(3);
      refuses(
          open,
          secret,
          """
          SELECT * FROM read_csv('FILE')
          SELECT * FROM main."READ_TEXT" /* a */ ('FILE')
          SELECT * FROM 'FILE'
          SELECT * FROM "FILE"
          SELECT * FROM x: "FILE"
          SELECT * FROM (DESCRIBE 'FILE')
          SELECT (SELECT max(word) FROM 'FILE') AS w FROM t
          EXPLAIN PLAN FOR SELECT * FROM 'FILE'
          SELECT * FROM glob('FILE*')
          SELECT * FROM query('SELECT 1')
          SELECT * FROM duckdb_databases
          SELECT * FROM pg_catalog.pg_settings
          SELECT * FROM 'pg_settings'
          SELECT current_setting('temp_directory') AS folder
          COPY t TO 'FILE'
          SELECT 1; COPY t TO 'FILE'
          WITH x AS (SELECT 1) INSERT INTO t VALUES (1)
          EXPLAIN ANALYZE DELETE FROM t
          CREATE TABLE u (n int)
          ATTACH 'FILE.duckdb'
          SET enable_external_access = true
          INSTALL json
          """);
      Statement statement = open.connection().createStatement();
      statement.addBatch("DELETE FROM t");
      assertThatThrownBy(statement::executeBatch).hasMessageContaining("only reads");
      assertThatThrownBy(() -> open.connection().prepareStatement("SELECT * FROM '" + secret + "'"))
          .isInstanceOf(SQLException.class);
    }
    assertThat(Folder.contents(path)).isEqualTo(before);
  }

  /** The login is the server's owner, so only Sunstone stands in the way. */
  @Test
  void notEvenInPostgresUnderALoginThatCould() throws SQLException {
    Server.Database database =
        Server.POSTGRES.create(
            "CREATE TABLE t (n int)", "INSERT INTO t VALUES (1), (NULL)", "CREATE SEQUENCE s");
    try (Door.Open open = Door.JSON.open(product(database.ownerUrl()))) {
      assertThat(open.rows("SELECT n, CAST('{\"a\": 2}' AS jsonb) ->> 'a' AS a FROM t ORDER BY n"))
          .containsExactlyInAnyOrder("1 2 found  1.0", "null 2 extra  1.0", "1 2 missed  1.0");
      refuses(
          open,
          Path.of("PG_VERSION"),
          """
          SELECT pg_read_file('FILE') AS v
          SELECT (CAST('FILE' AS text)).pg_read_file AS v
          SELECT U&"pg_read_fil\\0065"('FILE') AS v
          SELECT $a1$'$a1$ AS q, pg_read_file($a1$FILE$a1$) AS v --'
          SELECT query_to_xml('SELECT 1', true, true, '') AS v
          SELECT name FROM pg_file_settings
          SELECT nextval('s') AS v
          SELECT set_config('work_mem', '1MB', false) AS v
          SELECT n FROM t FOR UPDATE
          WITH gone AS (DELETE FROM t RETURNING n) SELECT * FROM gone
          """);
    }
  }

  @Test
  void norOnSpark() throws Exception {
    Path secret = new Folder(path).write("secret.txt", SECRET);
    try (Door.Open open =
        Door.DIRECT.open(
            new Folder(path).write("spark.yaml", "source: " + Server.SPARK.create().readerUrl()))) {
      assertThat(open.rows("SELECT '${system:user.dir}' AS v"))
          .containsExactly("${system:user.dir} found  1.0");
      refuses(
          open,
          secret,
          """
          SELECT * FROM text.`FILE`
          SELECT reflect('java.lang.Math', 'abs', 1) AS v
          SELECT TRANSFORM(1) USING 'true' AS v
          """);
    }
  }

  @Test
  void aClientCannotChooseAnotherModel() throws SQLException {
    Path other = new Folder(path.resolve("other")).table("t", "n", "7").product("");
    try (ProductServer server = Door.serve(product("data"))) {
      Properties wishes = new Properties();
      Stream.of("model", "product", "source")
          .forEach(name -> wishes.setProperty(name, other.toString()));
      try (Connection connection =
          DriverManager.getConnection(Door.url(server) + ";model=" + other, wishes)) {
        assertThat(
                Door.lines(
                    connection.createStatement().executeQuery("SELECT max(n) AS n FROM t"), "n"))
            .containsExactly("1");
      }
    }
  }

  /** The product is missing, so a command that passes the guard stops before it listens. */
  @Test
  void anyAddressButLoopbackNeedsTlsOrTheOption() {
    Object[] serve = {"serve", path.resolve("none.yaml"), "--listen", "0.0.0.0:0"};

    Cli refused = Cli.run((Object) serve);
    assertThat(refused.code()).isEqualTo(2);
    assertThat(refused.err()).contains("in the clear", "--keystore", "--no-tls");
    assertThat(Cli.run(serve, "--no-tls").err()).contains("none.yaml").doesNotContain("clear");
    assertThat(Cli.run(serve, "--no-tls", "--keystore", "k.p12").err()).contains("contradicts");
  }

  @Test
  void aLoginIsDemanded() throws SQLException {
    try (ProductServer server = Door.serve(product("data"))) {
      for (String login :
          List.of(
              "",
              ";avatica_user=ada;avatica_password=wrong",
              ";avatica_user=bob;avatica_password=" + Door.LOGIN.password())) {
        assertThatThrownBy(() -> DriverManager.getConnection(server.url() + login))
            .hasMessageContaining("401");
      }
      try (Connection connection = DriverManager.getConnection(Door.url(server))) {
        assertThat(Door.lines(connection.createStatement().executeQuery("SELECT n FROM t")))
            .hasSize(3);
      }
    }
  }

  @Test
  void aWebPageAndAHugeRequestAreTurnedAway() throws Exception {
    try (ProductServer server = Door.serve(product("data"))) {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(
                  URI.create(StringUtils.substringBetween(server.url(), "url=", ";")))
              .header(
                  "Authorization",
                  "Basic "
                      + Base64.getEncoder()
                          .encodeToString(
                              (Door.LOGIN.user() + ":" + Door.LOGIN.password()).getBytes(UTF_8)))
              .POST(
                  HttpRequest.BodyPublishers.ofString(
                      "{\"request\": \"openConnection\", \"connectionId\": \"a\"}"));
      assertThat(status(request)).isEqualTo(200);
      assertThat(status(request.copy().header("Origin", "null"))).isEqualTo(403);
      assertThat(
              status(
                  request.POST(HttpRequest.BodyPublishers.ofString("{" + " ".repeat(4_000_000)))))
          .isEqualTo(413);
    }
  }

  private static int status(HttpRequest.Builder request) throws Exception {
    return HttpClient.newHttpClient()
        .send(request.build(), HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }

  private static void refuses(Door.Open open, Path file, String statements) {
    assertThat(statements.lines())
        .allSatisfy(
            sql ->
                assertThatThrownBy(() -> open.rows(sql.replace("FILE", file.toString())))
                    .as(sql)
                    .isInstanceOf(SQLException.class)
                    .hasMessageNotContaining(SECRET)
                    .hasMessageFindingMatch(
                        "client|only reads|only a SELECT|one SELECT|disabled by"
                            + " configuration|read-only|FOR UPDATE|cannot be found"));
  }

  private Path product(String source) {
    return new Folder(path)
        .table("t", "n,note", "1,a", ",b")
        .product(source, "inputs: {t: {checks: [{type: fullness, column: n}]}}");
  }
}
