package dev.sunstone.connector;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Partitions and inheriting tables, whose rows are also those of their parents. */
public final class Inheritance {
  private final MutableGraph<List<String>> heirs = GraphBuilder.directed().build();
  private final Set<List<String>> withLooseKey = new HashSet<>();

  public boolean hasHeirs(List<String> table) {
    return heirs.nodes().contains(table) && heirs.outDegree(table) > 0;
  }

  /** A primary key holds across partitions, but not across tables that inherit. */
  public boolean enforcesKey(List<String> table) {
    return !withLooseKey.contains(table);
  }

  /** Whether one of two tables shows the other's rows. */
  public boolean shareRows(List<String> one, List<String> other) {
    return !one.equals(other) && (holds(one, other) || holds(other, one));
  }

  private boolean holds(List<String> parent, List<String> heir) {
    return hasHeirs(parent) && Graphs.reachableNodes(heirs, parent).contains(heir);
  }

  public boolean add(List<String> parent, List<String> heir, boolean isPartition) {
    if (!isPartition) {
      withLooseKey.add(parent);
    }
    return heirs.putEdge(parent, heir);
  }
}
