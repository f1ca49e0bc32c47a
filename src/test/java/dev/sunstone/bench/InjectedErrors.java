package dev.sunstone.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multisets;
import com.google.common.hash.Hashing;
import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Reviewer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.calcite.util.Util;

/**
 * Makes a study of any clean CSV file: a copy with errors spread thinly over every column, the
 * checks that `init` drafts from that copy, and six ports over columns chosen at random.
 */
final class InjectedErrors {
  private static final int MOST_ROWS = 3_000;
  private static final double[] RATES = {0.005, 0.01, 0.02, 0.04};

  private final Random random;
  private final List<Map<String, String>> clean = new ArrayList<>();
  private final List<String> columns;
  private final Map<String, Boolean> isNumeric = new HashMap<>();

  InjectedErrors(Path file, long seed) {
    this.random = new Random(31 * seed + file.getFileName().toString().hashCode());
    List<Map<String, String>> all = new ArrayList<>(Reviewer.read(file));
    Collections.shuffle(all, random);
    for (Map<String, String> row : Iterables.limit(all, MOST_ROWS)) {
      Map<String, String> numbered = new LinkedHashMap<>(row);
      numbered.put("rid", Integer.toString(clean.size() + 1));
      clean.add(numbered);
    }
    this.columns = clean.get(0).keySet().stream().filter(name -> !name.equals("rid")).toList();
  }

  Path write(Path study) throws IOException {
    Reviewer.write(study.resolve("clean/t.csv"), clean);
    Reviewer.write(study.resolve("dirty/t.csv"), spoilt());
    Path file = study.resolve("product.yaml");
    Benchmark.succeeded(
        Cli.run("init", "--source", study.resolve("dirty"), "--output", file, "--force"));
    ObjectNode product = (ObjectNode) new YAMLMapper().readTree(file.toFile());
    product.withObject("/inputs/t").putArray("key").add("rid");
    product.set("outputs", new YAMLMapper().readTree(ports()));
    new YAMLMapper().writeValue(file.toFile(), product);
    return study;
  }

  /** In every other column, the rows with some values of another column get most of the errors. */
  private List<Map<String, String>> spoilt() {
    List<Map<String, String>> dirty = Sql.map(clean, LinkedHashMap::new);
    for (String column : columns) {
      double rate = RATES[random.nextInt(RATES.length)];
      String cause = random.nextBoolean() ? pick(columns) : "rid";
      int salt = random.nextInt();
      for (Map<String, String> row : dirty) {
        boolean isProne =
            Hashing.murmur3_32_fixed(salt).hashUnencodedChars(row.get(cause)).asInt() % 5 == 0;
        if (random.nextDouble() < rate * (isProne ? 4 : 0.25)) {
          String value = row.get(column);
          row.put(
              column,
              switch (random.nextInt(3)) {
                case 0 -> "";
                case 1 -> pick(clean).get(column);
                default -> isNumeric(column) ? misKeyed(value) : misspelt(value);
              });
        }
      }
    }
    return dirty;
  }

  /** A date or a truth value with a typo would change the type that is read for its column. */
  private String misspelt(String text) {
    if (text.isEmpty() || text.matches("true|false|[\\d/-]+")) {
      return text;
    }
    int at = random.nextInt(text.length());
    String letter = Character.toString('a' + random.nextInt(26));
    return pick(
        List.of(
            text.substring(0, at) + text.substring(at + 1),
            text.substring(0, at) + letter + text.substring(at + 1),
            text.substring(0, at) + letter + text.substring(at)));
  }

  private String misKeyed(String number) {
    int at = random.nextInt(Math.max(1, number.length()));
    return number.isEmpty() || !Character.isDigit(number.charAt(at))
        ? number
        : number.substring(0, at)
            + (1 + random.nextInt(9))
            + number.substring(at + random.nextInt(2));
  }

  private String ports() {
    List<String> byValues = columns.stream().sorted(Comparator.comparing(this::values)).toList();
    List<String> groups =
        byValues.stream()
            .filter(own -> values(own) > 1)
            .limit(Math.max(2, columns.size() / 2))
            .toList();
    List<String> numbers =
        columns.stream().filter(own -> isNumeric(own) && values(own) > 10).toList();
    String group = pick(groups);
    String other = pick(groups.stream().filter(own -> !own.equals(group)).toList());
    String number = numbers.isEmpty() ? "length(%s)".formatted(Util.last(byValues)) : pick(numbers);
    String common =
        Multisets.copyHighestCountFirst(HashMultiset.create(Sql.map(clean, row -> row.get(group))))
            .stream()
            .filter(value -> !value.isEmpty())
            .findFirst()
            .orElseThrow();
    return """
    listed: {key: [rid], sql: "SELECT rid, %4$s AS a, %5$s AS b FROM t"}
    chosen: {key: [rid], sql: "SELECT rid, %2$s FROM t WHERE %1$s = %6$s"}
    averages: {key: [g, h], tolerance: {x: 2%%}, sql: "SELECT %1$s AS g, %2$s AS h, avg(%3$s) AS x FROM t WHERE %1$s IS NOT NULL GROUP BY 1, 2"}
    pairs: {sql: "SELECT DISTINCT %1$s AS g, %4$s AS a FROM t"}
    above: {key: [rid], sql: "SELECT rid FROM (SELECT rid, %3$s AS x, avg(%3$s) OVER (PARTITION BY %2$s) AS mean FROM t) s WHERE x > mean"}
    top: {key: [rid], sql: "SELECT rid, %1$s FROM t WHERE %3$s IS NOT NULL ORDER BY %3$s DESC, rid LIMIT 100"}
    """
        .formatted(group, other, number, pick(columns), pick(columns), Sql.string(common));
  }

  private long values(String column) {
    return clean.stream().map(row -> row.get(column)).distinct().count();
  }

  private boolean isNumeric(String column) {
    return isNumeric.computeIfAbsent(
        column,
        absent -> clean.stream().allMatch(row -> row.get(column).matches("(-?\\d+(\\.\\d+)?)?")));
  }

  private <T> T pick(List<T> among) {
    return among.get(random.nextInt(among.size()));
  }
}
