package dev.sunstone.eval.worlds;

import static dev.sunstone.sql.Dsl.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.analysis.assess.TableModels;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Labels;
import dev.sunstone.connector.Activity;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.frontend.Planner;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.ProductReader;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The evaluators serve a source of worlds that is not made of repairs. */
class WorldSourceTest {
  @TempDir Path path;

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "SELECT id FROM t; 2; 0; 0; 1",
        "SELECT sum(amount) AS total FROM t; 0; 1; 0; 0",
        "SELECT id FROM t ORDER BY amount DESC LIMIT 1; 0; 0; 1; 1",
        "SELECT a.id FROM t a ANTI JOIN t b ON b.id = a.id + 1; 0; 0; 1; 1"
      })
  void worldsThatLackARowNeedNoCheck(
      String sql, int similar, int different, int missed, int extra) {
    Product product =
        ProductReader.read(
            new Folder(path)
                .table("t", "id,amount", "1,5", "2,6", "3,7")
                .product("inputs: {t: {key: [id]}}\noutputs: {p: {sql: '" + sql + "'}}"));
    try (Source source =
        Source.open(
            product.source(),
            product,
            Instant.now(),
            Source.Copying.AT_ONCE,
            new Activity(),
            new Warnings())) {
      Output port = product.outputs().get(0);
      String reached = source.reach(sql);
      WorldSource worlds = new WithoutRowThree();
      TrackedRel plan =
          new ProductPlan(new Labels(source, new TableModels(new Warnings())), worlds)
              .of(
                  new Planner(source)
                      .plan(port, port.name(), reached, source.describe(port.sql(), reached)));
      assertThat(new Worlds(source, worlds, 2, Sharing.NONE).countsAt(plan))
          .containsOnly(new Counts(similar, different, missed, extra));
    }
  }

  private static final class WithoutRowThree implements WorldSource, WorldSource.Variation {
    @Override
    public boolean on(LabelledTable table, int column) {
      return false;
    }

    @Override
    public boolean onRows(LabelledTable table) {
      return true;
    }

    @Override
    public Variation of(LabelledTable table, List<Integer> columns, Batch batch) {
      return this;
    }

    @Override
    public Expr isVarying() {
      return col(0).eq(3);
    }

    @Override
    public Expr keptIn() {
      return Masks.only(0);
    }

    @Override
    public Optional<Relation> copies(Exprs wanted) {
      return Optional.empty();
    }

    @Override
    public Expr mayChange(int column) {
      return FALSE;
    }

    @Override
    public Optional<Relation> foundByKey() {
      return Optional.empty();
    }

    @Override
    public Function<Expr, Relation> inWorld(Consumer<Relation> scratch) {
      throw new AssertionError("a tracked plan is never rerun");
    }
  }
}
