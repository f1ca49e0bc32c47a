package dev.sunstone.property;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The expected counts, from a list of every possible world. It follows the definitions in
 * docs/method.md directly, and shares no code with the product.
 */
final class BruteForce implements AutoCloseable {
  private final Connection connection = DriverManager.getConnection("jdbc:duckdb:");
  private final List<RandomTable> tables;
  private final List<Cell> cells = new ArrayList<>();
  private final Map<RandomTable, List<Object[]>> references = new IdentityHashMap<>();

  private final List<Lost> lost = new ArrayList<>();

  private record Cell(Object[] row, int column, Map<Object, Double> truth) {}

  /** A missed row, which takes each donor's numbers in turn. */
  private record Lost(Object[] row, List<Object[]> donors) {}

  /** A port to count: its SQL, its key by position, and each column's absolute tolerance. */
  record Question(String sql, List<Integer> key, Map<Integer, Double> tolerance) {}

  /**
   * The four counts, and for each column the sums behind {@code wrong} and {@code relativeError}.
   */
  record Answer(
      double[] counts, double[] wrong, double[] difference, double[] excess, double[] magnitude) {}

  BruteForce(List<RandomTable> tables) throws SQLException {
    this.tables = tables;
    for (RandomTable table : tables) {
      for (Object[] row : reference(table)) {
        for (int column = 0; column < RandomTable.BAD; column++) {
          if (RandomTable.isFlagged(row, column)) {
            cells.add(new Cell(row, column, truth(table, row, column)));
          }
        }
      }
      if (table.lost() != null) {
        addLost(table);
      }
    }
  }

  private void addLost(RandomTable table) {
    List<Object[]> unflagged =
        reference(table).stream().filter(row -> row[RandomTable.BAD].equals("-")).toList();
    List<Object[]> alike =
        unflagged.stream().filter(row -> table.lost().equals(row[RandomTable.S])).toList();
    Object[] row = {2000L + lost.size(), null, null, null, table.lost(), "-"};
    lost.add(
        new Lost(
            row,
            !alike.isEmpty() ? alike : unflagged.isEmpty() ? List.<Object[]>of(row) : unflagged));
    reference(table).add(row);
  }

  List<Answer> answer(List<Question> questions) throws SQLException {
    load(RandomTable::rows);
    List<List<List<Object>>> observed = new ArrayList<>();
    List<Answer> answers = new ArrayList<>();
    for (Question question : questions) {
      observed.add(run(question.sql()));
      answers.add(
          new Answer(
              new double[4], new double[20], new double[20], new double[20], new double[20]));
    }
    visit(0, 1, questions, observed, answers);
    return answers;
  }

  private void visit(
      int next,
      double chance,
      List<Question> questions,
      List<List<List<Object>>> observed,
      List<Answer> answers)
      throws SQLException {
    if (next == cells.size() + lost.size()) {
      load(this::reference);
      for (int i = 0; i < questions.size(); i++) {
        compare(
            questions.get(i), observed.get(i), run(questions.get(i).sql()), chance, answers.get(i));
      }
      return;
    }
    if (next >= cells.size()) {
      Lost missed = lost.get(next - cells.size());
      for (Object[] donor : missed.donors()) {
        System.arraycopy(donor, 1, missed.row(), 1, RandomTable.B);
        visit(next + 1, chance / missed.donors().size(), questions, observed, answers);
      }
      return;
    }
    Cell cell = cells.get(next);
    Object seen = cell.row()[cell.column()];
    for (Map.Entry<Object, Double> value : cell.truth().entrySet()) {
      cell.row()[cell.column()] = value.getKey();
      visit(next + 1, chance * value.getValue(), questions, observed, answers);
    }
    cell.row()[cell.column()] = seen;
  }

  private List<Object[]> reference(RandomTable table) {
    return references.computeIfAbsent(table, absent -> new ArrayList<>(table.genuineRows()));
  }

  private Map<Object, Double> truth(RandomTable table, Object[] row, int column) {
    Object x = row[column];
    List<Object[]> pool =
        table.rows().stream().filter(other -> !RandomTable.isFlagged(other, column)).toList();
    if (column == RandomTable.A && table.aGivenS() && !RandomTable.isFlagged(row, RandomTable.S)) {
      List<Object[]> alike =
          pool.stream()
              .filter(
                  other ->
                      !RandomTable.isFlagged(other, RandomTable.S)
                          && Objects.equals(other[RandomTable.S], row[RandomTable.S]))
              .toList();
      pool = alike.stream().allMatch(other -> Objects.equals(other[column], x)) ? pool : alike;
    }
    Map<Object, Double> shares = new HashMap<>();
    double each = 1.0 / pool.size();
    pool.forEach(other -> shares.merge(other[column], each, Double::sum));
    boolean byOdds = shares.remove(x) != null && column != RandomTable.B;
    if (shares.isEmpty() || column == RandomTable.ID) {
      long fresh = 1000L + cells.size();
      return Map.of(
          column == RandomTable.S
              ? "fresh" + fresh
              : column == RandomTable.B ? (Object) (double) fresh : (Object) fresh,
          1.0);
    }
    shares.replaceAll((value, share) -> byOdds ? share / (1 - share) : share);
    double total = shares.values().stream().mapToDouble(Double::doubleValue).sum();
    shares.replaceAll((value, weight) -> weight / total);
    return shares;
  }

