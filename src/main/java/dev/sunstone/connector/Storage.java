package dev.sunstone.connector;

import com.google.common.collect.Ordering;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import com.google.common.math.IntMath;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/**
 * The one pass that decides, for a statement, which relations are computed once. It looks at the
 * graph alone. The engine then says how: as a table, a checkpoint or an entry of the WITH clause.
 */
final class Storage {
  /** Has every relation printed where it is read. */
  static final Storage NONE = new Storage(Map.of(), Integer.MAX_VALUE);

  /** Parsers refuse SQL that nests deeply, so what lies lower goes into the WITH clause. */
  private static final int DEEPEST_NESTING = 12;

  /** A guess, since it is not looked into. */
  static final int STEPS_OF_A_USERS_QUERY = 20;

  /** What becomes of a relation. */
  enum Fate {
    INLINE,
    /** It is written once, in the WITH clause, and computed wherever it is read. */
    NAMED,
    ONCE_A_STATEMENT,
    ONCE_A_RUN
  }

  private final Map<Relation, Relation.Table> tables;
  private final int mostSteps;
  private final IdentityHashMap<Relation, Integer> steps = new IdentityHashMap<>();
  private final IdentityHashMap<Relation, Fate> fates = new IdentityHashMap<>();
  private final IdentityHashMap<Relation, Integer> reads = new IdentityHashMap<>();
  private final IdentityHashMap<Relation, Boolean> costly = new IdentityHashMap<>();
  private final IdentityHashMap<Relation, Integer> heights = new IdentityHashMap<>();
  private final List<Relation> bottomUp = new ArrayList<>();
  private boolean readsKeptRows;

  private Storage(Map<Relation, Relation.Table> tables, int mostSteps) {
    this.mostSteps = mostSteps;
    this.tables = tables;
  }

  /** Takes the relations that the engine has stored already, by identity. */
  static Storage of(Relation statement, Map<Relation, Relation.Table> tables, int mostSteps) {
    Storage storage = new Storage(tables, mostSteps);
    storage.count(statement);
    storage.bottomUp.forEach(storage::decide);
    storage.fates.remove(statement, Fate.NAMED);
    return storage;
  }

  Fate fate(Relation rows) {
    return fates.getOrDefault(rows, Fate.INLINE);
  }

  /** The table that has a relation's rows, or else the relation. */
  Relation stored(Relation rows) {
    Relation.Table table = tables.get(rows);
    return table == null ? rows : table;
  }

  /** Those with one of these fates, each after those that it reads. */
  List<Relation> with(Set<Fate> wanted) {
    return bottomUp.stream().filter(rows -> wanted.contains(fate(rows))).toList();
  }

  /** Whether the statement reads a relation that is computed once, for it or for the run. */
  boolean sharesRows() {
    return readsKeptRows || !computedOnce().isEmpty();
  }

  List<Relation> computedOnce() {
    return with(Set.of(Fate.ONCE_A_STATEMENT, Fate.ONCE_A_RUN));
  }

  private void count(Relation rows) {
    readsKeptRows |= tables.containsKey(rows);
    if (!(stored(rows) instanceof Relation.Table) && reads.merge(rows, 1, Integer::sum) == 1) {
      inputs(rows).forEach(this::count);
      bottomUp.add(rows);
    }
  }

  private void decide(Relation rows) {
    List<Relation> inputs = inputs(rows);
    if (mostSteps < Integer.MAX_VALUE) {
      limitSteps(rows, inputs);
    }
    boolean isCostly =
        !(rows instanceof Relation.Marked)
            && (works(rows)
                || inputs.stream().anyMatch(input -> costly.getOrDefault(input, false)));
    int height = 1 + inputs.stream().mapToInt(in -> heights.getOrDefault(in, 0)).max().orElse(0);
    boolean isReadAgain = reads.getOrDefault(rows, 1) > 1;
    Relation.Computed mark = rows instanceof Relation.Marked marked ? marked.computed() : null;
    boolean isPort = mark == Relation.Computed.AS_A_DEFINITION;
    if (mark == Relation.Computed.ONCE_A_RUN) {
      fates.put(rows, Fate.ONCE_A_RUN);
    } else if (mark == Relation.Computed.ONCE_A_STATEMENT
        || (isReadAgain && (isCostly || isPort))) {
      fates.put(rows, Fate.ONCE_A_STATEMENT);
    } else {
      costly.put(rows, isCostly);
      if (isPort || (isReadAgain && height > 1) || height > DEEPEST_NESTING) {
        fates.put(rows, Fate.NAMED);
      } else {
        heights.put(rows, height);
      }
    }
  }

