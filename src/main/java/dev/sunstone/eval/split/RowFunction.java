package dev.sunstone.eval.split;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.connector.Engine;
import dev.sunstone.eval.worlds.Lowering;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.plan.AddAttribute;
import dev.sunstone.plan.Collapse;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** A function of some attributes. The database evaluates it, so it means what it means there. */
final class RowFunction {
  private static final String ALIAS = "given";
  private static final String INNER = "inner_rows";

  /** Each step that pasted its argument twice would double the input's query. */
  private static final int MOST_PASTED_PARTS = 200;

  private final Engine engine;
  private final List<Slot> arguments;
  private final Body body;
  private final boolean mayGuard;
  private final Slot result;
  private final @Nullable Predicate<@Nullable Object[]> inProcess;

  /** The function of some arguments, of which those at {@code drawn} are drawn values. */
  private interface Body {
    Expr of(Exprs arguments, Set<Integer> drawn);
  }

  private RowFunction(
      Engine engine,
      Slots slots,
      List<Slot> arguments,
      Body body,
      Supplier<ColumnType> type,
      boolean mayGuard,
      @Nullable Predicate<@Nullable Object[]> inProcess) {
    this.engine = engine;
    this.arguments = arguments;
    this.body = body;
    this.mayGuard = mayGuard;
    this.inProcess = inProcess;
    this.result = slots.add(type, origin(), arguments);
  }

  static RowFunction of(Engine engine, Slots slots, AddAttribute add, List<Slot> input) {
    List<Integer> positions = add.arguments();
    List<Slot> arguments = positions.stream().map(input::get).toList();
    Body body =
        (given, drawn) ->
            expressions(engine, positions, given, drawn, input.size()).of(add.function());
    // A join tests its equality on every pair, which is too often to ask the database.
    Predicate<@Nullable Object[]> equal =
        add.equality()
            .flatMap(equality -> JoinKey.of(equality, input))
            .<Predicate<@Nullable Object[]>>map(key -> row -> key.matches(row[0], row[1]))
            .orElse(null);
    Supplier<ColumnType> type = () -> add.isTest() ? ColumnType.BOOLEAN : slots.typeOf(add, input);
    return new RowFunction(engine, slots, arguments, body, type, true, equal);
  }

  /** A collapse whose inner side has no flags, as one test of the outer attributes. */
  static RowFunction of(Engine engine, Slots slots, Collapse collapse, List<Slot> outer) {
    List<Integer> positions = collapse.outerArguments();
    // A view, so that the sub-query can use the indexes of its tables.
    From inner = Lowering.observed(engine, collapse.inner()).view().as(INNER);
    Body body =
        (given, drawn) ->
            Lowering.hasMatch(
                inner, collapse, expressions(engine, positions, given, drawn, outer.size()));
    return new RowFunction(
        engine, slots, Sql.map(positions, outer::get), body, () -> ColumnType.BOOLEAN, false, null);
  }

  /**
   * The columns at {@code positions} are the arguments, and those from {@code width} on are an
   * inner row's.
   */
  private static ExpressionSql expressions(
      Engine engine, List<Integer> positions, Exprs given, Set<Integer> drawn, int width) {
    return new ExpressionSql(
        engine.dialect(),
        column ->
            column < width ? given.get(positions.indexOf(column)) : col(INNER, column - width),
        column -> drawn.contains(positions.indexOf(column)) ? Optional.of(TRUE) : Optional.empty());
  }

  List<Slot> arguments() {
    return arguments;
  }

  Slot result() {
    return result;
  }

  @Nullable Object[] argumentsOf(Tuple tuple) {
    @Nullable Object[] row = new Object[arguments.size()];
    for (int i = 0; i < row.length; i++) {
      row[i] = tuple.value(arguments.get(i));
    }
    return row;
  }

  /** Fills in the observed value, unless the input's query has done so or nothing reads it. */
  void observe(List<Tuple> tuples) {
    if (result.origin().isPresent() || result.need() == Slot.Need.NONE) {
      return;
    }
    if (inProcess != null) {
      for (Tuple tuple : tuples) {
        tuple.values[result.index()] = inProcess.test(argumentsOf(tuple));
      }
      return;
    }
    Map<List<@Nullable Object>, List<Tuple>> byArguments = new LinkedHashMap<>();
    tuples.forEach(
        tuple ->
            byArguments
                .computeIfAbsent(Arrays.asList(argumentsOf(tuple)), absent -> new ArrayList<>())
                .add(tuple));
    Iterator<@Nullable Object> values =
        evaluate(byArguments.keySet().stream().map(List::toArray).toList(), Set.of()).iterator();
    for (List<Tuple> same : byArguments.values()) {
      Object value = values.next();
      same.forEach(tuple -> tuple.values[result.index()] = value);
    }
  }

  /**
   * The function's value on each row of arguments, of which those at {@code drawn} are true values.
   */
  List<@Nullable Object> evaluate(List<@Nullable Object[]> rows, Set<Integer> drawn) {
    List<@Nullable Object> values = new ArrayList<>(rows.size());
    if (inProcess != null) {
      rows.forEach(row -> values.add(inProcess.test(row)));
    }
    if (inProcess != null || rows.isEmpty()) {
      return values;
    }
    Relation table =
        engine.load(
            arguments.size() + 1,
            sink -> {
              List<@Nullable String> cells = new ArrayList<>();
              for (int n = 0; n < rows.size(); n++) {
                cells.clear();
                for (Object value : rows.get(n)) {
                  cells.add(Cells.text(value));
                }
                cells.add(Integer.toString(n));
                sink.add(cells);
              }
            });
    Expr value = drawn.isEmpty() ? observed(typedArguments()) : body.of(typedArguments(), drawn);
    Cells.Reader reader = Cells.reader(result.type());
    engine.read(
        select(Cells.readable(value, result.type()))
            .from(table.as(ALIAS))
            .orderBy(col(ALIAS, arguments.size()).asBigint()),
        results -> {
          while (results.next()) {
            values.add(reader.read(results, 1));
          }
          return true;
        });
    engine.drop(table);
    return values;
  }

  /** The function also meets rows that the observed result lacks, and must not fail on those. */
  private Expr observed(Exprs given) {
    Expr value = body.of(given, Set.of());
    return mayGuard ? Op.OR_NULL.of(value) : value;
  }

  private Exprs typedArguments() {
    return each(Util.range(arguments.size()), i -> col(ALIAS, i).cast(arguments.get(i).type()));
  }

  private Slot.@Nullable Origin origin() {
    List<Slot.Origin> origins = arguments.stream().flatMap(slot -> slot.origin().stream()).toList();
    boolean oneLeaf =
        origins.size() == arguments.size()
            && origins.stream().map(Slot.Origin::leaf).distinct().count() == 1;
    Exprs given = each(origins, Slot.Origin::value);
    return oneLeaf && given.stream().allMatch(RowFunction::isCheapToPaste)
        ? new Slot.Origin(origins.get(0).leaf(), observed(given))
        : null;
  }

  private static boolean isCheapToPaste(Expr value) {
    return value.parts().count() <= MOST_PASTED_PARTS
        && value.parts().noneMatch(Expr.SubQuery.class::isInstance);
  }
}
