package dev.sunstone.product;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.sunstone.frontend.text.ReadOnlySql;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one entry of {@code checks}. */
final class CheckReader {
  static final ImmutableMap<String, List<String>> OWN_FIELDS =
      ImmutableMap.<String, List<String>>builder()
          .put("fullness", List.of("column", "shouldBe"))
          .put("domain", List.of("column", "values", "min", "max", "pattern", "shouldBe"))
          .put("consistency", List.of("column", "condition", "shouldBe"))
          .put("reference", List.of("column", "to", "fault", "shouldBe"))
          .put("dependency", List.of("column", "determinedBy", "shouldBe"))
          .put("unique", List.of("by", "keep"))
          .put("spurious", List.of())
          .put("missing", List.of("by", "expected"))
          .buildOrThrow();
  private static final List<String> COMMON_FIELDS = List.of("type", "name", "where");

  private CheckReader() {}

  static Check read(Yaml yaml, boolean isOnPort) {
    List<String> withFlag = Sql.concat(COMMON_FIELDS, "flag");
    List<String> anyField = OWN_FIELDS.values().stream().flatMap(List::stream).distinct().toList();
    Text typed = yaml.fields(Sql.concat(withFlag, anyField)).required("type").text();
    List<String> types = OWN_FIELDS.keySet().asList();
    String type = types.get(Names.find(typed, types, "unknown type of check"));
    List<String> common = isOnPort || type.equals("consistency") ? withFlag : COMMON_FIELDS;
    Yaml.Fields fields = yaml.fields(Sql.concat(common, requireNonNull(OWN_FIELDS.get(type))));
    List<Text> columns =
        switch (type) {
          case "unique", "spurious", "missing" -> List.of();
          case "reference" -> fields.required("column").texts();
          // On an input, the cell to flag is the check's column.
          case "consistency" ->
              fields.get(
                  !isOnPort && fields.has("flag") ? "flag" : "column", Yaml::texts, List.of());
          default -> List.of(fields.required("column").text());
        };
    Check.Rule rule =
        switch (type) {
          case "fullness" -> new Check.Fullness();
          case "domain" -> domain(fields);
          case "consistency" ->
              new Check.Consistency(ReadOnlySql.fragment(fields.required("condition").text()));
          case "reference" -> reference(fields, columns);
          case "dependency" -> new Check.Dependency(nonEmpty(fields.required("determinedBy")));
          case "spurious" -> spurious(fields);
          case "missing" ->
              new Check.Missing(
                  fields.list("by", Yaml::text), expected(fields.required("expected").text()));
          default -> unique(fields.get("by", CheckReader::nonEmpty, List.of()), fields.sql("keep"));
        };
    Text shouldBe = fields.sql("shouldBe");
    if (shouldBe != null && columns.size() != 1) {
      throw Problem.input(
          shouldBe.place(), "`shouldBe` gives the value of one cell. Name one `column`.");
    }
    return new Check(
        yaml.place(),
        fields.text("name"),
        columns,
        fields.sql("where"),
        rule,
        fields.text("flag"),
        shouldBe);
  }

  private static Check.Domain domain(Yaml.Fields fields) {
    if (Stream.of("values", "min", "max", "pattern").noneMatch(fields::has)) {
      throw Problem.input(
          fields.owner().place(),
          "this domain check allows everything. Add `values`, `min`, `max` or `pattern`.");
    }
    List<Text> values =
        fields.get(
            "values",
            list -> list.items().stream().filter(v -> !v.isNull()).map(Yaml::text).toList());
    return new Check.Domain(values, fields.text("min"), fields.text("max"), fields.text("pattern"));
  }

  private static Check.Reference reference(Yaml.Fields fields, List<Text> columns) {
    List<Text> to = nonEmpty(fields.required("to"));
    if (to.size() != columns.size()) {
      throw Problem.input(
          fields.required("to").place(),
          "`column` names %d columns and `to` names %d. Give one target for each."
              .formatted(columns.size(), to.size()));
    }
    List<Check.Fault> faults = List.of(Check.Fault.CHILD, Check.Fault.PARENT);
    return new Check.Reference(
        to, fields.get("fault", own -> own.oneOf(faults, "unknown fault"), Check.Fault.UNSAID));
  }

  private static Check.Spurious spurious(Yaml.Fields fields) {
    if (!fields.has("where")) {
      throw Problem.input(
          fields.owner().place(),
          "this check would call every row spurious. Add a `where` that finds those which are.");
    }
    return new Check.Spurious();
  }

  private static Text expected(Text given) {
    String value = given.value().strip();
    if (value.matches("\\d{1,18}")) {
      return given.withValue(value);
    }
    if (value.matches("[-+.\\d].*")) {
      String advice = "Give a whole number from 0 up, in digits alone, or a query.";
      throw Problem.input(given.place(), "`" + value + "` is no number of rows. " + advice);
    }
    return ReadOnlySql.query(given);
  }

  /** The list goes into a window's ORDER BY, where a number is a constant and would be ignored. */
  private static Check.Unique unique(List<Text> by, @Nullable Text keep) {
    if (keep != null
        && keep.value()
            .replaceAll("\\(.*\\)", "()")
            .matches("(?is)(.*,)?\\s*\\d+(\\s+(asc|desc|nulls|first|last))*\\s*(,.*)?")) {
      throw Problem.input(keep.place(), "`keep` takes no column positions. Name the column.");
    }
    return new Check.Unique(by.stream().map(ReadOnlySql::fragment).toList(), keep);
  }

  private static List<Text> nonEmpty(Yaml list) {
    if (list.items().isEmpty()) {
      throw Problem.input(list.place(), "this list is empty. Name at least one column.");
    }
    return list.texts();
  }
}
