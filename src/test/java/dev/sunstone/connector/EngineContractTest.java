package dev.sunstone.connector;

import static dev.sunstone.connector.OpCases.B;
import static dev.sunstone.connector.OpCases.G;
import static dev.sunstone.connector.OpCases.ID;
import static dev.sunstone.connector.OpCases.N;
import static dev.sunstone.connector.OpCases.S;
import static dev.sunstone.connector.OpCases.X;
import static dev.sunstone.sql.Dsl.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Sets;
import dev.sunstone.catalog.Table;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Product;
import dev.sunstone.product.ProductReader;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Template;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import dev.sunstone.support.ServerCopy;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.JoinRelType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What the rest of Sunstone relies on, in every one of the {@link TestedEngine}s. */
@ParameterizedClass
@EnumSource(TestedEngine.class)
class EngineContractTest {
  /** These need more than a select list, and have tests of their own. */
  private static final Set<Op> TESTED_APART = Set.of(Op.EACH_OF, Op.COMPARABLE, Op.RESTORED);

  private static final Expr R = col("r");

  @TempDir static Path folder;
  private static Path product;
  private static Callable<List<String>> contents;
  private static Source source;
  private static Engine engine;
  private static Relation table;
  private static Answers answers;

  @Parameter TestedEngine tested;

  @BeforeParameterizedClassInvocation
  static void open(TestedEngine tested) throws Exception {
    source = null;
    Path own = folder.resolve(tested.name());
    String url = "jdbc:duckdb:" + own.resolve("source.duckdb");
    product = new Folder(own).product(url, "");
    Folder.execute(url, OpCases.TABLE);
    contents = () -> Sql.map(Folder.contents(own).entrySet(), Object::toString);
    if (tested.server != null) {
      Server.Database database = ServerCopy.load(tested.server, product, own);
      // The owner could write, so only Sunstone stands in the way.
      product =
          new Folder(own)
              .product(
                  database.inPlace().replace(database.readerUrl(), database.ownerUrl()),
                  tested == TestedEngine.POSTGRES_WITHOUT_SCRATCH ? "scratch: none" : "");
      contents =
          () -> {
            try (Session session = database.session()) {
              return session.read(
                  tested.listsTables, List.of(), rows -> Engine.all(rows, Answers::row));
            }
          };
    }
    source = openSource(product);
    engine = source.engine();
    table = tableOf(source);
    answers = new Answers(engine, tested.absent);
  }

  @AfterParameterizedClassInvocation
  static void close() {
    Optional.ofNullable(source).ifPresent(Source::close);
  }

  @Test
  void everyOperationHasACase() {
    Stream<OpCases.Case> cases =
        Stream.concat(
            OpCases.ofRows(table).stream().flatMap(List::stream), OpCases.ofGroups().stream());
    Set<Op> untested = new HashSet<>(Sets.complementOf(TESTED_APART, Op.class));
    cases.flatMap(OpCases.Case::ops).forEach(untested::remove);
    assertThat(untested).isEmpty();
  }

  @Test
  void operationsGiveTheExpectedValues() {
    List<String> faults = new ArrayList<>();
    for (List<OpCases.Case> cases : OpCases.ofRows(table)) {
      faults.addAll(answers.faults(cases, select().from(table.as("r")).orderBy(ID.of("r"))));
    }
    faults.addAll(answers.faults(OpCases.ofGroups(), select().from(table).groupBy(G).orderBy(G)));
    assertThat(faults).isEmpty();
  }

  @Test
  void aSecondRowOfASingleValueIsAFaultOfTheValues() {
    Relation two =
        select(Op.SINGLE_VALUE.of(N, N.isNotNull(), lit(EngineFault.SEVERAL_ROWS))).from(table);
    assertThatThrownBy(() -> answers.rows(two))
        .hasMessageContaining(EngineFault.SEVERAL_ROWS)
        .isInstanceOfSatisfying(
            Problem.class, fault -> assertThat(EngineFault.isAboutValues(fault)).isTrue());
    assertThat(engine.count(table)).isEqualTo(3);
  }

