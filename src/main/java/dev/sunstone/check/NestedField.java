package dev.sunstone.check;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.sunstone.catalog.Table;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/**
 * A check on a field of a struct, as in {@code address.city}. It flags the cell that holds the
 * field.
 */
final class NestedField {
  private NestedField() {}

  /** The check as a condition on that cell. Any other stays as it is. */
  static Check lifted(Source source, Table table, Check check) {
    if (!isIn(table, check)) {
      return check;
    }
    Text path = check.columns().get(0);
    List<String> parts = Splitter.on('.').splitToList(path.value());
    Text holder = path.withValue(parts.get(0));
    String field =
        Sql.enclose(Sql.name(table.columns().get(table.column(holder)).name()))
            + "."
            + Util.skip(parts).stream().map(Sql::name).collect(joining("."));
    Column column =
        new Column(
            path.value(),
            Problem.at(
                    path.place(),
                    () ->
                        source.engine().describe("SELECT " + field + " FROM " + source.rows(table)))
                .get(0)
                .type());
    Check.Rule rule = check.rule();
    if (rule instanceof Check.Fullness) {
      rule = new Check.Consistency(path.withValue(field + " IS NOT NULL"));
    } else if (rule instanceof Check.Domain domain) {
      rule =
          new Check.Consistency(
              path.withValue(
                  "NOT "
                      + new DomainSql(
                              source.engine(),
                              table,
                              column,
                              field,
                              source.engine().dialect().text(field),
                              domain)
                          .fails(UnaryOperator.identity())));
    } else if (!(rule instanceof Check.Consistency)) {
      throw Problem.input(
          path.place(),
          "a nested field takes only fullness, domain and consistency checks. Write this one as a"
              + " condition.");
    }
    return check.as(List.of(holder), check.where(), rule);
  }

  private static boolean isIn(Table table, Check check) {
    List<String> names = Column.names(CaseTwins.plain(table.columns()));
    return check.columns().stream()
        .limit(1)
        .map(Text::value)
        .anyMatch(
            name ->
                name.contains(".")
                    && Names.matches(name, names).isEmpty()
                    && Names.matches(StringUtils.substringBefore(name, "."), names).stream()
                        .anyMatch(i -> table.columns().get(i).type().sql().startsWith("STRUCT")));
  }
}
