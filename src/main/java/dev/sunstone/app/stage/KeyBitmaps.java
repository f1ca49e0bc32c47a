package dev.sunstone.app.stage;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.source.TableFetcher;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Template;
import java.util.List;
import java.util.Optional;

/**
 * A short sweep for a table with a dense integer key, where its database can do that. For each 32
 * keys the source sends a bitmap of the rows that are older than the copy's newest, their number,
 * and the sum of their timestamps. The bitmaps show what has gone. The sums show that nothing else
 * has changed, since a late commit can only raise one.
 */
record KeyBitmaps(CopiedTable table, int stamp) {
  /** The bitmaps are all in the heap at once. */
  private static final long MOST_ROWS = 10_000_000;

  private static final List<ColumnType> SUMMARY =
      List.of(
          ColumnType.BIGINT, ColumnType.BIGINT, ColumnType.BIGINT, new ColumnType("DECIMAL(38,0)"));

  /** Whether a row of the copy goes. Nothing if it takes a whole sweep to tell. */
  Optional<Expr> going(Object newest, Expr newestInCopy) {
    if (table.key().size() != 1) {
      return Optional.empty();
    }
    TableFetcher rows = table.fetcher();
    String key = rows.column(table.key().get(0));
    return rows.vendor()
        .keyBlocks(rows.name(), key, rows.column(stamp), rows.placeholder(newest))
        .filter(query -> suitsTable())
        .map(query -> rows.pullSummary(query, List.of(newest), SUMMARY))
        .flatMap(blocks -> goingBy(blocks, table.kept(stamp).lt(newestInCopy)));
  }

  private Optional<Expr> goingBy(Relation blocks, Expr isOld) {
    Expr block = col("block", 0);
    Expr isInBlock = Op.SHIFT_RIGHT.of(key(), lit(5)).eq(block);
    Expr isMarked = Op.SHIFT_RIGHT.of(col("block", 1), key().bitAnd(lit(31))).bitAnd(lit(1)).eq(1);
    // The copy is always DuckDB's, and no other engine needs this function.
    Expr micros = user(Template.of("epoch_us(", ")"), table.kept(stamp));
    Select marked = table.kept().join(blocks.as("block"), isInBlock, isMarked).where(isOld);
    Select inCopy = marked.withItems(block, count(), sum(micros)).groupBy(block);
    Select inSource = select(col(0), col(2), col(3)).from(blocks);
    if (table.engine().exists(new Relation.Except(inSource, inCopy))) {
      return Optional.empty();
    }

    Select unmarked =
        table
            .kept()
            .leftJoin(blocks.as("block"), isInBlock)
            .where(isMarked.isNotTrue(), key().isNotNull());
    Relation gone = table.engine().store(unmarked.withItems(key().as(col(0))));
    return Optional.of(and(isOld, not(key().in(gone)), key().isNotNull()).isNotTrue());
  }

  private boolean suitsTable() {
    Expr quarterSpan = max(key()).dividedBy(lit(4)).minus(min(key()).dividedBy(lit(4)));
    Select dense = table.kept().having(quarterSpan.lt(count()), count().le(lit(MOST_ROWS)));
    return table.fetcher().type(table.key().get(0)).family() == ColumnType.Family.INTEGER
        && table.fetcher().type(stamp).family() == ColumnType.Family.TIMESTAMP
        && table.engine().exists(dense.withItems(count()));
  }

  private Expr key() {
    return table.kept(table.key().get(0));
  }
}
