package dev.sunstone.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.DbtProjects;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** dbt's selectors. */
class SelectorTest {
  @TempDir Path path;

  private Cli explain(String options) {
    DbtProjects project = new DbtProjects();
    project.source("raw", "t");
    project
        .model("stg_a", "SELECT * FROM @t")
        .put("original_file_path", "models/staging/stg_a.sql");
    project
        .model("stg_b", "SELECT * FROM @t")
        .put("original_file_path", "models/staging/stg_b.sql")
        .putArray("tags")
        .add("daily");
    project.model("mid", "SELECT * FROM @stg_a").put("original_file_path", "models/marts/mid.sql");
    project
        .model("top", "SELECT * FROM @mid UNION ALL SELECT * FROM @stg_b")
        .put("original_file_path", "models/marts/top.sql")
        .putArray("tags")
        .add("daily");
    return Cli.json(
        "explain",
        project.write(new Folder(path).table("t", "a", "1"), "data", ""),
        "--no-run",
        options.split(";"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --select;STG_*                          | stg_a stg_b
          --select;+mid                           | stg_a mid
          --select;stg_a+                         | stg_a mid top
          --select;stg_a+1                        | stg_a mid
          --select;1+top                          | stg_b mid top
          --select;tag:daily mid                  | stg_b mid top
          --select;tag:daily,path:models/marts    | top
          --select;models/staging/;--port;top     | stg_a stg_b top
          --select;+top;--exclude;stg_b+          | stg_a mid
          --exclude;path:models/*/stg_a.sql       | stg_b mid top
          """)
  void itChoosesWhatDbtWould(String options, String ports) {
    assertThat(explain(options).ports().keySet()).containsExactlyInAnyOrder(ports.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --select;top stg          | no port has the name `stg`. The nearest are: stg_a, stg_b
          --exclude;tag:dayly       | The nearest are: daily
          --select;state:modified   | needs the --base
          --select;config:x         | `config:` is no selector here
          --select;mid;--exclude;*  | leaves no port
          """)
  void aSelectorThatChoosesNothingIsRefused(String options, String message) {
    assertThat(explain(options).err()).contains(message);
  }

  @Test
  void namesAndThePlusNeedNoDbt() {
    assertThat(
            Cli.json(
                    "explain",
                    "models/change",
                    "--no-run",
                    "--select",
                    "stg*+",
                    "--exclude",
                    "stg_orders")
                .ports())
        .containsOnlyKeys("revenue_by_city");
  }
}
