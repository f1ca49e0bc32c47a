package dev.sunstone.app.monitor;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import java.util.List;

/**
 * The history's tables, as the steps from each version to the next. A released step never changes.
 */
final class HistorySchema {
  static final ImmutableList<String> STEPS =
      ImmutableList.of(
          """
          CREATE TABLE sunstone_runs (
            id BIGINT PRIMARY KEY, product TEXT NOT NULL, at_millis BIGINT NOT NULL, is_retry INTEGER NOT NULL,
            quality DOUBLE PRECISION, levels TEXT NOT NULL, report TEXT);
          CREATE INDEX sunstone_runs_by_time ON sunstone_runs (product, at_millis);
          CREATE TABLE sunstone_breaches (
            product TEXT NOT NULL, level TEXT NOT NULL, since_millis BIGINT NOT NULL, PRIMARY KEY (product, level));
          CREATE TABLE sunstone_incidents (
            product TEXT NOT NULL, id BIGINT NOT NULL, cause TEXT NOT NULL, is_detected INTEGER NOT NULL,
            began_millis BIGINT NOT NULL, opened_millis BIGINT NOT NULL, closed_millis BIGINT, details TEXT NOT NULL,
            PRIMARY KEY (product, id));
          CREATE TABLE sunstone_alerts (id BIGINT PRIMARY KEY, product TEXT NOT NULL, body TEXT NOT NULL)\
          """);

  private HistorySchema() {}

  /** Takes the steps that are missing, inside the caller's transaction. */
  static void upgrade(HistoryStore store, List<String> steps) {
    store.update("CREATE TABLE IF NOT EXISTS sunstone_version (version INTEGER NOT NULL)");
    int version = store.version(steps.size());
    for (int next = version + 1; next <= steps.size(); next++) {
      Splitter.on(';').split(steps.get(next - 1)).forEach(store::update);
      store.update("INSERT INTO sunstone_version VALUES (?)", next);
    }
  }

  /** Whether a reader, which may lack the right to write, can do without an upgrade. */
  static boolean isCurrent(HistoryStore store) {
    return store.version(STEPS.size()) == STEPS.size();
  }
}
