package dev.sunstone.analysis.whatif;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.check.RowTests.NUMBER;
import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.eval.compare.Masks.MASK;
import static dev.sunstone.sql.Dsl.FALSE;
import static dev.sunstone.sql.Dsl.bitOr;
import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.cols;
import static dev.sunstone.sql.Dsl.equal;
import static dev.sunstone.sql.Dsl.hash;
import static dev.sunstone.sql.Dsl.list;
import static dev.sunstone.sql.Dsl.lit;
import static dev.sunstone.sql.Dsl.not;
import static dev.sunstone.sql.Dsl.oneIf;
import static dev.sunstone.sql.Dsl.or;
import static dev.sunstone.sql.Dsl.orderBy;
import static dev.sunstone.sql.Dsl.rowNumber;
import static dev.sunstone.sql.Dsl.select;
import static dev.sunstone.sql.Dsl.sum;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.FluentIterable;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.eval.damage.Mishap;
import dev.sunstone.eval.damage.Probes;
import dev.sunstone.eval.damage.Strikes;
import dev.sunstone.eval.damage.Trial;
import dev.sunstone.eval.worlds.Sharing;
import dev.sunstone.eval.worlds.Worlds;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;

/**
 * Runs guards on one table's damaged rows. Those that need only the struck row see each row of the
 * sample, and the others a part of it, in {@link Probes}.
 */
final class Catches {
  /** So many probes and their background make a quarter of a batch. */
  private static final int GROUP = 14;

  private static final String TOO_LARGE = "the column's type";
  private static final Expr BEFORE = col("before");

  private final Run run;
  private final Guards guards;
  private final Strikes strikes;
  private final LabelledTable table;
  private final List<Integer> all;
  private final Supplier<Relation> pool;
  private final Supplier<Relation> numbered = Suppliers.memoize(this::number);
  private final Supplier<List<Long>> ids = Suppliers.memoize(this::listIds);

  /**
   * What a trial's strikes come to, by their rows' identities.
   *
   * @param struck those that change anything, in a random order
   * @param noticed by the name of each guard that notices some
   */
  record Seen(List<Long> struck, SetMultimap<String, Long> noticed) {
    Set<Long> caught() {
      return Set.copyOf(noticed.values());
    }
  }

  Catches(Run run, Guards guards, Strikes strikes) {
    this.run = run;
    this.guards = guards;
    this.strikes = strikes;
    this.table = strikes.table();
    this.all = strikes.target().allColumns();
    this.pool = Suppliers.memoize(() -> Probes.pool(strikes));
  }

  /** What the guards that need only the struck row see. */
  Seen onRows(Trial trial, List<Guard> among) {
    SetMultimap<String, Long> noticed = LinkedHashMultimap.create();
    if (trial.column().isEmpty()) {
      return new Seen(ids.get(), noticed);
    }
    int column = trial.column().getAsInt();
    Relation today = numbered.get();
    Relation after =
        select(NUMBER.of("n"), cols(all).of("d"))
            .from(strikes.damaged(trial, all, today).as("d"))
            .join(today.as("n"), equal("n", "d", ID));
    Expr cell = col(column).comparable(table.columns().get(column).type());
    Expr overflows =
        trial.mishap().kind() == Mishap.Kind.SCALE
            ? strikes.overflows(trial.mishap(), column)
            : FALSE;
    List<Long> struck = new ArrayList<>();
    table
        .engine()
        .list(
            select(ID.of("r"), overflows.isTrue())
                .from(today.as("r"))
                .leftJoin(after.as("a"), equal("a", "r", NUMBER))
                .where(
                    or(
                        NUMBER.of("a").isNull(),
                        cell.of("r").isDistinctFrom(cell.of("a")),
                        overflows))
                .orderBy(NUMBER.of("r")),
            row ->
                struck.add(row.getLong(1))
                    && row.getBoolean(2)
                    && noticed.put(TOO_LARGE, row.getLong(1)));
    for (Guard.OfRow guard : Iterables.filter(among, Guard.OfRow.class)) {
      Optional<Set<Integer>> found = table.tests().meeting(guard.fails(), after);
      if (found.isEmpty()) {
        guards.noteRefusal(guard.name(), guard.meaning(), "the engine refuses its condition");
      }
      Set<Integer> failing = found.orElse(Set.of());
      Set<Integer> already =
          failing.isEmpty()
              ? failing
              : table.tests().meeting(guard.fails(), today).orElse(Set.of());
      Sets.difference(failing, already)
          .forEach(number -> noticed.put(guard.name(), ids.get().get(number - 1)));
    }
    return new Seen(struck, noticed);
  }

  /**
   * Which of some rows the other guards notice, for each trial. The backgrounds range evenly from
   * none to the whole rate, as the strikes that come before one in its world do.
   */
  Map<Trial, SetMultimap<String, Long>> inWorlds(
      Map<Trial, List<Long>> probed, Function<Trial, List<Guard>> among) {
    Map<Trial, SetMultimap<String, Long>> noticed =
        Maps.toMap(probed.keySet(), any -> LinkedHashMultimap.create());
    List<List<Probes.Group>> batches = new ArrayList<>();
    probed.forEach(
        (trial, rows) -> {
          boolean isFelt = among.apply(trial).stream().anyMatch(Guard.OfTables.class::isInstance);
          List<List<Long>> parts = isFelt ? Lists.partition(rows, GROUP) : List.of();
          Ord.forEach(
              parts,
              (part, i) ->
                  add(
                      new Probes.Group(trial, part, strikes.rate() * (i + 0.5) / parts.size()),
                      batches));
        });
    batches.forEach(groups -> probe(new Probes(strikes, pool.get(), groups), among, noticed));
    return noticed;
  }

