package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Template;
import java.util.List;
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
    Engine engine = source.engine();
    Text path = check.columns().get(0);
    List<String> parts = Splitter.on('.').splitToList(path.value());
    Text holder = path.withValue(parts.get(0));
    String steps = Util.skip(parts).stream().map(Sql::name).collect(joining("."));
    Expr field = user(Template.of("(", ")." + steps), table.cell(table.column(holder)));
    ColumnType type =
        Problem.at(path.place(), () -> engine.describe(select(field).from(source.rows(table))))
            .get(0)
            .type();
    Expr holds;
    if (check.rule() instanceof Check.Consistency) {
      return check.as(List.of(holder), check.where(), check.rule());
    } else if (check.rule() instanceof Check.Fullness) {
      holds = field.isNotNull();
    } else if (check.rule() instanceof Check.Domain rule) {
      Column column = new Column(path.value(), type);
      DateBounds.refuseIfMisread(source, table, column, field, rule);
      holds = new DomainSql(engine, table, column, field, field.asText(), rule).holds();
    } else {
      throw Problem.input(
          path.place(),
          "a nested field takes only fullness, domain and consistency checks. Write this one as a"
              + " condition.");
    }
    Text condition = path.withValue(engine.dialect().print(holds));
    return check.as(List.of(holder), check.where(), new Check.Consistency(condition));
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
