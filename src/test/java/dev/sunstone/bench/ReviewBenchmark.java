package dev.sunstone.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.collect.Maps;
import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Reviewer;
import dev.sunstone.tpch.Fault;
import dev.sunstone.tpch.Tpch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** What a review is worth on real tables with imperfect checks, and what it costs. */
final class ReviewBenchmark {
  private static final int SEEDS = 5;

  /** How many rows are reviewed, and the share of their errors that the reviewer overlooks. */
  private record Effort(String title, int rows, double overlooked) {}

  private static final List<Effort> EFFORTS =
      List.of(
          new Effort("No review", 0, 0),
          new Effort("100 rows", 100, 0),
          new Effort("300 rows", 300, 0),
          new Effort("100 rows, a fifth overlooked", 100, 0.2));

  private ReviewBenchmark() {}

  /** Each folder has a product, and its one table under `dirty` and `clean`, with the key `rid`. */
  static void accuracy(List<String> studies) throws IOException {
    List<String> titles = Sql.concat(Sql.map(EFFORTS, Effort::title), "`init`'s checks, no review");
    List<Accuracy> all = Stream.generate(Accuracy::new).limit(titles.size()).toList();
    Benchmark.header(Sql.concat(List.of("Table"), titles).toArray(String[]::new));
    for (String name : studies) {
      Path study = Path.of(name).toAbsolutePath().normalize();
      Cli truth = Cli.json("audit", study, "--reference", study.resolve("clean"));
      List<Object> row = new ArrayList<>(List.of(study.getFileName()));
      for (int i = 0; i < titles.size(); i++) {
        Accuracy own = new Accuracy();
        for (int seed = 1;
            seed <= (i < EFFORTS.size() && EFFORTS.get(i).rows > 0 ? SEEDS : 1);
            seed++) {
          Cli estimate =
              Cli.json(
                  "assess",
                  i < EFFORTS.size() ? reviewed(study, EFFORTS.get(i), seed) : drafted(study));
          own.add(estimate, truth);
          all.get(i).add(estimate, truth);
        }
        row.add(own);
      }
      Benchmark.row(row.toArray());
    }
    Benchmark.row(Stream.concat(Stream.of("All"), all.stream()).toArray());
  }

  /** Each clean CSV file is spoilt once for each seed, and 100 of its rows are reviewed. */
  static void injected(List<String> files) throws IOException {
    Accuracy unreviewed = new Accuracy();
    Accuracy all = new Accuracy();
    Benchmark.header("Table", "No review", "100 rows");
    for (String name : files) {
      Accuracy before = new Accuracy();
      Accuracy after = new Accuracy();
      for (int seed = 1; seed <= SEEDS; seed++) {
        Path study =
            new InjectedErrors(Path.of(name), seed)
                .write(Benchmark.FOLDER.toAbsolutePath().resolve("injected"));
        Cli truth = Cli.json("audit", study, "--reference", study.resolve("clean"));
        Cli plain = Cli.json("assess", study);
        Cli estimate = Cli.json("assess", reviewed(study, seed));
        List.of(before, unreviewed).forEach(score -> score.add(plain, truth));
        List.of(after, all).forEach(score -> score.add(estimate, truth));
      }
      Benchmark.row(Path.of(name).getFileName(), before, after);
    }
    Benchmark.row("All", unreviewed, all);
  }

  /** The study's product, with a sheet of 100 rows. */
  static Path reviewed(Path study, int seed) throws IOException {
    return reviewed(study, EFFORTS.get(1), seed);
  }

  /** TPC-H with and without 100 reviewed rows of each table that has checks. */
  static void cost() throws Exception {
    Tpch tpch = Benchmark.tpch(1);
    Tpch clean = new Tpch(Benchmark.FOLDER.resolve("tpch-clean.duckdb"), List.of(), 1).generate(1);
    Path plain = Benchmark.wholeProduct(tpch, tpch.url());
    String yaml = Files.readString(plain);
    for (String table : Fault.USUAL.stream().map(Fault::table).distinct().toList()) {
      try (Connection truth = Benchmark.readOnly(clean)) {
        Reviewer.review(
            plain,
            table,
            100,
            1,
            plain.resolveSibling(table + ".csv"),
            line -> correct(truth, table, line));
      }
      yaml = yaml.replace(" " + table + ": {", " %s: {reviewed: %1$s.csv, ".formatted(table));
    }
    Path reviewed = new Folder(Benchmark.FOLDER).write("reviewed.yaml", yaml);
    Command.run("--version");
    double[] seconds =
        Stopwatch.medians(3, () -> Command.counts(plain), () -> Command.counts(reviewed));
    Benchmark.header("Unreviewed, s", "Reviewed, s", "Reviewed / unreviewed");
    Benchmark.row(seconds[0], seconds[1], seconds[1] / seconds[0]);
  }

  private static void correct(Connection truth, String table, Map<String, String> line) {
    List<String> key =
        line.keySet().stream()
            .takeWhile(name -> !name.equals("_verdict"))
            .map(name -> name + " = " + line.get(name))
            .toList();
    try (Statement statement = truth.createStatement();
        ResultSet row =
            statement.executeQuery(
                "SELECT CAST(COLUMNS(*) AS VARCHAR) FROM " + table + Sql.where(key))) {
      row.next();
      for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
        line.replace("true_" + row.getMetaData().getColumnLabel(i), row.getString(i));
      }
      line.put("_verdict", "ok");
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  private static Path reviewed(Path study, Effort effort, int seed) throws IOException {
    ObjectNode product = product(study);
    String table = product.get("inputs").fieldNames().next();
    if (effort.rows > 0) {
      Random random = new Random(seed);
      Map<String, Map<String, String>> dirty = rows(study.resolve("dirty/" + table + ".csv"));
      Map<String, Map<String, String>> clean = rows(study.resolve("clean/" + table + ".csv"));
      Reviewer.review(
          write(product),
          table,
          effort.rows,
          seed,
          Benchmark.FOLDER.resolve("sheet.csv"),
          line -> {
            clean
                .get(line.get("rid"))
                .forEach(
                    (column, value) -> {
                      if (!value.equals(dirty.get(line.get("rid")).get(column))
                          && random.nextDouble() >= effort.overlooked) {
                        line.replace("true_" + column, value);
                      }
                    });
            line.put("_verdict", "ok");
          });
      product.withObject("/inputs/" + table).put("reviewed", "sheet.csv");
    }
    return write(product);
  }

  /** The study's own ports, with the inputs that `init` writes. */
  private static Path drafted(Path study) throws IOException {
    Path draft = Files.createDirectories(Benchmark.FOLDER).resolve("draft.yaml");
    Benchmark.succeeded(
        Cli.run("init", "--source", study.resolve("dirty"), "--output", draft, "--force"));
    ObjectNode product = product(study);
    product.set("inputs", new YAMLMapper().readTree(draft.toFile()).get("inputs"));
    return write(product);
  }

  private static ObjectNode product(Path study) throws IOException {
    return ((ObjectNode) new YAMLMapper().readTree(study.resolve("product.yaml").toFile()))
        .put("source", study.resolve("dirty").toString());
  }

  private static Path write(ObjectNode product) {
    return new Folder(Benchmark.FOLDER).write("study.json", product.toPrettyString());
  }

  static Map<String, Map<String, String>> rows(Path file) {
    return Maps.uniqueIndex(Reviewer.read(file), row -> row.get("rid"));
  }
}