  /**
   * Whether a cell outside the key takes a made-up value, which any two programs make up
   * differently.
   */
  boolean guesses() {
    return cells.stream()
        .anyMatch(
            cell ->
                cell.column() != RandomTable.ID
                    && cell.truth().keySet().stream()
                        .anyMatch(v -> String.valueOf(v).matches("fresh.*|10\\d\\d.*")));
  }

  private static void compare(
      Question question,
      List<List<Object>> observed,
      List<List<Object>> reference,
      double chance,
      Answer sum) {
    Function<List<Object>, List<Object>> keyOf =
        row -> question.key().stream().map(row::get).toList();
    Map<List<Object>, List<List<Object>>> unmatched =
        reference.stream().collect(Collectors.groupingBy(keyOf));
    List<List<Object>> rest = new ArrayList<>();
    for (List<Object> row : observed) {
      List<List<Object>> sameKey = unmatched.getOrDefault(keyOf.apply(row), new ArrayList<>());
      Optional<List<Object>> twin =
          sameKey.stream().filter(other -> wrongCells(question, row, other).isEmpty()).findFirst();
      twin.ifPresentOrElse(
          other -> pair(question, row, sameKey.remove(sameKey.indexOf(other)), chance, sum),
          () -> rest.add(row));
    }
    for (List<Object> row : rest) {
      List<List<Object>> sameKey = unmatched.getOrDefault(keyOf.apply(row), List.of());
      if (sameKey.isEmpty()) {
        sum.counts()[3] += chance;
        measure(row, Collections.nCopies(row.size(), null), chance, sum);
      } else {
        pair(question, row, sameKey.remove(0), chance, sum);
      }
    }
    for (List<Object> row : Iterables.concat(unmatched.values())) {
      sum.counts()[2] += chance;
      measure(Collections.nCopies(row.size(), null), row, chance, sum);
    }
  }

  private static void pair(
      Question question, List<Object> observed, List<Object> reference, double chance, Answer sum) {
    List<Integer> wrong = wrongCells(question, observed, reference);
    sum.counts()[wrong.isEmpty() ? 0 : 1] += chance;
    wrong.forEach(column -> sum.wrong()[column] += chance);
    measure(observed, reference, chance, sum);
  }

  private static void measure(
      List<Object> observed, List<Object> reference, double chance, Answer sum) {
    for (int i = 0; i < observed.size(); i++) {
      sum.difference()[i] += chance * Math.abs(number(observed.get(i)) - number(reference.get(i)));
      sum.excess()[i] += chance * (number(observed.get(i)) - number(reference.get(i)));
      sum.magnitude()[i] += chance * Math.abs(number(reference.get(i)));
    }
  }

  private static List<Integer> wrongCells(
      Question question, List<Object> observed, List<Object> reference) {
    return IntStream.range(0, observed.size())
        .filter(
            i ->
                observed.get(i) instanceof Double o && reference.get(i) instanceof Double r
                    ? Math.abs(o - r) > question.tolerance().getOrDefault(i, 0.0) + 1e-9
                    : !Objects.equals(observed.get(i), reference.get(i)))
        .boxed()
        .toList();
  }

  private static double number(Object cell) {
    return cell instanceof Double value ? value : 0;
  }

  private void load(Function<RandomTable, List<Object[]>> rows) throws SQLException {
    StringBuilder script = new StringBuilder();
    for (RandomTable table : tables) {
      script.append(
          "CREATE OR REPLACE TABLE %s (id BIGINT, k BIGINT, a BIGINT, b DOUBLE, s VARCHAR, bad VARCHAR);"
              .formatted(table.name()));
      if (!rows.apply(table).isEmpty()) {
        script.append(
            rows.apply(table).stream()
                .map(
                    row ->
                        Stream.of(row)
                            .map(
                                cell ->
                                    cell instanceof String
                                        ? "'" + cell + "'"
                                        : String.valueOf(cell))
                            .collect(joining(",", "(", ")")))
                .collect(joining(",", "INSERT INTO " + table.name() + " VALUES ", ";")));
      }
    }
    try (Statement statement = connection.createStatement()) {
      statement.execute(script.toString());
    }
  }

  private List<List<Object>> run(String sql) throws SQLException {
    List<List<Object>> result = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          row.add(
              rows.getObject(i) instanceof Number number
                  ? (Object) (number.doubleValue() + 0.0)
                  : rows.getObject(i));
        }
        result.add(row);
      }
    }
    return result;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
