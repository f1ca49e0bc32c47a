package dev.sunstone.eval.worlds;

import static dev.sunstone.eval.compare.Masks.MASK;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.math.LongMath;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.plan.Limit;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Select;
import java.util.ArrayList;
import java.util.List;

/** LIMIT and OFFSET, by numbering the rows of each world. */
final class LimitLowering {
  private static final Expr PLACE = col("place");

  private LimitLowering() {}

  static Block lower(QueryBuilder query, Limit limit, Block input) {
    Masked rows = query.name(input);
    Expr place =
        rowNumber(
            partitionBy(onlyIf(rows.masked(), MASK)),
            orderBy(Ordering.keys(limit.order()), LabelledTable.ID));
    List<Expr> range = new ArrayList<>();
    limit
        .fetch()
        .ifPresent(fetch -> range.add(PLACE.le(lit(LongMath.saturatedAdd(limit.offset(), fetch)))));
    if (rows.masked() && !range.isEmpty()) {
      // A row that is too far down among those with its own mask is so in each of its worlds.
      rows = keep(rows, place, range);
    }
    if (limit.offset() > 0) {
      range.add(PLACE.gt(limit.offset()));
    }
    return query.open(range.isEmpty() ? rows : keep(query.spread(rows, List.of()), place, range));
  }

  private static Masked keep(Masked rows, Expr place, List<Expr> range) {
    Select numbered = selectAll(rows.rows()).plus(place.as(PLACE));
    return rows.with(select(rows.payload(), MASK).from(numbered).where(list(range)));
  }
}
