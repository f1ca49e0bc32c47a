package dev.sunstone.product;

import dev.sunstone.problem.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  /** The tables that its checks say have lost rows, as inputs with no checks of their own. */
  public List<Input> blamedParents() {
    return checks.stream()
        .flatMap(
            check ->
                check.rule() instanceof Check.Reference rule && rule.fault() == Check.Fault.PARENT
                    ? rule.to().stream()
                    : Stream.<Text>empty())
        .filter(to -> to.value().contains("."))
        .map(to -> to.withValue(StringUtils.substringBeforeLast(to.value(), ".")))
        .map(
            parent ->
                new Input(
                    parent,
                    List.of(),
                    null,
                    Map.of(),
                    CsvOptions.DEFAULT,
                    Map.of(),
                    List.of(),
                    List.of(),
                    owner))
        .toList();
  }

  /** All the SQL that the user wrote for this input. */
  public List<Text> sql() {
    List<Text> all = new ArrayList<>(Stream.ofNullable(where).toList());
    for (Check check : checks) {
      Optional.ofNullable(check.where()).ifPresent(all::add);
      if (check.rule() instanceof Check.Consistency rule) {
        all.add(rule.condition());
      } else if (check.rule() instanceof Check.Unique rule && rule.keep() != null) {
        all.add(rule.keep());
      } else if (check.rule() instanceof Check.Missing rule) {
        all.add(rule.expected());
      }
    }
    return all;
  }
}
