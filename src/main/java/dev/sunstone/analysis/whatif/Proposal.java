package dev.sunstone.analysis.whatif;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.problem.Place;
import dev.sunstone.product.Check;
import dev.sunstone.product.YamlText;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;
import org.jspecify.annotations.Nullable;

/**
 * A check that might catch an error.
 *
 * @param fields as in a product file
 * @param dbtTest the name of dbt's like test and its arguments, if it has one
 */
record Proposal(
    LabelledTable table,
    Map<String, Object> fields,
    @Nullable String dbtTest,
    @Nullable String remark) {
  static Proposal fullness(InputColumn column) {
    return new Proposal(
        column.table(),
        fields("fullness", "column", column.name()),
        test("not_null", column, ""),
        null);
  }

  static Proposal bounds(
      InputColumn column, @Nullable BigDecimal min, BigDecimal max, String remark) {
    Map<String, Object> fields = fields("domain", "column", column.name());
    Optional.ofNullable(min).ifPresent(least -> fields.put("min", least));
    fields.put("max", max);
    String range = (min == null ? "" : ", min_value: " + yaml(min)) + ", max_value: " + yaml(max);
    return new Proposal(
        column.table(), fields, test("dbt_utils.accepted_range", column, range), remark);
  }

  static Proposal unique(LabelledTable table, List<Integer> key, @Nullable String remark) {
    List<String> names = Sql.map(key, table.table().plainNames()::get);
    String several =
        "dbt_utils.unique_combination_of_columns: {arguments: {combination_of_columns: "
            + yaml(names)
            + "}}";
    return new Proposal(
        table,
        fields("unique", "by", names),
        key.size() == 1 ? test("unique", new InputColumn(table, key.get(0)), "") : several,
        remark);
  }

  static Proposal dependency(InputColumn column, InputColumn on) {
    return new Proposal(
        column.table(),
        fields("dependency", "column", column.name(), "determinedBy", List.of(on.name())),
        null,
        null);
  }

  /** Takes the call by which dbt refers to the parent, if it can. */
  static Proposal reference(InputColumn child, InputColumn parent, Optional<String> call) {
    String to = CaseTwins.plain(parent.table().table().fullName()) + "." + parent.name();
    return new Proposal(
        child.table(),
        fields("reference", "column", child.name(), "to", to),
        call.map(
                own ->
                    test(
                        "relationships",
                        child,
                        ", to: %s, field: %s".formatted(YamlText.scalar(own), dbtName(parent))))
            .orElse(null),
        null);
  }

  Check check() {
    return Check.of(fields, Place.option("advice"));
  }

  String line() {
    return "- {"
        + Sql.list(fields.entrySet(), field -> field.getKey() + ": " + yaml(field.getValue()))
        + "}";
  }

  private static Map<String, Object> fields(String type, Object... more) {
    Map<String, Object> fields = new LinkedHashMap<>(Map.of("type", type));
    for (int i = 0; i < more.length; i += 2) {
      fields.put((String) more[i], more[i + 1]);
    }
    return fields;
  }

  private static String yaml(Object value) {
    if (value instanceof List<?> items) {
      return "[" + Sql.list(items, Proposal::yaml) + "]";
    }
    return value instanceof BigDecimal number
        ? number.toPlainString()
        : YamlText.scalar(value.toString());
  }

  private static String test(String kind, InputColumn column, String more) {
    return "%s: {arguments: {column_name: %s%s}}".formatted(kind, dbtName(column), more);
  }

  private static String dbtName(InputColumn column) {
    // dbt pastes the name into SQL, after its YAML has taken some words for truth values.
    String name = column.name();
    boolean isPlain =
        name.matches("(?!(y|n|yes|off)$)[a-z_][a-z\\d_]*")
            && !SqlAbstractParserImpl.getSql92ReservedWords()
                .contains(name.toUpperCase(Locale.ROOT));
    return YamlText.scalar(isPlain ? name : Sql.name(name));
  }
}
