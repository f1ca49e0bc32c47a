package dev.sunstone.property;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.Sets;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A query's rows, read over plain JDBC. It shares no code with the product's comparison. */
record Bag(List<String> columns, List<List<Object>> rows) {
  private static final MathContext DIGITS = new MathContext(10);

  static Bag of(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      Bag bag = new Bag(new ArrayList<>(), new ArrayList<>());
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        bag.columns.add(result.getMetaData().getColumnLabel(i));
      }
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 1; i <= bag.columns.size(); i++) {
          row.add(
              result.getObject(i) instanceof Number number ? plain(number) : result.getString(i));
        }
        bag.rows.add(row);
      }
      return bag;
    }
  }

  /** The rows that are similar, different, missed and extra, if this is the observed result. */
  double[] against(Bag reference, List<String> key) {
    Map<List<Object>, List<List<Object>>> seen = byKey(key);
    Map<List<Object>, List<List<Object>>> truth = reference.byKey(key);
    double[] counts = new double[4];
    for (List<Object> value : Sets.union(seen.keySet(), truth.keySet())) {
      Multiset<List<Object>> observed = HashMultiset.create(seen.getOrDefault(value, List.of()));
      Multiset<List<Object>> right = HashMultiset.create(truth.getOrDefault(value, List.of()));
      int similar = Multisets.intersection(observed, right).size();
      int matched = Math.min(observed.size(), right.size());
      counts[0] += similar;
      counts[1] += matched - similar;
      counts[2] += right.size() - matched;
      counts[3] += observed.size() - matched;
    }
    return counts;
  }

  private Map<List<Object>, List<List<Object>>> byKey(List<String> key) {
    // A name that a key repeats means the next column of that name.
    List<String> left = new ArrayList<>(columns);
    List<Integer> positions = new ArrayList<>();
    for (String name : key) {
      positions.add(left.indexOf(name));
      left.set(left.indexOf(name), null);
    }
    return rows.stream()
        .collect(Collectors.groupingBy(row -> positions.stream().map(row::get).toList()));
  }

  /** Neither the order of a sum, nor a scale, nor the sign of a zero makes a difference. */
  private static Object plain(Number number) {
    return Double.isFinite(number.doubleValue())
        ? new BigDecimal(number.doubleValue(), DIGITS).stripTrailingZeros()
        : number.toString();
  }
}
