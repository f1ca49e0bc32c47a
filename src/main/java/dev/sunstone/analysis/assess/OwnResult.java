package dev.sunstone.analysis.assess;

import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.each;
import static dev.sunstone.sql.Dsl.lit;
import static dev.sunstone.sql.Dsl.sum;

import dev.sunstone.connector.Engine;
import dev.sunstone.eval.compare.CellErrors;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.compare.Fingerprint;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.util.Util;

/**
 * What the engine gives for a port's own SQL.
 *
 * @param cells for each column, its size, and no error
 */
record OwnResult(Fingerprint fingerprint, List<CellErrors> cells) {
  /**
   * Lets the engine start on the ports' SQL, which needs no plan, once all their tables are ready.
   */
  static void announce(Source source, List<Output> outputs) {
    outputs.stream()
        .flatMap(output -> summary(source, output).stream())
        .toList()
        .forEach(source.engine()::expect);
  }

  private static Optional<Select> summary(Source source, Output output) {
    try {
      Text text = source.sql(output);
      String sql = source.reach(text.value());
      List<Column> columns = CaseTwins.plain(source.describe(text, sql));
      return Optional.of(summary(source.engine(), columns, rows(source, columns, sql)));
    } catch (Problem showsAgainInItsTurn) {
      return Optional.empty();
    }
  }

  /** Its rows, with columns named by position. */
  static Relation rows(Source source, List<Column> columns, String reached) {
    return new Shape(columns, List.of(), Map.of()).select(source.forToday(reached));
  }

  static OwnResult of(Engine engine, List<Column> columns, Relation rows) {
    double[] numbers = engine.summarise(summary(engine, columns, rows));
    return new OwnResult(
        Fingerprint.read(columns, Arrays.copyOfRange(numbers, columns.size(), numbers.length)),
        Util.range(columns.size()).stream().map(i -> CellErrors.ofSize(numbers[i])).toList());
  }

  private static Select summary(Engine engine, List<Column> columns, Relation rows) {
    List<Integer> all = Util.range(columns.size());
    Select fingerprint = Fingerprint.summary(columns, all, rows);
    Exprs sizes =
        each(
            all,
            i ->
                columns.get(i).type().isNumeric()
                    ? sum(Comparison.magnitude(engine.dialect(), col(i), columns.get(i).type()))
                    : lit(0));
    return fingerprint.withItems(sizes, fingerprint.items());
  }
}
