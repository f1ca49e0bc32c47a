package dev.sunstone.source;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.sunstone.catalog.PortTable;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.product.Input;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * Computes a table's generated columns from the others, as a view would, so that flags on those
 * reach its readers. One stays as it is stored if it tells rows apart, if it has flags of its own,
 * or if the engine cannot give the source's values.
 */
public final class GeneratedColumns {
  private final Source source;
  private final SetMultimap<Table, Integer> stored = HashMultimap.create();
  private final Map<Table, Map<Integer, Expr>> values = new HashMap<>();

  GeneratedColumns(Source source) {
    this.source = source;
  }

  /** It must be called before a plan reads the table. */
  public void keepStored(Table table, int column) {
    stored.put(table, column);
  }

  /** The columns that are computed anew, each after those that it reads. */
  public List<Integer> expanded(Table table) {
    return List.copyOf(values(table).keySet());
  }

  private Map<Integer, Expr> values(Table table) {
    Map<Integer, Expr> known = values.get(table);
    if (known == null) {
      known = new LinkedHashMap<>();
      List<Integer> columns = Util.range(table.generated().isEmpty() ? 0 : table.columns().size());
      for (int column :
          Traverser.<Integer>forGraph(each -> operands(table, each)).depthFirstPostOrder(columns)) {
        Optional<Expr> value =
            stored.containsEntry(table, column)
                ? Optional.empty()
                : expression(table, column)
                    .filter(any -> !identifies(table, column))
                    .flatMap(sql -> value(table, column, sql));
        if (value.isPresent()) {
          known.put(column, value.get());
        }
      }
      values.put(table, known);
    }
    return known;
  }

  /** Why a generated column is not computed anew. */
  public String whyStored(Table table, int column) {
    return stored.containsEntry(table, column)
        ? "it has flags of its own"
        : identifies(table, column)
            ? "it tells rows apart"
            : "Sunstone cannot compute it as the source does";
  }

  /** All the table's columns over a relation that has them, if any is computed. */
  public Optional<Relation> over(Table table, Relation stored) {
    Relation rows = stored;
    for (Map.Entry<Integer, Expr> value : values(table).entrySet()) {
      Expr computed = table.cell(value.getKey());
      Exprs cells =
          table.cells().map(cell -> cell.equals(computed) ? value.getValue().as(cell) : cell);
      rows = select(cells).from(rows.as(table.name()));
    }
    return Optional.of(rows).filter(any -> !values(table).isEmpty());
  }

  /** A world's rows of some tables, by position, with those columns computed from the others. */
  Map<Table, Relation> inWorld(Map<Table, Relation> rows) {
    Map<Table, Relation> computed = new HashMap<>(rows);
    computed.replaceAll(
        (table, own) -> over(table, PortTable.named(own, table.columns())).orElse(own));
    return computed;
  }

  public static boolean isGenerated(Table table, int column) {
    return expression(table, column).isPresent();
  }

  /** The columns that a generated one is made from, itself or through others. */
  public static List<Integer> madeFrom(Table table, int column) {
    return Streams.stream(
            Traverser.<Integer>forGraph(each -> operands(table, each)).breadthFirst(column))
        .skip(1)
        .toList();
  }

  private static List<Integer> operands(Table table, int column) {
    Set<String> names = expression(table, column).map(SqlText::names).orElse(Set.of());
    return Util.range(names.isEmpty() ? 0 : table.columns().size()).stream()
        .filter(
            other -> other != column && names.contains(name(table, other).toLowerCase(Locale.ROOT)))
        .toList();
  }

  /**
   * Whether it is in a key or in the groups of a {@code missing} check. Those are known even of an
   * absent row, whose other cells are not.
   */
  private boolean identifies(Table table, int column) {
    if (table.primaryKey().contains(name(table, column))) {
      return true;
    }
    Input input = source.inputs().get(table);
    if (input == null) {
      return false;
    }
    Stream<Text> groups =
        input.checks().stream()
            .flatMap(
                check ->
                    check.rule() instanceof Check.Missing rule ? rule.by().stream() : Stream.of());
    return Stream.concat(input.key().stream(), groups)
        .anyMatch(name -> table.column(name) == column);
  }

  /** Nothing if a copy's engine lacks the source's functions, or gives other values with them. */
  private Optional<Expr> value(Table table, int column, String expression) {
    Engine engine = source.engine();
    ColumnType type = table.columns().get(column).type();
    From rows = source.rows(table).as(table.name());
    try {
      Expr plain = user(source.spelled(table, expression));
      Expr value =
          engine.describe(select(plain).from(rows)).get(0).type().equals(type)
              ? plain
              : plain.cast(type);
      if (engine instanceof RemoteEngine) {
        return Optional.of(value);
      }
      source.copyAllOf(table.qualifiedName());
      Select unlike = select(lit(1)).from(rows).where(value.isDistinctFrom(table.cell(column)));
      return Optional.of(value).filter(any -> !engine.exists(unlike));
    } catch (Problem refused) {
      refused.rethrowIfOutage();
      return Optional.empty();
    }
  }

  private static Optional<String> expression(Table table, int column) {
    return Optional.ofNullable(table.generated().get(name(table, column)));
  }

  private static String name(Table table, int column) {
    return CaseTwins.plain(table.columns().get(column).name());
  }
}
