package dev.sunstone.eval.worlds;

import dev.sunstone.plan.AddAttribute;
import dev.sunstone.plan.AddBoolean;
import dev.sunstone.plan.Constants;
import dev.sunstone.plan.Unnest;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.Util;

/** The operators that look at one row at a time, and so leave its mask alone. */
final class RowLowering {
  private static final int LONGEST_PASTED = 100;

  private RowLowering() {}

  static Block constants(QueryBuilder query, Constants constants) {
    Block empty = new Block(query.dialect(), List.of(), List.of(), List.of(), null, null);
    List<Block> rows = new ArrayList<>();
    for (List<RexLiteral> row : constants.rows()) {
      rows.add(
          empty
              .withFields(row.stream().map(empty::compute).toList())
              .withId(ColumnType.BIGINT.cast(Integer.toString(rows.size()))));
    }
    if (rows.isEmpty()) {
      rows.add(
          empty
              .withFields(Collections.nCopies(constants.width(), Block.Field.NULL))
              .withId("0")
              .filter("FALSE"));
    }
    return query.open(query.union(rows));
  }

  /** A long value is named, since each step that pasted it twice would double the statement. */
  static Block add(QueryBuilder query, Block input, AddAttribute add) {
    boolean pastesMuch =
        add.arguments().stream().anyMatch(i -> input.fields().get(i).length() > LONGEST_PASTED);
    Block rows = pastesMuch ? query.open(query.name(input)) : input;
    return rows.plus(List.of(rows.compute(add.function())));
  }

  static Block add(Block input, AddBoolean add) {
    List<String> operands = Sql.map(add.operands(), input::field);
    return input.plus(List.of(new Block.Field(add.isAnd() ? Sql.and(operands) : Sql.or(operands))));
  }

  /** A new row is identified by its origin, its values, and its ordinal among equal ones. */
  static Block unnest(QueryBuilder query, Block input, Unnest unnest) {
    Block given = query.open(query.name(input));
    Block rows =
        query.open(
            query.name(given.plus(unnest.expressions().stream().map(given::compute).toList())));
    if (rows.id() == null) {
      return rows;
    }
    List<String> same =
        Sql.concat(
            Sql.map(Util.skip(rows.values(), input.fields().size()), query.dialect()::text),
            rows.identity());
    String ordinal =
        "row_number() OVER (PARTITION BY %s ORDER BY %s)"
            .formatted(
                Sql.list(Sql.concat(same, Stream.ofNullable(rows.mask()).toList())),
                rows.identity());
    return query.open(query.name(rows.withId(query.dialect().hash(Sql.concat(same, ordinal)))));
  }

  /** The condition as the user wrote it: behind IS TRUE, the database would not see a join key. */
  static Block filter(Block input, RexNode condition) {
    return input.filter(input.expressions().of(condition));
  }
}