  /** Has the largest inputs computed first, until what is left fits in one statement. */
  private void limitSteps(Relation rows, List<Relation> inputs) {
    int own =
        rows instanceof Relation.UserQuery
            ? STEPS_OF_A_USERS_QUERY
            : rows instanceof Relation.Marked || !works(rows) ? 0 : 1;
    IntSupplier total = () -> inputs.stream().map(this::steps).reduce(own, IntMath::saturatedAdd);
    for (Relation input : Ordering.natural().onResultOf(this::steps).reverse().sortedCopy(inputs)) {
      if (total.getAsInt() > mostSteps && steps(input) > 1) {
        fates.put(input, Fate.ONCE_A_STATEMENT);
      }
    }
    steps.put(rows, total.getAsInt());
  }

  private int steps(Relation rows) {
    return fate(rows).compareTo(Fate.NAMED) > 0 ? 1 : steps.getOrDefault(rows, 1);
  }

  /** Whether it does more than pick columns and rows by Sunstone's own cheap operations. */
  private static boolean works(Relation rows) {
    if (!(rows instanceof Select select)) {
      return !(rows instanceof Relation.Series || rows instanceof Relation.Values);
    }
    return select.from().size() > 1
        || select.from().stream().anyMatch(From.Joined.class::isInstance)
        || !select.grouping().equals(Select.Grouping.NONE)
        || !select.order().equals(Select.Order.NONE)
        || parts(select)
            .anyMatch(
                part ->
                    part instanceof Expr.User
                        || part instanceof Expr.SubQuery
                        || (part instanceof Expr.Call call
                            && call.op().gives() == Op.Gives.AGGREGATE));
  }

  /** What it reads, once for each place. */
  private static List<Relation> inputs(Relation rows) {
    List<Relation> inputs = new ArrayList<>();
    if (rows instanceof Select select) {
      addInputs(select, inputs);
    } else if (rows instanceof Relation.Union union) {
      inputs.addAll(union.branches());
    } else if (rows instanceof Relation.Except except) {
      inputs.addAll(List.of(except.left(), except.right()));
    } else if (rows instanceof Relation.UserQuery query) {
      inputs.addAll(query.names().values());
    } else if (rows instanceof Relation.ByName named) {
      inputs.add(named.rows());
    } else if (rows instanceof Relation.Marked marked) {
      inputs.add(marked.rows());
    }
    return inputs;
  }

  /** A sub-query may read the outer row, and so stays where it is. Only what it reads counts. */
  private static void addInputs(Select select, List<Relation> inputs) {
    items(select)
        .filter(item -> !(item instanceof From.Joined))
        .forEach(
            item -> inputs.add(item instanceof From.Aliased own ? own.rows() : (Relation) item));
    for (Expr part : parts(select).toList()) {
      if (part instanceof Expr.User user) {
        inputs.addAll(user.names().values());
      } else if (part instanceof Expr.SubQuery query && query.rows() instanceof Select inner) {
        addInputs(inner, inputs);
      } else if (part instanceof Expr.SubQuery query) {
        inputs.add(query.rows());
      }
    }
  }

  /** Every expression of its own clauses, with all that they are made of. */
  static Stream<Expr> parts(Select select) {
    Stream<Exprs> joins =
        items(select).map(item -> item instanceof From.Joined join ? join.on() : Exprs.NONE);
    Select.Grouping grouping = select.grouping();
    return Stream.concat(
            Stream.of(
                select.items(),
                select.where(),
                grouping.keys(),
                grouping.having(),
                select.order().keys()),
            joins)
        .flatMap(Exprs::stream)
        .flatMap(Expr::parts);
  }

  private static Stream<From> items(Select select) {
    return Streams.stream(
        Traverser.<From>forTree(
                item ->
                    item instanceof From.Joined join
                        ? List.of(join.left(), join.right())
                        : List.of())
            .depthFirstPreOrder(select.from()));
  }
}
