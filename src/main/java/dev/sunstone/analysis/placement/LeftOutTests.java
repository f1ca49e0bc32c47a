package dev.sunstone.analysis.placement;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import dev.sunstone.catalog.ProductScope;
import dev.sunstone.dbt.DataTest;
import dev.sunstone.problem.Doubt;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;

/** The dbt tests that no check stands for. Each is still run, if a port reads what it is on. */
public final class LeftOutTests {
  private final Source source;
  private final List<TestCounts.LeftOut> all = new ArrayList<>();
  private final List<Entry> binding = new ArrayList<>();

  /** A test, and the doubt that it casts once it has run. */
  public record Entry(ProductScope scope, DataTest test, Supplier<Optional<Doubt>> doubt) {}

  LeftOutTests(Source source) {
    this.source = source;
  }

  void add(ProductScope scope, DataTest test, String reason) {
    int at = all.size();
    all.add(new TestCounts.LeftOut(test.name(), reason, null));
    Supplier<Optional<Doubt>> running =
        () -> {
          Optional<Doubt> doubt = run(scope, test, reason);
          all.set(at, new TestCounts.LeftOut(test.name(), reason, doubt.isEmpty()));
          return doubt;
        };
    if (test.isBinding()) {
      binding.add(new Entry(scope, test, Suppliers.memoize(running::get)));
    }
  }

  List<TestCounts.LeftOut> all() {
    return List.copyOf(all);
  }

  public List<Entry> binding() {
    return binding;
  }

  private Optional<Doubt> run(ProductScope scope, DataTest test, String reason) {
    String waiver = "give the test `meta: {sunstone: {ignore: true}}`.";
    if (test.sql() == null) {
      return Optional.of(
          new Doubt(
              "test-not-run",
              "dbt's test %s is left out, and has no compiled SQL to run. Run `dbt compile` without --select, or %s"
                  .formatted(test.name(), waiver)));
    }
    try {
      Relation verdict =
          source.today(scope.sql(Output.adHoc(new Text(test.sql().verdict(), test.place()), null)));
      return source.engine().exists(selectAll(verdict).where(col("fails").eq(1)))
          ? Optional.of(
              new Doubt(
                  "test-fails",
                  "dbt's test %s fails, and its damage cannot be followed: %s. Mend the data, or %s"
                      .formatted(test.name(), reason, waiver)))
          : Optional.empty();
    } catch (Problem refused) {
      refused.rethrowIfOutage();
      return Optional.of(
          new Doubt(
              "test-not-run",
              "dbt's test %s is left out, and cannot be run (%s). Mend it, or %s"
                  .formatted(test.name(), StringUtils.stripEnd(refused.reason(), "."), waiver)));
    }
  }
}
