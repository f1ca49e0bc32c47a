package dev.sunstone.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Engine;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Product;
import dev.sunstone.product.ProductReader;
import dev.sunstone.sql.Column;
import dev.sunstone.support.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random tables in random dialects are read back cell for cell. The writer here shares no code with
 * the reader.
 */
class CsvDialectsTest {
  private static final List<String> PIECES =
      List.of(
          "a", "Zoë", "x y", ",", ";", "\t", "|", "\"", "\"\"", "\n", "\r\n", "'", "\\", "#", " ",
          "€", ", ");
  private static final List<String> ENCODINGS =
      List.of("utf-8", "utf-16", "windows-1252", "gb18030");

  @TempDir Path path;

  @Test
  void whatIsWrittenIsReadBack() throws IOException {
    int cases = Integer.getInteger("cases", 150);
    int first = Integer.getInteger("firstSeed", 1);
    Map<String, List<List<String>>> tables = new TreeMap<>();
    StringBuilder inputs = new StringBuilder("inputs:\n");
    for (int seed = first; seed < first + cases; seed++) {
      Random random = new Random(1_000_003L * seed);
      String encoding = pick(random, ENCODINGS);
      tables.put("t" + seed, table(random));
      Files.write(
          Files.createDirectories(path.resolve("data")).resolve("t" + seed + ".csv"),
          written(tables.get("t" + seed), random, encoding).getBytes(encoding));
      inputs.append("  t%d: {csv: {encoding: %s}}\n".formatted(seed, encoding));
    }
    Product product = ProductReader.read(new Folder(path).product(inputs.toString()));

    int compared = 0;
    try (Source source =
        Source.open(
            product.source(),
            product,
            Instant.now(),
            Source.Copying.AT_ONCE,
            new Activity(),
            new Warnings())) {
      for (Table table : source.catalog().tables()) {
        List<List<String>> read = new ArrayList<>(List.of(Column.names(table.columns())));
        read.addAll(
            source
                .engine()
                .list(source.rows(table), row -> Engine.cells(row, 1, table.columns().size())));
        assertThat(read).as(table.toString()).isEqualTo(tables.get(table.toString()));
        compared++;
      }
    }
    assertThat(compared).isEqualTo(cases);
  }

  /** The header, and then rows that each have a number. Any other cell may be NULL. */
  private static List<List<String>> table(Random random) {
    int width = 2 + random.nextInt(4);
    int numbered = random.nextInt(width);
    List<List<String>> rows = new ArrayList<>();
    rows.add(IntStream.range(0, width).mapToObj(i -> "n" + text(random) + i).toList());
    for (int row = random.nextInt(12); row >= 0; row--) {
      String number = Integer.toString(row);
      rows.add(
          IntStream.range(0, width)
              .mapToObj(
                  i ->
                      i == numbered
                          ? number
                          : random.nextInt(5) == 0 ? null : text(random) + "z" + text(random))
              .toList());
    }
    return rows;
  }

  private static String written(List<List<String>> rows, Random random, String encoding) {
    String separator = pick(random, List.of(",", ";", "\t", "|"));
    List<String> ends =
        pick(random, List.of(List.of("\n"), List.of("\r\n"), List.of("\r"), List.of("\n", "\r\n")));
    boolean quotesAll = random.nextInt(4) == 0;
    String trailing = random.nextInt(6) == 0 ? separator : "";
    StringBuilder file =
        new StringBuilder(encoding.equals("utf-8") && random.nextBoolean() ? "\uFEFF" : "");
    for (List<String> row : rows) {
      file.append(
              row.stream()
                  .map(cell -> Objects.toString(cell, ""))
                  .map(
                      cell ->
                          quotesAll || cell.contains(separator) || cell.matches("(?s).*[\"\r\n].*")
                              ? '"' + cell.replace("\"", "\"\"") + '"'
                              : cell)
                  .collect(joining(separator)))
          .append(trailing)
          .append(row == Util.last(rows) && random.nextBoolean() ? "" : pick(random, ends));
    }
    return file.toString();
  }

  private static String text(Random random) {
    return Stream.generate(() -> pick(random, PIECES)).limit(random.nextInt(3)).collect(joining());
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
