package dev.sunstone.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.DbtProjects;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A model that is right in its own warehouse needs no fixing. */
class DialectTest {
  @TempDir Path path;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DuckDB | snowflake | iff(1 > 0, 1, 0) | true
          DuckDB | bigquery | safe_divide(1, 0) | true
          DuckDB | bigquery | safe_cast(1 AS string) | true
          DuckDB | snowflake | CAST(1 AS number) | true
          DuckDB | snowflake | no_such_column | false
          DuckDB | duckdb | iff(1 > 0, 1, 0) | false
          PostgreSQL | snowflake | iff(1 > 0, 1, 0) | true
          PostgreSQL | snowflake | no_such_column | false
          PostgreSQL | postgres | iff(1 > 0, 1, 0) | false
          Spark | bigquery | safe_divide(1, 0) | true
          """)
  void theDialectIsBlamedOnlyForAnotherWarehousesSql(
      String engine, String adapter, String item, boolean isDialect) {
    DbtProjects project = new DbtProjects();
    project.tree().withObject("/metadata").put("adapter_type", adapter);
    project.model("m", "SELECT " + item + " AS n");
    String table = "CREATE TABLE t AS SELECT 1 AS id";
    String source =
        switch (engine) {
          case "PostgreSQL" -> Server.POSTGRES.create(table).readerUrl();
          case "Spark" -> Server.SPARK.create(table).readerUrl();
          default -> "data";
        };

    Cli run = Cli.run("assess", project.write(new Folder(path).table("t", "id", "1"), source, ""));

    assertThat(run.code()).isEqualTo(2);
    String dialect =
        "compiled this model for %s, and Sunstone runs it in %s".formatted(adapter, engine);
    assertThat(run.out() + run.err())
        .contains(isDialect ? dialect : "Fix the model")
        .doesNotContain(isDialect ? "Fix the model" : "The dialect is the cause");
  }
}
