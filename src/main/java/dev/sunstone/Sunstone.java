package dev.sunstone;

import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.Inspection;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Progress;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.connector.Activity;
import dev.sunstone.frontend.PlanPrinter;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.ProductReader;
import dev.sunstone.product.SourceSpec;
import dev.sunstone.product.TextFile;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.schema.SchemaPlus;

/**
 * A data product, ready to be assessed.
 *
 * <pre>{@code
 * Report report = Sunstone.load(Path.of("product.yaml")).assess();
 * }</pre>
 *
 * <p>It is immutable, may be shared between threads, and holds no connection. Each call reads the
 * source anew, and only reads. Every method throws {@link SunstoneException} for a fault in the
 * product or the source.
 */
public final class Sunstone {
  private static final Path UNNAMED = Path.of("product");

  private final Product product;
  private final Settings settings;

  private Sunstone(Product product, Settings settings) {
    this.product = product;
    this.settings = settings;
  }

  /**
   * Reads a product file.
   *
   * @param file the file, in YAML or JSON
   * @return the product, over the source that the file names
   */
  public static Sunstone load(Path file) {
    return guarded(() -> new Sunstone(ProductReader.read(file), Settings.DEFAULT));
  }

  /**
   * Reads a product file whose data is behind your own connections.
   *
   * <p>Each call takes one connection, rolls back whatever is open on it, and closes it with its
   * settings as they were. So do not pass a source that hands out a transaction which is under way.
   *
   * @param file the file, which need not have a {@code source}
   * @param source what takes the place of its {@code source}
   * @return the product
   */
  public static Sunstone load(Path file, DataSource source) {
    return guarded(
        () -> of(file, TextFile.read(file, Place.option("file")), source::getConnection));
  }

  /**
   * Reads a product from text, as {@link #load(Path, DataSource)} does from a file.
   *
   * @param yaml what a product file would hold, with any paths relative to the working folder
   * @param source where its data is
   * @return the product
   */
  public static Sunstone parse(String yaml, DataSource source) {
    return guarded(() -> of(UNNAMED, yaml, source::getConnection));
  }

  /**
   * Reads a product from text, over the tables of a Calcite schema. They may live in memory.
   *
   * @param schema whose own tables need no schema's name, and whose sub-schemas keep theirs
   * @param yaml what a product file would hold, with any paths relative to the working folder
   * @return the product
   */
  public static Sunstone over(SchemaPlus schema, String yaml) {
    return guarded(() -> of(UNNAMED, yaml, () -> CalciteConnections.open(schema)));
  }

  private static Sunstone of(Path file, String yaml, Callable<Connection> connections) {
    Product product = ProductReader.parse(file, yaml, SourceSpec.of(connections));
    return new Sunstone(product, Settings.DEFAULT);
  }

  /**
   * Sets a parameter of the product's SQL, as {@code --param} does.
   *
   * @param name its name, without the colon
   * @param value its value, such as {@code 2026-01-31}
   * @return the product with that value
   */
  public Sunstone withParameter(String name, String value) {
    Place place = Place.option("withParameter");
    return guarded(() -> new Sunstone(product.with(Map.of(name, value), place), settings));
  }

  /**
   * Sets how many repairs are drawn, as {@code --worlds} does.
   *
   * @param worlds from 1 to 100,000; an interval takes at least 8
   * @return the product with that setting
   */
  public Sunstone withWorlds(int worlds) {
    return guarded(
        () -> new Sunstone(product, settings.withWorlds(worlds, Place.option("withWorlds"))));
  }

  /**
   * Chooses the repairs, as {@code --seed} does.
   *
   * @param seed any number
   * @return the product with that setting
   */
  public Sunstone withSeed(long seed) {
    return new Sunstone(product, new Settings(settings.method(), settings.worlds(), seed));
  }

  /**
   * Estimates each port's counts, and the product's quality.
   *
   * @return the report, in which a port that failed has an {@link Report.Port#error()}
   */
  public Report assess() {
    return guarded(() -> new Report(assessor().assess(withOutputs(), settings)));
  }

  /**
   * Assesses, and gives each port its tracked plan with the counts at each node.
   *
   * @return the report, whose ports have a {@link Report.Port#plan()}
   */
  public Report explain() {
    return guarded(() -> new Report(assessor().explain(withOutputs(), settings)));
  }

  /**
   * Turns a plan of your own Calcite planner into a tracked plan, with the counts at each node.
   *
   * <p>The plan's tables and columns are found in the product's source by their names, and have the
   * product's checks. The source evaluates the plan's functions. Whole numbers divide as in
   * Calcite.
   *
   * @param plan a logical plan, which is left as it is
   * @return a report with one port, named {@code query}, that has a {@link Report.Port#plan()}
   */
  public Report track(RelNode plan) {
    Assessment result = guarded(() -> tracked(plan));
    Problem error = result.ports().get(0).error();
    if (error != null) {
      throw new SunstoneException(error);
    }
    return new Report(result);
  }

  private Assessment tracked(RelNode plan) {
    try {
      return assessor().track(product, settings, plan);
    } catch (Unplannable needsRerun) {
      String sql;
      try (Inspection inspection = new Inspection(product, new Activity(), new Warnings())) {
        sql = PlanPrinter.toSql(plan, inspection.source());
      }
      Output query = Output.adHoc(Text.option("RelNode", sql), null);
      return assessor().explain(product.asking(query), settings);
    }
  }

  private Product withOutputs() {
    if (product.outputs().isEmpty()) {
      throw Problem.inFile(product.file(), "the product has no `outputs`. Add one.");
    }
    return product;
  }

  private static Assessor assessor() {
    return new Assessor(new Activity(), new Warnings(), Progress.UNHEARD);
  }

  private static <T> T guarded(Supplier<T> work) {
    try {
      return work.get();
    } catch (Problem problem) {
      throw new SunstoneException(problem);
    }
  }
}
