package dev.sunstone.analysis.placement;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.sunstone.catalog.ProductScope;
import dev.sunstone.catalog.Table;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;

/** Puts a port's checks on the source tables. */
record Mover(SourceChecks onTables) {
  enum Outcome {
    /** It has no moves, or the source refuses one. */
    REFUSED,
    /** It moves only as far as it fails, and fails on no source row. */
    NEEDLESS,
    MOVED
  }

  /** Makes all the moves of one check, or none. */
  Outcome make(List<Move> moves) {
    // A fault in the check itself is no refusal of the source.
    List<Check> checks = toldApart(moves, Sql.map(moves, Move::moved));
    List<Placed> all = new ArrayList<>();
    boolean isCovered = false;
    try {
      for (int i = 0; i < moves.size(); i++) {
        Move move = moves.get(i);
        if (onTables.covers(move.table(), checks.get(i), move.scope(), move.looksTooFar())) {
          isCovered = true;
        } else {
          accepted(move, checks.get(i)).ifPresent(all::add);
        }
      }
    } catch (Problem refused) {
      refused.rethrowIfOutage();
      return Outcome.REFUSED;
    }
    all.forEach(placed -> onTables.add(moves.get(0).port().scope(), placed));
    if (isCovered || !all.isEmpty()) {
      return Outcome.MOVED;
    }
    return moves.isEmpty() ? Outcome.REFUSED : Outcome.NEEDLESS;
  }

  /** Where one check becomes several, each has its table in its name, and if need be its cells. */
  private static List<Check> toldApart(List<Move> moves, List<Check> checks) {
    SetMultimap<Table, List<Text>> cells = HashMultimap.create();
    Ord.forEach(moves, (move, i) -> cells.put(move.table(), checks.get(i).columns()));
    if (cells.size() == 1 && !moves.get(0).isPartial()) {
      return checks;
    }
    boolean areNamesakes =
        cells.keySet().stream().map(Table::name).distinct().count() < cells.keySet().size();
    return Sql.map(
        Util.range(moves.size()),
        i -> {
          Table table = moves.get(i).table();
          Check check = checks.get(i);
          List<String> parts = new ArrayList<>(List.of(check.nameOn("")));
          parts.add(CaseTwins.plain(areNamesakes ? table.fullName() : table.name()));
          if (cells.get(table).size() > 1) {
            parts.add(String.join("+", Sql.map(check.columns(), Text::value)));
          }
          return check.named(String.join(".", parts));
        });
  }

  /**
   * A check that flags nothing in the whole table needs no costly test of what reaches the port.
   */
  private Optional<Placed> accepted(Move move, Check check) {
    Table table = move.table();
    ProductScope scope = move.port().scope();
    Predicate<Check> mayFlag = each -> table.isRemote() || onTables.flags(scope, table, each);
    boolean fails = (move.looksTooFar() || move.isPartial()) && mayFlag.test(check);
    Placed placed;
    if (fails) {
      Expr reaches = move.isPartial() ? move.repeats() : move.isShown();
      Check narrowed = check.as(check.columns(), move.text(reaches), check.rule());
      placed = placed(move, narrowed, move.scope().plus(reaches), false);
    } else {
      placed = placed(move, check, move.scope(), move.looksTooFar() && !move.isPartial());
    }
    if (move.isPartial() && !(fails && mayFlag.test(placed.check()))) {
      return Optional.empty();
    }
    onTables.require(scope, table, placed.check());
    return Optional.of(placed);
  }

  /** With {@code isWider}, the check looks also at rows that do not reach the port. */
  private static Placed placed(Move move, Check check, Exprs conditions, boolean isWider) {
    Moved origin =
        new Moved(
            move.port().scope().title(move.port().port()),
            move.check(),
            move.check().where() == null,
            move.isPartial(),
            isWider,
            move.canFail());
    return new Placed(move.table(), check, Set.copyOf(conditions), Optional.of(origin));
  }
}
