package dev.sunstone.review;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.connector.Engine;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts a few rows of the JVM's before the engine.
 *
 * @param items give each cell of text its name and its type
 */
record Lookup(Exprs items) {
  static final ColumnType INTEGER = new ColumnType("INTEGER");

  /** A true value, or one that is offered as such. */
  static final Expr V = col("v");

  /** An observed value. */
  static final Expr X = col("x");

  static Lookup of(Expr column, ColumnType type) {
    return new Lookup(Exprs.NONE).with(column, type);
  }

  Lookup with(Expr column, ColumnType type) {
    return new Lookup(items.plus(col(items.size()).cast(type).as(column)));
  }

  Relation load(Engine engine, List<List<@Nullable String>> rows) {
    return select(items)
        .from(
            engine.load(
                items.size(),
                sink -> {
                  for (List<@Nullable String> row : rows) {
                    sink.add(row);
                  }
                }));
  }
}
