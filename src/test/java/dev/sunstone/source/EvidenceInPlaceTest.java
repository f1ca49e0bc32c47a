package dev.sunstone.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import dev.sunstone.support.ServerCopy;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The twins and the votes on a page, where a server finds them. */
class EvidenceInPlaceTest {
  @TempDir Path path;

  /** Spark and Trino take long, and run under {@code -DallOnSpark} and {@code -DallOnTrino}. */
  static Stream<Server> servers() {
    return Stream.of(Server.POSTGRES, Server.SPARK, Server.TRINO)
        .filter(
            server ->
                server == Server.POSTGRES
                    || Boolean.getBoolean(server == Server.SPARK ? "allOnSpark" : "allOnTrino"));
  }

  @ParameterizedTest
  @MethodSource("servers")
  void theCardsHaveTheRowsThatDecide(Server server) throws Exception {
    Path local =
        new Folder(path)
            .table("t", "id,mail,zip,city", "1,a,1,Hull", "2,b,1,Hull", "3,c,1,Hul", "4,a,2,York")
            .product(
                """
                inputs:
                  t:
                    key: [id]
                    checks:
                      - {type: unique, by: [mail], keep: id}
                      - {type: dependency, column: city, determinedBy: [zip]}
                outputs: {p: {sql: 'SELECT id, city FROM t'}}
                """);
    Path product = ServerCopy.of(server, local, path);

    Cli page = Cli.run("assess", product, "--format", "html", "--worlds", 2);
    Cli list = Cli.run("rows", product, "--check", "t.unique", "--expected", "--format", "csv");

    assertThat(page.out().replaceAll("(<[^>]+>)+", " "))
        .as(page.err())
        .contains("1 a 1 Hull stays 4 a 2 York is extra", "3 Hul 1 Hull");
    assertThat(list.out()).as(list.err()).contains("1,a,1,Hull,keep", "4,a,2,York,remove");
  }
}
