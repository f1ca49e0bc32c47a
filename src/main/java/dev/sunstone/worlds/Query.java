package dev.sunstone.worlds;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.sunstone.count.Masks;
import dev.sunstone.engine.Dialect;
import dev.sunstone.engine.Engine;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One statement under construction: its WITH clause, and the worlds that it covers. */
final class Query {
  private static final Pattern REFERENCE = Pattern.compile("\\bq\\d+\\b");

  private final Engine engine;
  private final Dialect dialect;
  private final Set<String> stored = new HashSet<>();
  private final Masks masks;
  private final Map<String, String> subQueries = new LinkedHashMap<>();

  private int aliases;

  Query(Engine engine, Masks masks) {
    this.engine = engine;
    this.dialect = engine.dialect();
    this.masks = masks;
  }

  Dialect dialect() {
    return dialect;
  }

  Masks masks() {
    return masks;
  }

  String alias() {
    return "a" + aliases++;
  }

  /** Names a sub-query. It is computed once if it is read more than once. */
  String with(String select) {
    String name = "q" + subQueries.size();
    subQueries.put(name, select);
    return name;
  }

  Relation name(Block block) {
    return union(List.of(block));
  }

  Relation union(List<Block> blocks) {
    int width = blocks.get(0).fields().size();
    Set<Integer> drawn =
        IntStream.range(0, width)
            .filter(i -> blocks.stream().anyMatch(block -> block.fields().get(i).drawn() != null))
            .boxed()
            .collect(Collectors.toCollection(TreeSet::new));
    boolean identified = blocks.stream().allMatch(block -> block.id() != null);
    List<String> selects = new ArrayList<>();
    for (Block block : blocks) {
      List<String> items = new ArrayList<>(Sql.asColumns(block.values()));
      drawn.forEach(
          i -> items.add(Objects.toString(block.fields().get(i).drawn(), "FALSE") + " AS d" + i));
      if (identified) {
        items.add(block.id() + " AS id");
      }
      selects.add(block.select(Sql.concat(items, mask(block) + " AS m")));
    }
    return new Relation(
        with(Sql.unionAll(selects)),
        width,
        drawn,
        blocks.stream().anyMatch(block -> block.mask() != null),
        identified);
  }

  Block open(Relation relation) {
    String alias = alias();
    List<Block.Field> fields =
        IntStream.range(0, relation.width())
            .mapToObj(
                i ->
                    new Block.Field(
                        alias + "." + Sql.column(i),
                        relation.drawn().contains(i) ? alias + ".d" + i : null))
            .toList();
    return new Block(
        dialect,
        List.of(relation.name() + " AS " + alias),
        List.of(),
        fields,
        relation.masked() ? alias + ".m" : null,
        relation.identified() ? alias + ".id" : null);
  }

  String mask(Block block) {
    return Objects.requireNonNullElse(block.mask(), masks.full());
  }

  /**
   * Makes the masks within each group either all full or all of one world, so that an operator can
   * treat the mask as one more key. Only the groups that hold a partial mask are copied by world.
   */
  Relation spread(Relation rows, List<Integer> groupBy) {
    if (!rows.masked()) {
      return rows;
    }
    Spread parts = divide(rows, groupBy);
    return rows.named(
        with(
            Sql.unionAll(
                List.of(
                    "SELECT * FROM " + parts.untouched().name(),
                    "SELECT * FROM " + parts.byWorld().name()))));
  }

  /**
   * The rows of groups that are alike in every world, and a copy of the others' for each of their
   * worlds.
   */
  record Spread(Relation untouched, Relation byWorld) {}

  Spread divide(Relation rows, List<Integer> groupBy) {
    List<String> keys = Sql.map(groupBy, Sql::column);
    String touched =
        with(
            "SELECT DISTINCT %s FROM %s WHERE m <> %s"
                .formatted(
                    Sql.list(Sql.concat(keys, "TRUE AS touched")), rows.name(), masks.full()));
    String isTouched =
        "EXISTS (SELECT 1 FROM %s AS t WHERE %s)".formatted(touched, dialect.agree("t", "r", keys));
    List<String> payload = Sql.map(rows.payload(), column -> "r." + column);
    String once =
        "SELECT %s FROM %s AS r WHERE NOT %s"
            .formatted(Sql.list(Sql.concat(payload, "r.m")), rows.name(), isTouched);
    String byWorld =
        "SELECT %s FROM (SELECT * FROM %s AS r WHERE %s) AS r JOIN %s AS w ON (r.m & w.bit) <> 0"
            .formatted(
                Sql.list(Sql.concat(payload, "w.bit AS m")),
                rows.name(),
                isTouched,
                masks.worlds(dialect, 0));
    return new Spread(rows.named(with(once)), rows.named(with(byWorld)));
  }

  /** The whole statement, with the sub-queries that it needs. */
  String finish(String select) {
    if (!engine.sharesWithItems()) {
      Multiset<String> reads = reads(select);
      for (String name : List.copyOf(subQueries.keySet())) {
        if (reads.count(name) > 1 && stored.add(name)) {
          subQueries.put(name, "SELECT * FROM " + engine.store(unstored("SELECT * FROM " + name)));
        }
      }
    }
    return unstored(select);
  }

  /** As {@link #finish}, but sure to compute nothing yet. */
  String unstored(String select) {
    Multiset<String> reads = reads(select);
    List<String> items = new ArrayList<>();
    subQueries.forEach(
        (name, subQuery) -> {
          if (reads.contains(name)) {
            items.add(dialect.withItem(name, subQuery, reads.count(name) > 1));
          }
        });
    return items.isEmpty() ? select : "WITH " + String.join(",\n", items) + "\n" + select;
  }

  private Multiset<String> reads(String select) {
    Multiset<String> reads = HashMultiset.create(references(select));
    for (String name : Lists.reverse(List.copyOf(subQueries.keySet()))) {
      if (reads.contains(name)) {
        reads.addAll(references(requireNonNull(subQueries.get(name))));
      }
    }
    return reads;
  }

  private static List<String> references(String sql) {
    return REFERENCE.matcher(sql).results().map(MatchResult::group).toList();
  }
}