  @Test
  void aValueOfAnyTypeCanBeMadeComparableAndRestored() {
    Relation values = select(user(tested.awkwardValue).as(R)).from(table).where(S.isNotNull());
    ColumnType type = engine.describe(values).get(0).type();
    Relation distinct = select(R.comparable(type).as(R)).from(unionAll(values, values)).distinct();
    Select restored = select(R.restored(type).as(R)).from(distinct);
    assertThat(engine.describe(restored)).isEqualTo(engine.describe(values));
    assertThat(answers.rows(restored)).hasSize(2).hasSameElementsAs(answers.rows(values));
  }

  @Test
  void everyKindOfRelationGivesItsRows() {
    Select ids = select(ID).from(table);
    Select numbers = select(N).from(table);
    Relation under =
        new Relation.UserQuery(
            "WITH w AS (SELECT id FROM mine) SELECT id + 1 AS id FROM w -- end",
            Map.of("mine", ids.where(B).definition()));
    Relation deep = ids;
    for (int level = 0; level < 30; level++) {
      deep = select(ID.plus(1).as(ID)).from(deep);
    }
    Map<Relation, String> cases = new LinkedHashMap<>();
    cases.put(numbers.distinct(), "- -4 7");
    cases.put(select(lit(5).as(ID)), "5");
    cases.put(select(count().as(N)).from(table).groupBy(G).having(sum(ID).gt(2)), "2");
    cases.put(ids.orderBy(ID.desc()).limit(1).offset(1), "2");
    cases.put(ids.orderBy(ID).offset(2), "3");
    cases.put(unionAll(ids.orderBy(ID).limit(1), ids.where(B), under), "1 1 2");
    cases.put(new Relation.Except(unionAll(numbers, numbers), numbers.where(ID.gt(1))), "7");
    cases.put(new Relation.Values(List.of(list(lit(1)), list(NULL))), "- 1");
    cases.put(new Relation.Series(-1, 1, "world"), "-1 0 1");
    cases.put(new Relation.ByName(selectAll(table), List.of("n")), "- -4 7");
    cases.put(select(R).from(ids.as("u", List.of("r"))), "1 2 3");
    cases.put(unionAll(ids.view(), ids.once(), ids.definition()), "1 1 1 2 2 2 3 3 3");
    cases.put(deep, "31 32 33");
    cases.put(select(Op.EACH_OF.of(lit(2), ID).as(R)).from(table).where(ID.gt(1)), "2 2 3");
    cases.put(select(Op.EACH_OF.of(lit(1), N).as(R)).from(table).where(N.isNull()), "");
    cases.put(
        select(Op.SHIFT_LEFT.of(lit(1).asBigint(), R).as(N))
            .from(select(Op.EACH_OF.of(lit(1), lit(2)).as(R))),
        "2 4");
    cases.put(
        select(countDistinct(R).as(N)).from(select(Op.EACH_OF.of(lit(1), lit(25_000)).as(R))),
        "25000");
    answers.expectRows(cases);
  }

  @Test
  void everyKindOfJoinGivesItsRows() {
    Select pairs =
        select(coalesce(ID.of("l"), lit(0)).times(10).plus(coalesce(ID.of("r"), lit(0))).as(ID))
            .from(selectAll(table).where(ID.lt(lit(3))).as("l"));
    From right = selectAll(table).where(ID.gt(1)).as("r");
    Map<Relation, String> cases = new LinkedHashMap<>();
    cases.put(pairs.join(right), "12 13 22 23");
    cases.put(pairs.from(right).where(equal("l", "r", G)), "13 22");
    cases.put(pairs.join(right, equal("l", "r", N)), "");
    cases.put(pairs.leftJoin(right, agree("l", "r", list(N, S))), "10 22");
    cases.put(pairs.join(JoinRelType.RIGHT, right, equal("l", "r", ID)), "22 3");
    cases.put(pairs.join(JoinRelType.FULL, right, agree("l", "r", list(N))), "10 22 3");
    answers.expectRows(cases);
  }

