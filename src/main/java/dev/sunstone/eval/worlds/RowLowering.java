package dev.sunstone.eval.worlds;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.plan.AddAttribute;
import dev.sunstone.plan.AddBoolean;
import dev.sunstone.plan.Constants;
import dev.sunstone.plan.Unnest;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.Util;

/** The operators that look at one row at a time, and so leave its mask alone. */
final class RowLowering {
  private static final int MOST_PASTED_PARTS = 20;

  private RowLowering() {}

  static Block constants(QueryBuilder query, Constants constants) {
    Block empty = query.from();
    List<Block> rows = new ArrayList<>();
    for (List<RexLiteral> row : constants.rows()) {
      rows.add(
          empty
              .withFields(row.stream().map(empty::compute).toList())
              .withId(lit(rows.size()).asBigint()));
    }
    if (rows.isEmpty()) {
      rows.add(
          empty
              .withFields(Collections.nCopies(constants.width(), Block.Field.NULL))
              .withId(lit(0))
              .filter(FALSE));
    }
    return query.open(query.union(rows));
  }

  /** A long value is named, since each step that pasted it twice would double the statement. */
  static Block add(QueryBuilder query, Block input, AddAttribute add) {
    boolean pastesMuch =
        add.arguments().stream().anyMatch(i -> input.fields().get(i).size() > MOST_PASTED_PARTS);
    Block rows = pastesMuch ? query.reopen(input) : input;
    return rows.plus(List.of(rows.compute(add.function())));
  }

  static Block add(Block input, AddBoolean add) {
    Exprs operands = each(add.operands(), input::field);
    return input.plus(add.isAnd() ? and(operands) : or(operands));
  }

  /** A new row is identified by its origin, its values, and its ordinal among equal ones. */
  static Block unnest(QueryBuilder query, Block input, Unnest unnest) {
    Block given = query.reopen(input);
    Block rows = query.reopen(given.plus(Sql.map(unnest.expressions(), given::compute)));
    if (rows.id() == null) {
      return rows;
    }
    Exprs same =
        each(Util.skip(rows.values(), input.fields().size()), Expr::asText).plus(rows.identity());
    Expr ordinal = rowNumber(partitionBy(same, rows.maskKey()), orderBy(rows.identity()));
    return query.reopen(rows.withId(hash(same, ordinal)));
  }

  /** The condition as the user wrote it: behind IS TRUE, the database would not see a join key. */
  static Block filter(Block input, RexNode condition) {
    return input.filter(input.expressions().of(condition));
  }
}
