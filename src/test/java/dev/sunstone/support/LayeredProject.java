package dev.sunstone.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A generated dbt project in layers. The first stages one small table each, with one amount in a
 * hundred NULL. Each later model reads two of the layer below, and joins, unites or groups them.
 */
public final class LayeredProject {
  private static final int ROWS = 1000;

  private LayeredProject() {}

  public static Path write(Folder folder, int layers, int width) throws IOException {
    Path database = Files.createDirectories(folder.path()).resolve("layers.duckdb");
    Files.deleteIfExists(database);
    DbtProjects project = new DbtProjects();
    List<String> statements = new ArrayList<>(List.of("CREATE SCHEMA raw"));
    Random random = new Random(1);
    for (int i = 0; i < width; i++) {
      statements.add(
          "CREATE TABLE raw.t%1$d AS SELECT i AS id, i %% 20 AS shop, CASE WHEN (i + 7 * %1$d) %% 100 > 0 OR %1$d %% 3 > 0 THEN (i * 37 + %1$d) %% 900 END AS cents FROM range(%2$d) r(i)"
              .formatted(i, ROWS));
      project.source("raw", "t" + i);
      tested(
          project, "m0_" + i, "select id, shop, cast(cents as double) / 100 as amount from @t" + i);
      project.test("m0_" + i, "not_null", "column_name: amount");
    }
    for (int layer = 1; layer < layers; layer++) {
      for (int i = 0; i < width; i++) {
        String sql =
            switch (random.nextInt(4)) {
              case 0 ->
                  "with a as (select * from @%s), b as (select * from @%s) select a.id, a.shop,"
                      + " a.amount + coalesce(b.amount, 0) as amount from a left join b on a.id ="
                      + " b.id";
              case 1 ->
                  "select * from @%s where id %% 2 = 0 union all select * from @%s where id %% 2 ="
                      + " 1";
              case 2 ->
                  "select a.id, a.shop, a.amount * b.n / 50 as amount from @%s a join (select shop,"
                      + " count(*) as n from @%s group by shop) b on a.shop = b.shop";
              default ->
                  "select id, shop, round(amount * 1.1, 2) as amount from @%s where id in (select"
                      + " id from @%s)";
            };
        tested(
            project,
            "m" + layer + "_" + i,
            sql.formatted(
                "m" + (layer - 1) + "_" + i,
                "m" + (layer - 1) + "_" + (i + 1 + random.nextInt(3)) % width));
      }
    }
    IntStream.range(0, Math.min(width, 3))
        .forEach(
            i ->
                project
                    .exposure("board" + i, "@m" + (layers - 1) + "_" + i)
                    .putObject("owner")
                    .put("name", "Team " + i));
    Folder.execute("jdbc:duckdb:" + database, statements.toArray(String[]::new));
    return project.write(folder, "jdbc:duckdb:layers.duckdb", "");
  }

  private static void tested(DbtProjects project, String name, String sql) {
    project.model(name, sql);
    project.test(name, "unique", "column_name: id");
    project.test(name, "not_null", "column_name: id");
  }
}
