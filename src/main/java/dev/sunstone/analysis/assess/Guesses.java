package dev.sunstone.analysis.assess;

import static dev.sunstone.sql.Dsl.each;
import static dev.sunstone.sql.Dsl.not;
import static dev.sunstone.sql.Dsl.or;
import static dev.sunstone.sql.Dsl.selectAll;
import static dev.sunstone.sql.Dsl.user;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Doubt;
import dev.sunstone.product.Check;
import dev.sunstone.source.GeneratedColumns;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Sql;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The checks that flag one cell of a row, where another may as well be the wrong one. */
record Guesses(Run run) {
  /** One such check, and the other columns. */
  record Guess(TableCheck check, List<Integer> others, String advice) {
    InputColumn flagged() {
      return new InputColumn(check.table(), check.columns().get(0));
    }

    String message() {
      return "check %s flags %s, where the wrong cell may be in %s. %s"
          .formatted(
              check.name(),
              flagged(),
              String.join(
                  " or ", Sql.map(others, column -> new InputColumn(check.table(), column).name())),
              advice);
    }
  }

  Optional<Guess> of(TableCheck check) {
    if (check.columns().size() != 1 || check.flagged() == 0) {
      return Optional.empty();
    }
    List<Integer> others = passedOver(check);
    if (!others.isEmpty()) {
      return Optional.of(
          new Guess(
              check,
              others,
              run.product().dbt() == null
                  ? "Name the column in the check's `flag`."
                  : "Name the column in the test's `meta: {sunstone: {flag: COLUMN}}`."));
    }
    List<Integer> parts = unflaggedParts(check);
    return parts.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Guess(
                check, parts, "It is generated, so put the check on the column that is at fault."));
  }

  /** A plan that reads only the other cells would seem to have no damage at all. */
  Stream<Doubt> beside(TrackedRel plan) {
    return plan.nodes(Scan.class).stream()
        .flatMap(
            scan ->
                scan.table().tableChecks().stream()
                    .flatMap(check -> of(check).stream())
                    .filter(guess -> !Collections.disjoint(guess.others, scan.columns())))
        .filter(
            guess ->
                Stream.concat(
                        plan.attributes().stream(),
                        plan.nodes().flatMap(node -> node.decidingAttributes().stream()))
                    .noneMatch(attribute -> attribute.sources().contains(guess.flagged())))
        .map(guess -> new Doubt("flag-guessed", guess.message()));
  }

  private List<Integer> passedOver(TableCheck check) {
    LabelledTable table = check.table();
    Stream<Expr> ofMove =
        run.placement().originOf(check).stream()
            .flatMap(moved -> moved.passedOver().stream())
            .map(Dsl::col);
    Stream<Expr> ofTest =
        check.declaration().filter(run.placement()::namesNoCell).stream()
            .flatMap(
                own ->
                    own.rule() instanceof Check.Consistency rule
                        ? Stream.of(user(rule.condition().value()))
                        : Stream.of());
    return table.tests().columnsIn(Stream.concat(ofMove, ofTest).toArray(Expr[]::new)).stream()
        .filter(column -> !check.columns().contains(column))
        .toList();
  }

  /** A generated cell is wrong only if one of its parts is, which another check may have found. */
  private List<Integer> unflaggedParts(TableCheck check) {
    LabelledTable table = check.table();
    List<Integer> parts = GeneratedColumns.madeFrom(table.table(), check.columns().get(0));
    return !parts.isEmpty() && occursUnflagged(table, check.failed(), parts) ? parts : List.of();
  }

  /** Whether some row meets the condition and has no flag in any of these columns. */
  static boolean occursUnflagged(LabelledTable table, Expr condition, List<Integer> columns) {
    Expr isFlagged = or(each(columns, table::flag));
    return table.engine().exists(selectAll(table.rows()).where(condition, not(isFlagged)));
  }
}
