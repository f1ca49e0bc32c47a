package dev.sunstone.property;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.sunstone.analysis.assess.TableModels;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Labels;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.eval.repairs.Question;
import dev.sunstone.eval.repairs.Repairs;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Product;
import dev.sunstone.product.ProductReader;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The checks, run by plain SQL on the table of each world, fail only where a cell is unknown. */
class RepairsPassTheChecksTest {
  private static final int WORLDS = 6;
  private static final int FIRST = Integer.getInteger("firstCase", 0);

  @TempDir Path path;

  private final Multiset<String> seen = TreeMultiset.create();
  private final List<String> failures = new ArrayList<>();

  @Test
  void inDuckDb() throws SQLException {
    List<RandomChecks> cases = cases(Integer.getInteger("cases", 24));
    String url = "jdbc:duckdb:" + path.resolve("cases.duckdb");
    Folder.execute(url, scripts(cases));

    hold(url, cases);

    assertThat(seen.count("stated")).isGreaterThanOrEqualTo(18);
    assertThat(seen.count("reading")).isGreaterThanOrEqualTo(10);
    assertThat(seen.count("unknown")).isGreaterThanOrEqualTo(6);
    assertThat(seen).contains("CELL", "TWINS", "ORPHANS", "TIE");
  }

  @Test
  void inPostgres() throws SQLException {
    List<RandomChecks> cases = cases(Integer.getInteger("cases", 6));
    Server.Database database = Server.POSTGRES.create(scripts(cases));
    database.execute("ANALYZE");

    hold(database.readerUrl(), cases);

    assertThat(seen.count("stated")).isGreaterThanOrEqualTo(4);
    assertThat(seen.count("reading")).isGreaterThanOrEqualTo(3);
    assertThat(seen.count("unknown")).isGreaterThanOrEqualTo(1);
  }

  private static List<RandomChecks> cases(int count) {
    return IntStream.range(FIRST, FIRST + count).mapToObj(RandomChecks::new).toList();
  }

  private static String[] scripts(List<RandomChecks> cases) {
    return cases.stream().map(RandomChecks::script).toArray(String[]::new);
  }

  private void hold(String url, List<RandomChecks> cases) throws SQLException {
    String inputs = "inputs:\n" + String.join("", Sql.map(cases, RandomChecks::input));
    Product product = ProductReader.read(new Folder(path).product('"' + url + '"', inputs));
    try (Source source =
            Source.open(
                product.source(),
                product,
                Instant.now(),
                Source.Copying.AT_ONCE,
                new Activity(),
                new Warnings());
        Connection own = DriverManager.getConnection("jdbc:duckdb:");
        Statement judge = own.createStatement()) {
      Labels labels = new Labels(source, new TableModels(new Warnings()));
      Repairs repairs = new Repairs(source.engine(), 1, WORLDS);
      for (RandomChecks each : cases) {
        LabelledTable table = labels.of(source.catalog().table(Text.option("test", each.table())));
        LabelledTable parents =
            labels.of(source.catalog().table(Text.option("test", each.parents())));
        judge.execute(each.script());
        load(judge, "worlds", RandomChecks.DEFINITION, inWorlds(repairs, table));
        load(judge, "parents", "id INTEGER", inWorlds(repairs, parents));
        count(repairs, table);
        judge(judge, each, () -> inWorlds(repairs.withAlternatives(), table));
      }
    }
    assertThat(failures).isEmpty();
    // Calling every cell unknown would pass too.
    assertThat(seen.count("unknown cells")).isLessThan(seen.count("repaired cells") / 5);
  }

  /** A row has an unknown cell if it changes with the stand-in for those. */
  private void judge(Statement judge, RandomChecks each, Supplier<List<String>> alternatives)
      throws SQLException {
    String failing =
        String.join(
            " UNION ALL ",
            Sql.map(
                each.rules(),
                rule ->
                    "SELECT %s AS rule, r.* FROM worlds r WHERE %s"
                        .formatted(Sql.string(rule.yaml()), rule.fails())));
    judge.execute("CREATE OR REPLACE TABLE failing AS " + failing);
    if (!texts(judge, "SELECT rule FROM failing").isEmpty()) {
      load(judge, "alternatives", RandomChecks.DEFINITION, alternatives.get());
      String same =
          String.join(
              " AND ",
              Sql.map(
                  RandomChecks.COLUMNS.keySet(), "a.%1$s IS NOT DISTINCT FROM f.%1$s"::formatted));
      List<String> known =
          texts(
              judge,
              "SELECT CAST(f AS VARCHAR) FROM failing f JOIN alternatives a ON a.world = f.world"
                  + " AND "
                  + same
                  + " LIMIT 3");
      if (!known.isEmpty()) {
        failures.add(each.input() + String.join("\n", known));
      }
    }
    assertThat(texts(judge, "SELECT count(DISTINCT id) FROM worlds GROUP BY world"))
        .as("no order is lost in %s", each.input())
        .isEqualTo(
            Collections.nCopies(
                WORLDS, texts(judge, "SELECT max(id) FROM " + each.table()).get(0)));
  }

  private void count(Repairs repairs, LabelledTable table) {
    List<Integer> columns = Util.range(table.columns().size());
    Set<String> found = new HashSet<>();
    for (Question question : repairs.questions(table, columns)) {
      found.addAll(List.of("reading", question.kind().name()));
    }
    for (int column : repairs.among(table, columns)) {
      Repairs.Origins origins = repairs.origins(table, column);
      if (origins.stated() > 0) {
        found.add("stated");
      }
      if (origins.unknown() > 0) {
        found.add("unknown");
      }
      seen.add("unknown cells", (int) Math.round(WORLDS * origins.unknown()));
      seen.add("repaired cells", (int) Math.round(WORLDS * (origins.stated() + origins.drawn())));
    }
    seen.addAll(found);
  }

  /** The table's rows in all the worlds, each as a tuple that starts with its world. */
  private static List<String> inWorlds(Repairs repairs, LabelledTable table) {
    int width = table.columns().size();
    Function<Expr, Relation> inWorld =
        repairs
            .inWorlds(List.of(table), new Batch(0, WORLDS), scratch -> {})
            .getOrDefault(table.table(), bit -> table.rows());
    List<Select> worlds =
        Sql.map(
            Util.range(1, WORLDS + 1),
            world ->
                Dsl.select(Dsl.lit(world).as("world"), Dsl.cols(width))
                    .from(inWorld.apply(Masks.only(world))));
    return table
        .engine()
        .list(Dsl.unionAll(worlds), row -> RandomChecks.tuple(Engine.cells(row, 1, width + 1)));
  }

  private static void load(Statement judge, String name, String columns, List<String> rows)
      throws SQLException {
    judge.execute(
        "CREATE OR REPLACE TABLE %1$s (world INTEGER, %2$s); INSERT INTO %1$s VALUES %3$s"
            .formatted(name, columns, Sql.list(rows)));
  }

  private static List<String> texts(Statement judge, String query) throws SQLException {
    try (ResultSet rows = judge.executeQuery(query)) {
      return Engine.all(rows, row -> row.getString(1));
    }
  }
}
