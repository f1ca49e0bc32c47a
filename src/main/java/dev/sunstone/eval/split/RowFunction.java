package dev.sunstone.eval.split;

import dev.sunstone.connector.Engine;
import dev.sunstone.eval.worlds.Lowering;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.plan.AddAttribute;
import dev.sunstone.plan.Collapse;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A function of some attributes. The database evaluates it, so it means what it means there. */
final class RowFunction {
  private static final String ALIAS = "given";

  /** Each step that pasted its argument twice would double the input's query. */
  private static final int LONGEST_PASTED = 1000;

  private final Engine engine;
  private final List<Slot> arguments;
  private final Printer printer;
  private final boolean mayGuard;
  private final Slot result;
  private final @Nullable Predicate<@Nullable Object[]> inProcess;

  /** Prints the function, given the SQL of each argument and whether it is a drawn value. */
  interface Printer {
    String print(List<String> arguments, Set<Integer> drawn);
  }

  private RowFunction(
      Engine engine,
      Slots slots,
      List<Slot> arguments,
      Printer printer,
      Kind kind,
      @Nullable Predicate<@Nullable Object[]> inProcess) {
    this.engine = engine;
    this.arguments = arguments;
    this.printer = printer;
    this.mayGuard = kind != Kind.SUB_QUERY;
    this.inProcess = inProcess;
    this.result =
        slots.add(
            kind == Kind.VALUE ? this::describe : () -> ColumnType.BOOLEAN, origin(), arguments);
  }

  private enum Kind {
    VALUE,
    TEST,
    SUB_QUERY
  }

  static RowFunction of(Engine engine, Slots slots, AddAttribute add, List<Slot> input) {
    List<Integer> positions = add.arguments();
    List<Slot> arguments = positions.stream().map(input::get).toList();
    Printer printer =
        (sql, drawn) ->
            new ExpressionSql(
                    engine.dialect(),
                    column -> sql.get(positions.indexOf(column)),
                    column ->
                        drawn.contains(positions.indexOf(column))
                            ? Optional.of("TRUE")
                            : Optional.empty())
                .of(add.function());
    // A join tests its equality on every pair, which is too often to ask the database.
    Predicate<@Nullable Object[]> equal =
        add.equality()
            .flatMap(equality -> JoinKey.of(equality, input))
            .<Predicate<@Nullable Object[]>>map(key -> row -> key.matches(row[0], row[1]))
            .orElse(null);
    return new RowFunction(
        engine, slots, arguments, printer, add.isTest() ? Kind.TEST : Kind.VALUE, equal);
  }

  /** A collapse whose inner side has no flags, as one test of the outer attributes. */
  static RowFunction of(Engine engine, Slots slots, Collapse collapse, List<Slot> outer) {
    List<Integer> positions = collapse.outerArguments();
    String inner = Lowering.observed(engine, collapse.inner());
    Printer printer =
        (sql, drawn) ->
            Lowering.hasMatch(
                engine.dialect(),
                inner,
                collapse,
                new ExpressionSql(
                    engine.dialect(),
                    column ->
                        column < outer.size()
                            ? sql.get(positions.indexOf(column))
                            : "inner_rows." + Sql.column(column - outer.size()),
                    column ->
                        drawn.contains(positions.indexOf(column))
                            ? Optional.of("TRUE")
                            : Optional.empty()));
    return new RowFunction(
        engine, slots, positions.stream().map(outer::get).toList(), printer, Kind.SUB_QUERY, null);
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
    String table =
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
    String value =
        drawn.isEmpty() ? observed(typedArguments()) : printer.print(typedArguments(), drawn);
    Cells.Reader reader = Cells.reader(result.type());
    engine.read(
        "SELECT %s FROM %s ORDER BY CAST(%s.c%d AS INTEGER)"
            .formatted(
                Cells.select(engine.dialect(), value, result.type()),
                table + " AS " + ALIAS,
                ALIAS,
                arguments.size()),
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
  private String observed(List<String> sql) {
    String value = printer.print(sql, Set.of());
    return mayGuard ? engine.dialect().orNull(value) : value;
  }

  private List<String> typedArguments() {
    return IntStream.range(0, arguments.size())
        .mapToObj(i -> arguments.get(i).type().cast(ALIAS + "." + Sql.column(i)))
        .toList();
  }

  private ColumnType describe() {
    List<String> nulls =
        Sql.asColumns(Collections.nCopies(arguments.size() + 1, ColumnType.TEXT.cast("NULL")));
    return engine
        .describe(
            "SELECT %s FROM (SELECT %s) AS %s"
                .formatted(printer.print(typedArguments(), Set.of()), Sql.list(nulls), ALIAS))
        .get(0)
        .type();
  }

  private Slot.@Nullable Origin origin() {
    List<Slot.Origin> origins = arguments.stream().flatMap(slot -> slot.origin().stream()).toList();
    boolean oneLeaf =
        origins.size() == arguments.size()
            && origins.stream().map(Slot.Origin::leaf).distinct().count() == 1;
    return oneLeaf
            && origins.stream()
                .noneMatch(
                    origin ->
                        origin.sql().contains("EXISTS") || origin.sql().length() > LONGEST_PASTED)
        ? new Slot.Origin(origins.get(0).leaf(), observed(Sql.map(origins, Slot.Origin::sql)))
        : null;
  }
}
