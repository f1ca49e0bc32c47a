package dev.sunstone.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sunstone.connector.Activity;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Launcher;
import dev.sunstone.support.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A fault gets one clear line and its exit code, and never shows a password. */
class FaultsTest {
  private static final String SECRET = "hunter2";

  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mariadb"})
  void aDeadServer(String kind) throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      new Thread(() -> hangUpOnEveryone(server)).start();
      expect(
          "jdbc:"
              + kind
              + "://127.0.0.1:"
              + server.getLocalPort()
              + "/db?user=u&password="
              + SECRET,
          "SELECT 1",
          3,
          "cannot connect");
    }
  }

  @Test
  void aDeadCluster() throws IOException {
    Server.SPARK.create();
    int port;
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = server.getLocalPort();
    }
    expect("jdbc:sc://127.0.0.1:" + port + "/;token=" + SECRET, "SELECT 1", 3, "cannot connect");
  }

  /** Spark may start a job just after it was interrupted, so this one ends by itself. */
  @Test
  void aTimeoutInTheCluster() {
    expect(
        Server.SPARK.create().readerUrl(),
        "SELECT count(*) FROM range(999) WHERE reflect('java.lang.Thread', 'sleep', id % 99) = ''",
        3,
        "longer than --timeout 5s",
        "--timeout",
        "5s");
  }

  @Test
  void aDriverDoesNotLogAUrlThatItCannotParse() throws IOException {
    Path product =
        new Folder(path)
            .write("product.yaml", "source: jdbc:postgresql://127.0.0.1:1?password=" + SECRET);
    Process run =
        Launcher.of(List.of(), "assess", product, "--sql", "SELECT 1")
            .redirectErrorStream(true)
            .start();
    assertThat(new String(run.getInputStream().readAllBytes(), UTF_8))
        .contains("Check the URL")
        .doesNotContain(SECRET);
  }

  @Test
  void aPasswordThatIsNotValidYaml() {
    expect("data\npassword: *" + SECRET, "SELECT 1", 2, "not valid YAML");
  }

  @Test
  void aMissingDriver() {
    expect("jdbc:nosuch://u:" + SECRET + "@db/x", "SELECT 1", 2, "SUNSTONE_CLASSPATH");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void aWrongPassword(Server server) {
    expect(
        server.create().readerUrl().replace(Server.password(), SECRET),
        "SELECT 1",
        3,
        "Check the URL, the login");
  }

  @Test
  void aMissingPrivilege() {
    Server.Database database = Server.POSTGRES.create("CREATE TABLE t (n int)");
    Folder.execute(database.ownerUrl(), "REVOKE SELECT ON t FROM " + database.name());
    expect(database.readerUrl(), "SELECT n FROM t", 3, "Grant it SELECT");
  }

  @Test
  void aDroppedConnection() {
    Server.Database database =
        Server.POSTGRES.create(
            "CREATE VIEW t AS SELECT pg_terminate_backend(pg_backend_pid()) AS n");
    expect(database.readerUrl(), "SELECT n FROM t", 3, "was lost");
  }

  @Test
  void aTimeoutInTheSource() {
    Server.Database database =
        Server.POSTGRES.create("CREATE VIEW t AS SELECT CAST(pg_sleep(3600) AS text) AS n");
    expect(
        database.readerUrl(), "SELECT n FROM t", 3, "longer than --timeout 2s", "--timeout", "2s");
  }

  @Test
  void aTimeoutInTheEngine() {
    new Folder(path).table("t", "n", "1");
    expect(
        "data",
        "SELECT sum(hash(n)) FROM range(1000000000000000) r(n)",
        3,
        "longer than --timeout 1",
        "--timeout",
        "1");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDisk() {
    new Folder(path).table("t", "n", "1");
    expect("data", "SELECT 1", 3, "No space left", "--output", "/dev/full");
    try (EmbeddedEngine engine = EmbeddedEngine.provider().start(new Activity(), Parameters.NONE)) {
      assertThatThrownBy(() -> engine.run("COPY (SELECT 1) TO '/dev/full' (USE_TMP_FILE false)"))
          .hasMessageContaining("point TMPDIR at another disk");
    }
  }

  @Test
  void inputPastALimit() {
    new Folder(path).table("t", "n", "1");
    expect("data", "SELECT " + "(".repeat(101) + "1" + ")".repeat(101), 2, "deeper than 100");
    expect("data", "SELECT 1" + " ".repeat(1_000_000), 2, "over 1000000 characters");
    expect("data\n#" + "x".repeat(3_000_000), "SELECT 1", 2, "over 3000000 bytes");
    expect("data\nparams: " + "[".repeat(200) + "]".repeat(200), "SELECT 1", 2, "Nesting Depth");
  }

  private void expect(String source, String sql, int code, String message, String... options) {
    Path product = new Folder(path).product(source, "");
    Cli run = Cli.run("assess", product, "--sql", sql, "--debug", options);
    assertThat(run.code()).as(run.err()).isEqualTo(code);
    assertThat(run.err().lines().filter(line -> line.startsWith("error: ")))
        .singleElement()
        .asString()
        .contains(message);
    assertThat(run.out() + run.err())
        .doesNotContain(SECRET, Objects.toString(Server.password(), SECRET));
  }

  private static void hangUpOnEveryone(ServerSocket server) {
    try {
      while (true) {
        server.accept().close();
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }
}
