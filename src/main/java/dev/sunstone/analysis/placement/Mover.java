package dev.sunstone.analysis.placement;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.catalog.Table;
import dev.sunstone.check.TableCheck;
import dev.sunstone.plan.ColumnLineage;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Template;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Puts a port's checks on the source tables. */
final class Mover {
  private final SourceChecks onTables;
  private final Map<List<Object>, Moved> moved = new HashMap<>();

  /** A check that the table accepts, and the conditions of its `where`. */
  private record Accepted(Table table, Check check, Exprs conditions, Moved origin) {}

  Mover(SourceChecks onTables) {
    this.onTables = onTables;
  }

  /** Makes all the moves of one check, or none if the source refuses one. */
  boolean make(List<Move> moves) {
    // A fault in the check itself is no refusal of the source.
    moves.forEach(Move::moved);
    List<Accepted> all = new ArrayList<>();
    try {
      moves.forEach(move -> all.addAll(accepted(move)));
    } catch (Problem refused) {
      refused.rethrowIfOutage();
      return false;
    }
    for (Accepted each : all) {
      onTables.add(moves.get(0).port().scope(), each.table, each.check, each.conditions);
      moved.putIfAbsent(List.of(each.table, each.check.nameOn("")), each.origin);
    }
    return true;
  }

  Optional<Moved> originOf(TableCheck check) {
    String name = StringUtils.removeStart(check.name(), check.table().upstream() + "/");
    return Stream.of(name, name.replaceFirst("\\.\\d+$", ""))
        .flatMap(each -> Stream.ofNullable(moved.get(List.of(check.table().table(), each))))
        .findFirst();
  }

  /**
   * A check that flags nothing in the whole table needs no costly test of which rows reach the
   * port, or of which cell is wrong.
   */
  private List<Accepted> accepted(Move move) {
    Table table = move.table();
    Check check = move.moved();
    Predicate<Check> flags =
        each -> table.isRemote() || onTables.flags(move.port().scope(), table, each);
    boolean seeksNulls =
        move.check().rule() instanceof Check.Fullness && !move.suspects().isEmpty();
    boolean fails = (move.looksTooFar() || seeksNulls) && flags.test(check);
    Exprs conditions = fails && move.looksTooFar() ? list(move.isShown()) : move.scope();
    BiFunction<Check, List<String>, Accepted> accept =
        (part, passedOver) -> {
          onTables.require(move.port().scope(), table, part);
          boolean isWider = move.looksTooFar() && !fails;
          return new Accepted(
              table,
              part,
              part.where() == null
                  ? Exprs.NONE
                  : seeksNulls && fails
                      ? list(user(Template.of(part.where().value())))
                      : conditions,
              new Moved(
                  move.port().scope().title(move.port().port()),
                  move.check(),
                  move.check().where() == null,
                  passedOver,
                  isWider ? Optional.of(move.text(move.isShown()).value()) : Optional.empty(),
                  isWider ? deciding(move) : Set.of()));
        };
    List<String> others = move.suspects().stream().skip(1).toList();
    if (!fails || !seeksNulls) {
      return List.of(accept.apply(within(move, check, conditions), others));
    }
    // No value of the first cell mends a NULL that comes from another.
    Expr noOtherIsNull = and(each(others, name -> col(name).isNotNull()));
    Expr firstIsNull = col(move.suspects().get(0)).isNull();
    Check onFirst = within(move, check, conditions.plus(or(firstIsNull, noOtherIsNull)));
    boolean mayBeAnother =
        flags.test(within(move, check, conditions.plus(noOtherIsNull, not(firstIsNull))));
    List<Accepted> parts = new ArrayList<>();
    parts.add(accept.apply(onFirst, mayBeAnother ? others : List.of()));
    for (String name : others) {
      Check own =
          check
              .named(check.nameOn("") + "." + name)
              .as(List.of(new Text(name, check.place())), null, check.rule());
      parts.add(accept.apply(within(move, own, conditions.plus(col(name).isNull())), List.of()));
    }
    return parts;
  }

  private static Check within(Move move, Check check, Exprs conditions) {
    return check.as(check.columns(), move.where(conditions), check.rule());
  }

  private static Set<Integer> deciding(Move move) {
    return ColumnLineage.of(move.port().plan()).rows().stream()
        .map(ColumnLineage.Origin::column)
        .filter(column -> column.table().table().equals(move.table()))
        .map(InputColumn::position)
        .collect(Collectors.toSet());
  }
}
