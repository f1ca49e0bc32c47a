package dev.sunstone.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Ordering;
import dev.sunstone.catalog.PortTable;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Labels;
import dev.sunstone.frontend.Definition;
import dev.sunstone.frontend.OpaqueSql;
import dev.sunstone.frontend.Read;
import dev.sunstone.sql.Sql;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Pair;
import org.apache.calcite.util.Util;

/**
 * The tracked plan of a product: one graph, with one {@link Named} node for each port, view and
 * CTE.
 *
 * <p>A port sees that graph narrowed to the columns that it reads, so that a flag in any other does
 * not count against it. Ports that read the same columns get the very same nodes.
 */
public final class ProductPlan {
  private final Labels labels;
  private final Flags flags;
  private final Map<Definition, LabelledTable> flaggedPorts = new HashMap<>();
  private final Map<Key, TrackedRel> nodes = new HashMap<>();
  private final Map<Definition, TrackedRel> ports = new HashMap<>();
  private final Map<List<Object>, Opaque> opaques = new HashMap<>();

  private record Key(Definition definition, ImmutableBitSet columns, List<TrackedRel> reads) {}

  /**
   * The graph of some ports.
   *
   * @param nodes each definition's node, with all the columns that any reader needs
   * @param readers how often each is read, which for one of the ports includes its own result
   */
  public record Graph(
      Map<Definition, TrackedRel> nodes, Multiset<Definition> readers, Set<Definition> ports) {}

  public ProductPlan(Labels labels, Flags flags) {
    this(labels, flags, Map.of());
  }

  /** Takes the ports that have checks of their own, each with its rows of today. */
  public ProductPlan(Labels labels, Flags flags, Map<Definition, LabelledTable> checked) {
    this.labels = labels;
    this.flags = flags;
    for (Definition port : Ordering.from(Definition.bottomUp()).sortedCopy(checked.keySet())) {
      LabelledTable today = requireNonNull(checked.get(port));
      if (flags.onAny(today) || mayComeToFail(port, flags.retested(today))) {
        flaggedPorts.put(port, today);
      }
    }
  }

  /** Whether a repair upstream may change what a port's checks look at. */
  private boolean mayComeToFail(Definition port, Set<Integer> tested) {
    if (tested.isEmpty()) {
      return false;
    }
    ProductPlan below = new ProductPlan(labels, flags);
    below.flaggedPorts.putAll(flaggedPorts);
    return below.of(port).attributes(List.copyOf(tested)).stream().anyMatch(Attribute::flagged);
  }

  public Flags flags() {
    return flags;
  }

  /** The part of the graph that one port reads. */
  public TrackedRel of(Definition port) {
    return ports.computeIfAbsent(
        port, absent -> requireNonNull(graph(List.of(port)).nodes.get(port)));
  }

  public Graph graph(List<Definition> roots) {
    Graph graph = new Graph(new HashMap<>(), HashMultiset.create(roots), Set.copyOf(roots));
    // All readers of a definition come before it, so its columns are settled when its turn comes.
    NavigableMap<Definition, ImmutableBitSet> wanted = new TreeMap<>(Definition.bottomUp());
    roots.forEach(root -> wanted.put(root, root.allColumns()));
    for (Map.Entry<Definition, ImmutableBitSet> next = wanted.lastEntry();
        next != null;
        next = wanted.lowerEntry(next.getKey())) {
      // All of a row's cells may be needed to find its flags.
      ImmutableBitSet columns =
          flaggedPorts.containsKey(next.getKey()) ? next.getKey().allColumns() : next.getValue();
      wanted.put(next.getKey(), columns);
      for (Pair<Definition, ImmutableBitSet> read : reads(next.getKey(), columns)) {
        wanted.merge(read.left, read.right, ImmutableBitSet::union);
        graph.readers.add(read.left);
      }
    }
    Function<Definition, TrackedRel> below = read -> requireNonNull(graph.nodes.get(read));
    Function<Definition, List<Integer>> columnsOf =
        read -> requireNonNull(wanted.get(read)).asList();
    wanted.forEach(
        (definition, columns) -> {
          List<TrackedRel> inputs =
              Pair.left(reads(definition, columns)).stream().map(below).toList();
          Key key = new Key(definition, columns, inputs);
          graph.nodes.put(
              definition,
              nodes.computeIfAbsent(key, absent -> node(definition, columns, below, columnsOf)));
        });
    return graph;
  }

