package dev.sunstone.source;

import com.google.common.collect.ImmutableList;
import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import dev.sunstone.sql.Sql;
import java.util.List;

/** The SQL that a query stands on. */
public final class Definitions {
  private Definitions() {}

  /** The query's own, and that of all the ports and views that it may read. */
  public static List<String> under(Source source, String sql) {
    SuccessorsFunction<String> named =
        own ->
            Sql.concat(
                Sql.map(source.ports().readBy(own), entry -> source.ports().entry(entry).sql()),
                source.catalog().namedIn(own).stream()
                    .flatMap(table -> source.expansion(table).stream())
                    .toList());
    return ImmutableList.copyOf(Traverser.forGraph(named).breadthFirst(sql));
  }
}
