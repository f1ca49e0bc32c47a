package dev.sunstone.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.TableNames;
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
import java.util.function.Supplier;

/** The ports that other SQL reads. Each is defined once, and its readers hold only its name. */
public final class PortEntries {
  private static final String PREFIX = "sunstone_port_";
  private static final int LONGEST_CHAIN = 200;

  private final IdentityHashMap<Object, String> names = new IdentityHashMap<>();
  private final Map<String, Entry> entries = new HashMap<>();
  private final Deque<String> underWay = new ArrayDeque<>();

  /**
   * A port's definition.
   *
   * @param port its name for people
   * @param reads the names of the entries that its SQL reads
   * @param depth the length of the longest chain that ends with it
   */
  public record Entry(String name, String port, String sql, List<String> reads, int depth) {}

  /** The name of the entry for a port, or for an input that reads one. It needs no quotes. */
  public String nameOf(Object port) {
    return names.computeIfAbsent(port, absent -> PREFIX + names.size());
  }

  public Entry entry(String name) {
    return requireNonNull(entries.get(name));
  }

  /** The names of the entries that linked SQL reads itself. */
  public List<String> readBy(String sql) {
    return sql.contains(PREFIX)
        ? TableNames.plain(sql).stream().filter(entries::containsKey).sorted().toList()
        : List.of();
  }

  /** The entries that it reads at any depth, each after those that it reads. */
  public List<Entry> below(String sql) {
    return below(readBy(sql));
  }

  public List<Entry> below(List<String> read) {
    return Streams.stream(
            Traverser.<String>forGraph(name -> entry(name).reads).depthFirstPostOrder(read))
        .map(this::entry)
        .toList();
  }

  /** The query with a WITH entry for each, for SQL that must stand alone as text. */
  public String close(String sql) {
    return WithClause.prepend(
        Sql.map(below(sql), entry -> entry.name + " AS (" + SqlText.onOneLine(entry.sql) + ")"),
        sql);
  }

  /** Makes sure that a port has its entry, and gives that entry's name. */
  String define(Object key, String port, Place place, Supplier<String> link) {
    String name = nameOf(key);
    if (!entries.containsKey(name)) {
      String sql = entering(port, place, link);
      List<String> reads = readBy(sql);
      int depth = 1 + reads.stream().mapToInt(read -> entry(read).depth).max().orElse(0);
      requireShort(depth, place);
      entries.put(name, new Entry(name, port, sql, reads, depth));
    }
    return name;
  }

  /** Links a port's SQL, and refuses a port that reads itself. */
  String entering(String port, Place place, Supplier<String> link) {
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
