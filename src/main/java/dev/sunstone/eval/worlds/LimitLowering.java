package dev.sunstone.eval.worlds;

import com.google.common.math.LongMath;
import dev.sunstone.plan.Limit;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;

/** LIMIT and OFFSET, by numbering the rows of each world. */
final class LimitLowering {
  private LimitLowering() {}

  static Block lower(QueryBuilder query, Limit limit, Block input) {
    Masked rows = query.name(input);
    List<String> keys =
        Sql.map(limit.order(), key -> Ordering.key(Sql.column(key.getFieldIndex()), key));
    String place =
        "row_number() OVER (%s ORDER BY %s)"
            .formatted(rows.masked() ? "PARTITION BY m" : "", Sql.list(Sql.concat(keys, "id")));
    List<String> range = new ArrayList<>();
    limit
        .fetch()
        .ifPresent(fetch -> range.add("place <= " + LongMath.saturatedAdd(limit.offset(), fetch)));
    if (rows.masked() && !range.isEmpty()) {
      // A row that is too far down among those with its own mask is so in each of its worlds.
      rows = keep(query, rows, place, range);
    }
    if (limit.offset() > 0) {
      range.add("place > " + limit.offset());
    }
    return query.open(
        range.isEmpty() ? rows : keep(query, query.spread(rows, List.of()), place, range));
  }

  private static Masked keep(QueryBuilder query, Masked rows, String place, List<String> range) {
    Select numbered = Select.all(rows.rows().as("r")).and(place, "place");
    return rows.with(
        query.with(
            Select.of(Sql.concat(rows.payload(), "m"))
                .from(numbered.as("numbered"))
                .where(Condition.scalars(range))));
  }
}