  @Test
  void aQueryKeepsItsOrderUnderTheNamesThatItReads() {
    Expr top =
        new Expr.User(Template.of("(SELECT max(id) FROM mine)"), Exprs.NONE, Map.of("mine", table));
    assertThat(answers.rows(select(ID).from(table).where(ID.le(top)).orderBy(ID.desc())))
        .containsExactly("3", "2", "1");
  }

  /** Two rows that share a hash count as alike, and so a collision would hide a distortion. */
  @Test
  void theHashTellsValuesApartAndIsWellMixed() {
    int side = 100;
    Relation axis =
        select(Op.NULL_IF.of(N, lit(-1)).asBigint().as(N))
            .from(new Relation.Series(-1, side - 2, "n"));
    Expr first = N.of("l");
    Expr second = N.of("r");
    Exprs hashes =
        list(
            hash(first, second),
            hash(first.asText(), second.asText()),
            hash(first.asDouble(), Op.NEGATE.of(second)),
            hash(first.times(1L << 32), second.times(1L << 32), lit("salt")),
            hash(
                first.eq(0),
                Op.NULL_IF.of(first, lit(0)),
                second.cast(new ColumnType("DECIMAL(6,2)"))));
    Expr draw = uniform(hash(first), coalesce(second, lit(-1)));
    Relation grid = select(hashes.plus(draw).byPosition()).from(axis.as("l")).join(axis.as("r"));
    Exprs each = cols(hashes.size());
    Expr drawn = col(hashes.size());
    List<List<double[]>> found =
        engine.summarise(
            List.of(
                select(each.plus(drawn).map(Dsl::countDistinct)).from(grid),
                select(each.map(hash -> countIf(or(hash.lt(lit(0)), hash.ge(lit(1L << 61))))))
                    .from(grid),
                select(
                        each(
                            List.of(0, 1, 27, 60),
                            bit -> Op.AVG.of(Op.SHIFT_RIGHT.of(col(0), lit(bit)).bitAnd(lit(1)))),
                        Op.AVG.of(drawn),
                        Op.AVG.of(abs(drawn.times(2).minus(1))))
                    .from(grid)));
    assertThat(found.get(0).get(0)).containsOnly(side * side);
    assertThat(found.get(1).get(0)).containsOnly(0);
    assertThat(found.get(2).get(0)).containsOnly(new double[] {0.5}, within(0.025));
  }

  @Test
  void storedRowsKeepTheirValuesTypesAndHashes() {
    Select all = selectAll(table).plus(hash(N, X, S, B, OpCases.D, OpCases.TS, OpCases.M).as(R));
    Relation first = engine.store(all);
    Relation second = engine.store(selectAll(first));
    engine.drop(first);
    assertThat(engine.describe(second)).isEqualTo(engine.describe(all));
    assertThat(answers.rows(second)).containsExactlyInAnyOrderElementsOf(answers.rows(all));
    engine.drop(second);
  }

  @Test
  void aColumnWithNoNameOrNoTypeCanBeStored() {
    Relation stored = engine.store(select(ID.plus(1), NULL.as(R)).from(table).where(B));
    assertThat(answers.rows(selectAll(stored.as("u", List.of("a", "b"))))).containsExactly("2|-");
    engine.drop(stored);
  }

  @Test
  void aSharedRelationIsComputedOnce() {
    Relation random = select(ID, user("random()").as(R)).from(table);
    for (Relation shared : List.of(random, random.once(), random.kept())) {
      assertThat(engine.count(selectAll(unionAll(shared, shared)).distinct())).isEqualTo(3);
    }
  }

  @Test
  void keptRowsLastUntilTheyAreDropped() {
    Relation kept = select(user("random()").as(R)).from(table).where(B).kept();
    List<String> first = answers.rows(kept);
    assertThat(answers.rows(kept).equals(first)).isEqualTo(engine.keepsRows());
    engine.drop(kept);
    assertThat(answers.rows(kept)).isNotEqualTo(first);
  }