  private static List<Pair<Definition, ImmutableBitSet>> reads(
      Definition reader, ImmutableBitSet columns) {
    if (reader.opaque().isPresent()) {
      return Sql.map(
          reader.opaque().get().inputs(),
          input -> Pair.of(input.definition(), input.definition().allColumns()));
    }
    return Read.in(reader.narrowed(columns))
        .filter(read -> read.definition().isPresent())
        .map(read -> Pair.of(read.definition().orElseThrow(), ImmutableBitSet.of(read.columns())))
        .toList();
  }

  private TrackedRel node(
      Definition definition,
      ImmutableBitSet columns,
      Function<Definition, TrackedRel> below,
      Function<Definition, List<Integer>> columnsOf) {
    TrackedRel rows;
    if (definition.opaque().isPresent()) {
      Opaque whole = opaque(definition, below);
      rows = DropAttribute.keep(whole, columns.asList(), whole.attributes(columns.asList()));
    } else {
      RelNode logical = definition.narrowed(columns);
      TrackedRel body =
          new TrackingShuttle(read -> leaf(read, logical, below, columnsOf)).rewrite(logical);
      rows = columns.isEmpty() ? DropAttribute.keep(body, List.of(), List.of()) : body;
    }
    if (flaggedPorts.containsKey(definition)) {
      rows = new OwnFlags(rows, whole(definition, requireNonNull(flaggedPorts.get(definition))));
    }
    // A sub-query has one reader, and no name.
    return definition.title().kind() == Definition.Kind.SUB_QUERY
        ? rows
        : new Named(rows, definition, columns.asList());
  }

  private Opaque opaque(Definition definition, Function<Definition, TrackedRel> below) {
    OpaqueSql sql = definition.opaque().orElseThrow();
    List<TrackedRel> inputs =
        sql.inputs().stream().map(OpaqueSql.Input::definition).map(below).toList();
    Stream<LabelledTable> writtenOut =
        flaggedPorts.values().stream()
            .filter(port -> isWrittenOut(port, sql))
            .sorted(Comparator.comparing(LabelledTable::toString));
    Stream<TrackedRel> scans =
        Stream.concat(sql.mentions().tables().stream().map(labels::of), writtenOut)
            .map(table -> whole(definition, table));
    return opaques.computeIfAbsent(
        List.of(definition, inputs),
        absent -> new Opaque(definition.cluster(), sql, Sql.concat(inputs, scans.toList())));
  }

  /** SQL with no inputs runs the ports that it reads itself. */
  private static boolean isWrittenOut(LabelledTable port, OpaqueSql sql) {
    return sql.inputs().isEmpty() && sql.mentions().readsPort(((PortTable) port.table()).entry());
  }

  private Scan whole(Definition reader, LabelledTable table) {
    return new Scan(
        reader.cluster(), table, Util.range(table.columns().size()), flags, table.toString());
  }

  private TrackedRel leaf(
      Read read,
      RelNode plan,
      Function<Definition, TrackedRel> below,
      Function<Definition, List<Integer>> columnsOf) {
    Optional<String> alias =
        Optional.of(read.alias())
            .filter(
                own ->
                    Read.in(plan)
                        .anyMatch(other -> other.readsSameAs(read) && !other.alias().equals(own)));
    if (read.table().isPresent()) {
      Table table = read.table().get();
      return new Scan(
          read.getCluster(),
          labels.of(table),
          read.columns(),
          flags,
          alias.orElse(table.toString()));
    }
    Definition definition = read.definition().orElseThrow();
    TrackedRel rows = below.apply(definition);
    List<Integer> kept = read.columns().stream().map(columnsOf.apply(definition)::indexOf).toList();
    return DropAttribute.keep(
        rows,
        kept,
        rows.attributes(kept).stream().map(each -> alias.map(each::in).orElse(each)).toList());
  }
}
