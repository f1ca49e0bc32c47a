package dev.sunstone.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.WithClause;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The ports that other SQL reads, each as one entry of a WITH clause, however often it is read. */
public final class PortEntries {
  private static final int LONGEST_CHAIN = 200;
  private final IdentityHashMap<Object, String> names = new IdentityHashMap<>();
  private final Map<String, Entry> entries = new HashMap<>();
  private final Deque<String> underWay = new ArrayDeque<>();

  /** Takes the port's name for people, and the length of the longest chain that ends with it. */
  private record Entry(String port, String text, List<String> reads, int depth) {}

  /** SQL in which the names of entries stand for ports. */
  record Linked(String sql, List<String> reads) {}

  /** The name of the entry for a port, or for an input that reads one. It needs no quotes. */
  public String nameOf(Object port) {
    return names.computeIfAbsent(port, absent -> "sunstone_port_" + names.size());
  }

  public Optional<String> portOf(String name) {
    return Optional.ofNullable(entries.get(name)).map(Entry::port);
  }

  /** Makes sure that a port has its entry, and gives that entry's name. */
  String define(Object key, String port, Place place, Supplier<Linked> link) {
    String name = nameOf(key);
    if (!entries.containsKey(name)) {
      Linked linked = entering(port, place, link);
      int depth = 1 + linked.reads.stream().mapToInt(read -> entry(read).depth).max().orElse(0);
      requireShort(depth, place);
      entries.put(
          name,
          new Entry(
              port, name + " AS (" + SqlText.onOneLine(linked.sql) + ")", linked.reads, depth));
    }
    return name;
  }

  /** Links a port's SQL, unless that is how it was reached. */
  Linked entering(String port, Place place, Supplier<Linked> link) {
    if (underWay.contains(port)) {
      List<String> loop = underWay.stream().dropWhile(name -> !name.equals(port)).toList();
      throw Problem.input(
          place,
          "the ports select from each other in a loop: "
              + String.join(" -> ", Sql.concat(loop, port))
              + ". Break it.");
    }
    requireShort(underWay.size(), place);
    underWay.addLast(port);
    try {
      return link.get();
    } finally {
      underWay.removeLast();
    }
  }

  /**
   * A query that a database can run: with the entries that it needs, each after those that it
   * reads.
   */
  String close(Linked query) {
    Iterable<String> needed =
        Traverser.<String>forGraph(name -> entry(name).reads).depthFirstPostOrder(query.reads);
    return WithClause.prepend(
        Streams.stream(needed).map(name -> entry(name).text).toList(), query.sql);
  }

  private Entry entry(String name) {
    return requireNonNull(entries.get(name));
  }

  private static void requireShort(int chain, Place place) {
    if (chain > LONGEST_CHAIN) {
      throw Problem.input(
          place,
          "more than "
              + LONGEST_CHAIN
              + " ports read one another in a row. Read one of them from its stored table.");
    }
  }
}
