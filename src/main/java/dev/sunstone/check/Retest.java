package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.source.Lookup;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.util.Util;

/** Puts a port's checks to the rows that it has in other worlds. */
public final class Retest {
  private Retest() {}

  /**
   * The checks that look at each world. One that fails on no row today does so only if a repair
   * upstream is likely to break it: a draw seldom empties a cell, or makes a twin or an orphan.
   */
  public static List<TableCheck> checksOf(LabelledTable port) {
    return port.tableChecks().stream()
        .filter(check -> !check.bound().findsMissedRows())
        .filter(check -> check.flagged() > 0 || check.type().matches("domain|consistency|spurious"))
        .toList();
  }

  /**
   * The carried columns, with the port's {@link LabelledTable#outcomes}. A {@code unique} check
   * fails no row, and its {@link TableCheck#tie} is a number for what the row must not share.
   *
   * @param rows with the port's columns by position, which are carried too
   */
  public static Relation of(LabelledTable port, Relation rows, Exprs carried) {
    Map<Expr, Expr> outcomes = new LinkedHashMap<>();
    port.outcomes().forEach(own -> outcomes.put(own, FALSE));
    Exprs ties = LabelSql.ties(port.checks());
    ties.forEach(tie -> outcomes.put(tie, NULL.asBigint()));
    List<Lookup> joins = new ArrayList<>();
    for (TableCheck check : checksOf(port)) {
      Exprs parts = port.tests().uniqueParts(check.index());
      if (parts.isEmpty()) {
        port.rules()
            .test(check)
            .ifPresent(
                test -> {
                  outcomes.put(check.failed(), test.value().isTrue());
                  joins.addAll(test.joins());
                });
      } else {
        Expr scope = port.tests().scopeOf(check).orElse(TRUE);
        outcomes.put(check.tie(), when(and(scope, parts.map(Expr::isNotNull)), hash(parts)));
      }
    }
    Relation named =
        select(
                carried.map(own -> own.as(RepairedCell.hidden(own))),
                ties.map(tie -> NULL.asBigint().as(RepairedCell.hidden(tie))),
                each(Util.range(port.columns().size()), i -> col(i).as(port.table().cell(i))))
            .from(rows);
    return Lookup.addAll(
        joins,
        select(
                carried.map(own -> RepairedCell.hidden(own).as(own)),
                each(outcomes.entrySet(), own -> own.getValue().as(own.getKey())))
            .from(named.as(port.table().name())));
  }
}
