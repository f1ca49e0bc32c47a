package dev.sunstone.app.stage;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import java.util.List;
import java.util.Optional;

/**
 * What brings one table of the copy to the cut-off: some rows go, and the pulled ones come.
 *
 * @param going whether a row of {@link CopiedTable#kept()} goes
 * @param pulled the table's columns by position
 * @param seen the positions of the table's log that have then been read, if it has one
 */
record Change(String how, Expr going, Relation pulled, Optional<Relation> seen) {
  static Change whole(String how, CopiedTable table, Optional<Relation> seen) {
    return new Change(how, TRUE, table.pullAll(table.fetcher().name(), List.of()), seen);
  }
}
