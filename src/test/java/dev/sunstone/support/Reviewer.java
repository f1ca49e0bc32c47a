package dev.sunstone.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Fills in review sheets from a clean copy, as a person would from what they know. */
public final class Reviewer {
  private Reviewer() {}

  /** Writes a sheet with {@code review}, and lets {@code check} change each line's cells. */
  public static Path review(
      Path product,
      String input,
      int rows,
      long seed,
      Path sheet,
      Consumer<Map<String, String>> check) {
    Cli written =
        Cli.run(
            "review",
            product,
            "--input",
            input,
            "--rows",
            rows,
            "--seed",
            seed,
            "--output",
            sheet,
            "--force");
    assertThat(written.code()).as(written.err()).isZero();
    List<Map<String, String>> lines = read(sheet);
    lines.forEach(check);
    return write(sheet, lines, ',');
  }

  /**
   * Corrects a line from the CSV file's row with the same key. One that has no such row is
   * spurious.
   */
  public static Consumer<Map<String, String>> from(Path clean, String key) {
    Map<String, Map<String, String>> rows = Maps.uniqueIndex(read(clean), row -> row.get(key));
    return line -> {
      rows.getOrDefault(line.get(key), Map.of())
          .forEach((column, value) -> line.replace("true_" + column, value));
      line.put("_verdict", rows.containsKey(line.get(key)) ? "ok" : "spurious");
    };
  }

  public static List<Map<String, String>> read(Path file) {
    try (CsvReader<NamedCsvRecord> rows = CsvReader.builder().ofNamedCsvRecord(file)) {
      return rows.stream()
          .<Map<String, String>>map(row -> new LinkedHashMap<>(row.getFieldsAsMap()))
          .collect(Collectors.toCollection(ArrayList::new));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a sheet with no strata, of rows chosen at random, and corrects it from a clean copy. */
  public static Path uniform(Path dirty, Path clean, int rows, long seed, Path sheet) {
    List<Map<String, String>> all = read(dirty);
    Collections.shuffle(all, new Random(seed));
    String key = all.get(0).keySet().iterator().next();
    List<Map<String, String>> lines = all.subList(0, rows);
    Consumer<Map<String, String>> correct = from(clean, key);
    for (Map<String, String> line : lines) {
      List.copyOf(line.keySet()).stream()
          .skip(1)
          .forEach(column -> line.put("true_" + column, line.get(column)));
      correct.accept(line);
    }
    return write(sheet, lines);
  }

  public static Path write(Path file, List<Map<String, String>> lines) {
    file.toAbsolutePath().getParent().toFile().mkdirs();
    return write(file, lines, ',');
  }

  public static Path write(Path file, List<Map<String, String>> lines, char separator) {
    try (CsvWriter out = CsvWriter.builder().fieldSeparator(separator).build(file)) {
      out.writeRecord(lines.get(0).keySet());
      lines.forEach(line -> out.writeRecord(line.values()));
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
