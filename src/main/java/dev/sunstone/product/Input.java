package dev.sunstone.product;

import com.google.common.collect.FluentIterable;
import dev.sunstone.problem.Text;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * An input table, as the product file declares it. Names are not yet resolved.
 *
 * @param reviewed the paths of its review sheets
 */
public record Input(
    Text table,
    List<Text> key,
    @Nullable Text where,
    Map<Text, Text> types,
    CsvOptions csv,
    Map<Text, List<Text>> given,
    List<Text> reviewed,
    List<Check> checks,
    Owner owner) {
  /**
   * The product that declares an input.
   *
   * @param upstream its name, unless it is the one being assessed
   */
  public record Owner(@Nullable String upstream, Product.Prior prior) {}

  /** An input that says nothing of its table. */
  public static Input bare(Text table, Owner owner) {
    return new Input(
        table,
        List.of(),
        null,
        Map.of(),
        CsvOptions.DEFAULT,
        Map.of(),
        List.of(),
        List.of(),
        owner);
  }

  public Input with(List<Text> otherKey, List<Check> otherChecks) {
    return new Input(table, otherKey, where, types, csv, given, reviewed, otherChecks, owner);
  }

  /** The tables that its checks say have lost rows, as inputs with no checks of their own. */
  public List<Input> blamedParents() {
    return FluentIterable.from(checks).transform(Check::rule).filter(Check.Reference.class).stream()
        .filter(rule -> rule.fault() == Check.Fault.PARENT)
        .flatMap(rule -> rule.to().stream())
        .filter(to -> to.value().contains("."))
        .map(to -> bare(to.withValue(StringUtils.substringBeforeLast(to.value(), ".")), owner))
        .toList();
  }

  /** All the SQL that the user wrote for this input. */
  public List<Text> sql() {
    return Stream.concat(
            Stream.ofNullable(where), checks.stream().flatMap(check -> check.sql().stream()))
        .toList();
  }
}
