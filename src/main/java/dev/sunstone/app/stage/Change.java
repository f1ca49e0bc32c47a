package dev.sunstone.app.stage;

import java.util.List;

/**
 * What brings one table of the copy to the cut-off: some rows go, and the pulled ones come.
 *
 * @param going SQL for whether a row of the copy, called {@code kept}, goes
 * @param pulled a scratch table with the table's columns by position
 * @param bookkeeping statements that belong in the same transaction
 */
record Change(String how, String going, String pulled, List<String> bookkeeping) {
  static Change whole(String how, CopiedTable table, List<String> bookkeeping) {
    return new Change(how, "TRUE", table.pullAll(table.fetcher().name(), List.of()), bookkeeping);
  }
}