  @Test
  void textIsLoadedAsItIs() {
    List<String> texts = Arrays.asList("it's \\ \"?\" :n -- é\n😀", "", null, "current_date");
    Relation loaded =
        engine.load(
            2,
            sink -> {
              for (String text : texts) {
                sink.add(Arrays.asList(text, null));
              }
            });
    assertThat(engine.list(loaded, row -> Optional.ofNullable(row.getString("c0"))))
        .containsExactlyInAnyOrderElementsOf(Sql.map(texts, Optional::ofNullable));
    assertThat(engine.describe(loaded))
        .extracting(column -> column.type().isText())
        .containsExactly(true, true);
    engine.drop(loaded);
    assertThat(engine.exists(engine.load(1, sink -> {}))).isFalse();
  }

  @Test
  void aQueryIsDescribedWithoutBeingRun() {
    List<Column> columns = engine.describe(selectAll(table).plus(S.asBigint().as(R)).kept());
    assertThat(Column.names(columns))
        .containsExactly("id", "g", "n", "x", "s", "b", "d", "ts", "m", "r");
    assertThat(Sql.list(columns, column -> column.type().family().name()))
        .isEqualTo(
            "INTEGER, TEXT, INTEGER, FLOAT, TEXT, BOOLEAN, DATE, TIMESTAMP, DECIMAL, INTEGER");
    assertThat(columns.get(8).type().scale()).isEqualTo(2);
  }

  @Test
  void summariesComeApartWithZeroForNull() {
    List<List<double[]>> found =
        engine.summarise(
            List.of(
                select(count(), sum(X)).from(table).groupBy(G),
                select(sum(N)).from(table).where(FALSE),
                select(ID).from(table).where(FALSE)));
    assertThat(found.get(0)).containsExactlyInAnyOrder(new double[] {1, 0}, new double[] {2, 1.5});
    assertThat(found.get(1)).containsExactly(new double[] {0});
    assertThat(found.get(2)).isEmpty();
  }

  @Test
  void nullsSortWhereTheEngineSays() {
    for (boolean isDescending : List.of(false, true)) {
      assertThat(
              answers.rows(select(N).from(table).orderBy(isDescending ? N.desc() : N)).indexOf("-"))
          .isEqualTo(engine.nullOrder().last(isDescending) ? 2 : 0);
    }
  }

  @Test
  void nothingWritesToTheSource() {
    String write = "INSERT INTO t SELECT * FROM t";
    Cli run = Cli.run("assess", product, "--sql", write);
    assertThat(run.code()).as(run.err()).isEqualTo(2);
    if (tested.isReadOnly) {
      assertThatThrownBy(() -> answers.rows(new Relation.UserQuery(write, Map.of())))
          .isInstanceOf(Problem.class);
    }
    assertThat(engine.count(table)).isEqualTo(3);
  }

  @Test
  void nothingOutlivesARun() throws Exception {
    List<String> before = contents.call();
    try (Source other = openSource(product)) {
      Relation rows = tableOf(other);
      Relation loaded = other.engine().load(1, sink -> sink.add(List.of("a")));
      Relation stored = other.engine().store(select(ID).from(rows).join(loaded));
      assertThat(other.engine().count(selectAll(stored).kept())).isEqualTo(3);
      Relation failing = select(S.asBigint().as(R)).from(rows);
      assertThatThrownBy(() -> other.engine().list(other.engine().store(failing), row -> true))
          .isInstanceOf(Problem.class);
    }
    assertThat(contents.call()).containsExactlyInAnyOrderElementsOf(before);
  }

  private static Source openSource(Path file) {
    Product read = ProductReader.read(file);
    return Source.open(
        read.source(), read, Instant.now(), Source.Copying.AT_ONCE, new Activity(), new Warnings());
  }

  private static Relation tableOf(Source source) {
    Table own = source.catalog().table(new Text("t", Place.option("test")));
    source.reach(own);
    return source.rows(own);
  }
}
