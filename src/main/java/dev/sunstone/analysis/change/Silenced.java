package dev.sunstone.analysis.change;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.each;
import static dev.sunstone.sql.Dsl.or;
import static dev.sunstone.sql.Dsl.select;
import static dev.sunstone.sql.Dsl.selectAll;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.sunstone.analysis.whatif.Guard;
import dev.sunstone.analysis.whatif.TrialName;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;

/**
 * Finds the checks that fail on today's data in the base, and whose failures nothing flags now. No
 * trial shows those, since it takes today's data as right.
 */
record Silenced(Version version, Version base) {
  private static final int MOST_ROWS = 10_000;

  /** How many rows each has stopped flagging, up to a limit, by its name. */
  Map<String, Long> find() {
    Map<String, Long> found = new LinkedHashMap<>();
    for (Guard guard : base.guardsBeyond(version)) {
      Optional<TableCheck> onRows =
          base.run().checks().stream()
              .filter(check -> check.name().equals(guard.name()) && check.gap().isEmpty())
              .findFirst();
      found.putIfAbsent(
          guard.name(), onRows.map(this::unflagged).orElseGet(() -> unmatched(guard)));
    }
    return ImmutableMap.copyOf(Maps.filterValues(found, rows -> rows > 0));
  }

  /** The rows that the check flags, that this version has too, and that it leaves unflagged. */
  private long unflagged(TableCheck check) {
    Optional<LabelledTable> now = version.table(TrialName.of(check.table().table()));
    if (now.isEmpty() || check.flagged() == 0) {
      return 0;
    }
    Relation flagged =
        select(ID.asText())
            .from(rows(base, check.table()))
            .where(check.failed())
            .orderBy(ID)
            .limit(MOST_ROWS);
    List<List<@Nullable String>> ids =
        base.run().engine().list(flagged, row -> Engine.cells(row, 1, 1));
    Engine engine = version.run().engine();
    Relation listed = engine.load(1, sink -> Failable.stream(ids).forEach(sink::add));
    Exprs fails = each(now.get().tableChecks(), TableCheck::failed);
    return engine.count(
        select(ID)
            .from(rows(version, now.get()))
            .where(ID.in(select(col(0).asBigint()).from(listed)), or(fails).isNotTrue()));
  }

  /** A query has no rows in common with another, so any new one that fails may be its heir. */
  private long unmatched(Guard guard) {
    boolean hasHeir =
        version.guardsBeyond(base).stream().anyMatch(other -> failures(version, other) > 0);
    return hasHeir ? 0 : failures(base, guard);
  }

  private static long failures(Version own, Guard guard) {
    if (!(guard instanceof Guard.OfTables query) || query.plan().get().isEmpty()) {
      return 0;
    }
    Expr flags = col(query.plan().get().get().columns().size() - 1);
    Relation rows =
        selectAll(
            own.run()
                .source()
                .runnable(query.sql())
                .as("failing", Sql.columns(query.plan().get().get().columns().size())));
    return own.run().engine().count(selectAll(rows).where(flags.gt(0)).limit(MOST_ROWS));
  }

  private static Relation rows(Version own, LabelledTable table) {
    return own.experiment().target(table).rows(List.of());
  }
}
