package dev.sunstone.product;

import com.google.common.collect.Streams;
import dev.sunstone.problem.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An output port.
 *
 * @param key the declared key, or null when it is to be inferred
 * @param maxError the largest relative error that passes, for some columns
 * @param isFromClient whether a JDBC client wrote its SQL, which may then read nothing but tables
 */
public record Output(
    String name,
    Text sql,
    @Nullable List<Text> key,
    double weight,
    Map<Text, Tolerance> tolerances,
    @Nullable Double failUnder,
    Map<Text, Double> maxError,
    List<Property> properties,
    List<Check> checks,
    boolean isFromClient) {
  private static final String AD_HOC = "query";

  /** A query in place of the ports. */
  public static Output adHoc(Text sql, @Nullable List<Text> key) {
    return plain(AD_HOC, sql, key, false);
  }

  public static Output ofClient(Text sql) {
    return plain(AD_HOC, sql, null, true);
  }

  private static Output plain(
      String name, Text sql, @Nullable List<Text> key, boolean isFromClient) {
    return new Output(
        name, sql, key, 1, Map.of(), null, Map.of(), List.of(), List.of(), isFromClient);
  }

  public Output with(Text other) {
    return new Output(
        name,
        other,
        key,
        weight,
        tolerances,
        failUnder,
        maxError,
        properties,
        checks,
        isFromClient);
  }

  public Output limitedTo(Map<Text, Double> errors) {
    return new Output(
        name, sql, key, weight, tolerances, failUnder, errors, properties, checks, isFromClient);
  }

  public Output matchedBy(@Nullable List<Text> otherKey, Map<Text, Tolerance> within) {
    return new Output(
        name, sql, otherKey, weight, within, failUnder, maxError, properties, checks, isFromClient);
  }

  /** The query of one of the port's properties, as a port of its own. */
  public Output helper(Property property, Text query) {
    return plain(name + " (" + property.name() + ")", query, null, false);
  }

  /** The queries of its properties. */
  public List<Output> helpers() {
    List<Output> helpers = new ArrayList<>();
    for (Property property : properties) {
      if (property.demand() instanceof Property.Contains contains) {
        helpers.add(helper(property, contains.query()));
      }
    }
    return helpers;
  }

  /** Its own SQL, and that of its checks and its properties. */
  Stream<Text> allSql() {
    return Streams.concat(
        Stream.of(sql),
        checks.stream().flatMap(check -> check.sql().stream()),
        helpers().stream().map(Output::sql));
  }
}
