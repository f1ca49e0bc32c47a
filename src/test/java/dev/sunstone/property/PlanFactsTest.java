package dev.sunstone.property;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.analysis.assess.TableModels;
import dev.sunstone.check.Labels;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.worlds.Lowering;
import dev.sunstone.frontend.Planner;
import dev.sunstone.plan.AttributeTypes;
import dev.sunstone.plan.Calls;
import dev.sunstone.plan.Flags;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.plan.ValueType;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.ProductReader;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a plan knows of its types and its calls, with no look at its SQL. */
class PlanFactsTest {
  @TempDir Path folder;

  @Test
  void eachAttributeHasTheTypeThatTheEngineDescribes() throws IOException {
    withPlans(
        ListedQueriesTest.product("dialect").write(folder),
        (engine, plan) ->
            assertThat(new AttributeTypes(engine).of(plan))
                .as(plan.detail())
                .extracting(ValueType::type)
                .isEqualTo(
                    Column.types(engine.describe(Lowering.observed(engine, plan)))
                        .subList(0, plan.width())));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "SELECT a + length('abs(1)') AS x FROM r; + length; false",
        "SELECT sum(random()) AS abs FROM r AS collated; sum random; false",
        "SELECT lag(abs(a)) OVER (ORDER BY lower(s)) AS x FROM r; lag abs lower; false",
        "SELECT upper(s) COLLATE nocase AS x FROM r; upper; true"
      })
  void aPlanListsItsCalls(String sql, String functions, boolean hasCollate) throws IOException {
    RandomProduct product =
        new RandomProduct(
            List.of(RandomTable.of("r", new Dice(7), 14, 8)),
            List.of(new RandomProduct.Query(sql, null, Map.of())));
    withPlans(
        product.write(folder),
        (engine, plan) -> {
          assertThat(new Calls(plan).functions()).containsExactlyInAnyOrder(functions.split(" "));
          assertThat(new Calls(plan).hasCollate()).isEqualTo(hasCollate);
        });
  }

  private static void withPlans(Path file, BiConsumer<Engine, TrackedRel> test) {
    Product product = ProductReader.read(file);
    Warnings warnings = new Warnings();
    try (Source source =
        Source.open(
            product.source(),
            product,
            Instant.now(),
            Source.Copying.AT_ONCE,
            new Activity(),
            warnings)) {
      Planner planner = new Planner(source);
      ProductPlan plans =
          new ProductPlan(new Labels(source, new TableModels(warnings)), Flags.POSSIBLE);
      for (Output port : product.outputs()) {
        String sql = source.reach(port.sql().value());
        test.accept(
            source.engine(),
            plans.of(planner.plan(port, port.name(), sql, source.describe(port.sql(), sql))));
      }
    }
  }
}