  private static void add(Probes.Group group, List<List<Probes.Group>> batches) {
    if (batches.isEmpty()
        || Util.last(batches).stream().mapToInt(Probes.Group::worlds).sum() + group.worlds()
            > Masks.MOST) {
      batches.add(new ArrayList<>());
    }
    Util.last(batches).add(group);
  }

  private void probe(
      Probes probes,
      Function<Trial, List<Guard>> among,
      Map<Trial, SetMultimap<String, Long>> noticed) {
    List<Guard.OfTables> felt =
        FluentIterable.from(probes.groups())
            .transformAndConcat(group -> among.apply(group.trial()))
            .filter(Guard.OfTables.class)
            .toSet()
            .asList();
    ProductPlan plan = new ProductPlan(run.labels(), probes);
    Sharing sharing =
        Sharing.of(
            plan.graph(Sql.map(felt, guard -> guard.plan().get().orElseThrow().definition())),
            false);
    try (Worlds worlds = new Worlds(run.source(), probes, probes.count(), sharing)) {
      for (Guard.OfTables guard : felt) {
        Guard.Planned query = guard.plan().get().orElseThrow();
        Shape shape = new Shape(query.columns(), List.of(), Map.of());
        try {
          worlds
              .of(new Port(plan.of(query.definition()), guard.name(), shape))
              .read(
                  new Batch(0, probes.count()),
                  rows -> record(probes, guard, raising(probes, guard, rows), among, noticed));
        } catch (Problem failure) {
          failure.rethrowIfOfSource();
          oneByOne(probes, guard, failure, noticed);
        }
      }
    }
  }

  /** One trial may break a guard's SQL, which must not hide what it sees of the others. */
  private void oneByOne(
      Probes probes, Guard guard, Problem failure, Map<Trial, SetMultimap<String, Long>> noticed) {
    Collection<Collection<Probes.Group>> byTrial =
        Multimaps.index(probes.groups(), Probes.Group::trial).asMap().values();
    if (byTrial.size() == 1) {
      guards.noteRefusal(guard.name(), guard.meaning(), failure.reason());
      return;
    }
    for (Collection<Probes.Group> own : byTrial) {
      probe(
          new Probes(strikes, pool.get(), List.copyOf(own)),
          trial -> guard.feels(trial) ? List.of(guard) : List.of(),
          noticed);
    }
  }

  private static void record(
      Probes probes,
      Guard guard,
      long worlds,
      Function<Trial, List<Guard>> among,
      Map<Trial, SetMultimap<String, Long>> noticed) {
    for (Ord<Probes.Group> group : Ord.zip(probes.groups())) {
      for (Ord<Long> row : Ord.zip(group.e.rows())) {
        if ((worlds >> (probes.start(group.i) + 1 + row.i) & 1) == 1
            && among.apply(group.e.trial()).contains(guard)) {
          requireNonNull(noticed.get(group.e.trial())).put(guard.name(), row.e);
        }
      }
    }
  }

  /** The mask of the worlds in which something has more flags than in their background alone. */
  private long raising(Probes probes, Guard.OfTables guard, Relation failures) {
    List<Exprs> pairs = new ArrayList<>();
    for (Ord<Probes.Group> group : Ord.zip(probes.groups())) {
      int start = probes.start(group.i);
      Util.range(group.e.rows().size())
          .forEach(row -> pairs.add(list(Masks.only(start + 1 + row), Masks.only(start))));
    }
    int last = guard.plan().get().orElseThrow().columns().size() - 1;
    Expr change = oneIf(MASK.bitAnd(BIT).ne(0)).minus(oneIf(MASK.bitAnd(BEFORE).ne(0)));
    Select changed =
        select(BIT, hash(cols(last)).as("what"), col(last).times(change).as("more"))
            .from(failures)
            .join(new Relation.Values(pairs).as("p", List.of("bit", "before")))
            .where(change.ne(0));
    if (guard.keyWidth().isPresent()) {
      // A row that fails today has its flag already, whatever becomes of its cells.
      Expr key = hash(cols(guard.keyWidth().getAsInt()));
      changed =
          changed.where(
              or(
                  MASK.bitAnd(lit(1)).ne(0),
                  not(key.in(select(key).from(failures).where(MASK.bitAnd(lit(1)).ne(0))))));
    }
    Relation raised =
        select(BIT).from(changed).groupBy(BIT, col("what")).having(sum(col("more")).gt(0));
    return table.engine().one(select(bitOr(BIT)).from(raised), row -> row.getLong(1));
  }

  private Relation number() {
    Expr number =
        rowNumber(orderBy(strikes.target().lot("probe"), ID)).cast(new ColumnType("INTEGER"));
    return select(cols(all), ID, lit(0).as(Strikes.WORLD), number.as(NUMBER))
        .from(strikes.target().sample())
        .kept();
  }

  private List<Long> listIds() {
    return table
        .engine()
        .list(select(ID).from(numbered.get()).orderBy(NUMBER), row -> row.getLong(1));
  }
}
