package dev.sunstone.product;

import dev.sunstone.problem.Text;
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
    boolean isFromClient) {
  private static final String AD_HOC = "query";

  /** A SELECT in place of the ports. */
  public static Output adHoc(Text sql, @Nullable List<Text> key) {
    return new Output(AD_HOC, sql, key, 1, Map.of(), null, Map.of(), List.of(), false);
  }

  public static Output ofClient(Text sql) {
    return new Output(AD_HOC, sql, null, 1, Map.of(), null, Map.of(), List.of(), true);
  }

  public Output with(Text other) {
    return new Output(
        name, other, key, weight, tolerances, failUnder, maxError, properties, isFromClient);
  }

  public Output limitedTo(Map<Text, Double> errors) {
    return new Output(
        name, sql, key, weight, tolerances, failUnder, errors, properties, isFromClient);
  }

  public Output matchedBy(@Nullable List<Text> otherKey, Map<Text, Tolerance> within) {
    return new Output(
        name, sql, otherKey, weight, within, failUnder, maxError, properties, isFromClient);
  }

  /** The query of one of the port's properties, as a port of its own. */
  public Output helper(Property property, Text query) {
    return new Output(
        name + " (" + property.name() + ")",
        query,
        null,
        1,
        Map.of(),
        null,
        Map.of(),
        List.of(),
        false);
  }

  /** Its own SQL, and that of its properties. */
  Stream<Text> allSql() {
    return Stream.concat(
        Stream.of(sql),
        properties.stream()
            .flatMap(
                property ->
                    property.demand() instanceof Property.Contains contains
                        ? Stream.of(contains.query())
                        : Stream.<Text>empty()));
  }
}
