package dev.sunstone.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** After a RIGHT or FULL JOIN, a column of USING has the value of whichever table has the row. */
class MergedColumnsTest {
  @TempDir Path path;

  /** Row 2 of b has lost its 5, which is not in a and would find a partner in c. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "a RIGHT JOIN b USING (k) LEFT JOIN c USING (k)",
        "a FULL JOIN b USING (k) LEFT JOIN c USING (k)",
        "a NATURAL RIGHT JOIN b NATURAL LEFT JOIN c",
        "a RIGHT JOIN b USING (k) CROSS JOIN (SELECT 1 AS one) one LEFT JOIN c USING (k)",
        "c RIGHT JOIN (a RIGHT JOIN b USING (k)) USING (k)",
        "b LEFT JOIN a USING (k) LEFT JOIN c USING (k)"
      })
  void aLaterJoinReadsThatValue(String from) {
    Path product =
        new Folder(path)
            .table("a", "k", "1")
            .table("b", "id,k", "1,5", "2,")
            .table("c", "k,z", "5,30")
            .product("inputs: {b: {key: [id], checks: [{type: fullness, column: k}]}}");

    Cli run =
        Cli.json(
            "assess",
            product,
            "--worlds",
            2,
            "--key",
            "id",
            "--sql",
            "SELECT id, z FROM " + from + " WHERE id = 2");

    assertThat(Cli.counts(run.port())).containsExactly(0, 1, 0, 0);
  }
}
