package dev.sunstone.analysis.assess;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Input;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Warns of a reference that is only a part of the truth, such as a log of corrections. */
public final class ReferenceKeys {
  private final Run run;
  private final Source clean;
  private final Set<Table> compared = new HashSet<>();

  public ReferenceKeys(Run run, Source clean) {
    this.run = run;
    this.clean = clean;
  }

  /** Each table is compared once, however many ports read it. */
  void check(Set<Table> tables, Place place) {
    for (Table table : tables) {
      try {
        if (compared.add(table)) {
          compare(table, place);
        }
      } catch (Problem unreadable) {
        // The port has run on both copies, so this is a key or a table that it can do without.
        unreadable.rethrowIfOutage();
      }
    }
  }

  /** Without a key, only the numbers of rows can be compared. */
  private void compare(Table table, Place place) {
    Exprs key = key(table);
    Relation rows = asPortsNameIt(table);
    Select keys = select(key).from(rows).where(key.map(Expr::isNotNull)).distinct();
    Text query =
        new Text(
            Dialect.standard().print(key.isEmpty() ? select(count()).from(rows) : keys), place);
    EmbeddedEngine engine = run.source().embedded();
    Relation own = run.source().result(query).table();
    Relation theirs = clean.result(query).table();
    Relation copied = clean.embedded().copyTo(engine, selectAll(theirs));
    long all = key.isEmpty() ? number(own) : engine.count(own);
    long lacking =
        key.isEmpty() ? all - number(copied) : engine.count(new Relation.Except(own, copied));
    clean.embedded().drop(theirs);
    List.of(own, copied).forEach(engine::drop);
    if (2 * lacking > all) {
      run.warnings()
          .add(
              "reference-partial",
              ("The reference lacks %s of the %s %s of table %s, and `audit` takes those rows for"
                      + " ones that should not be there. If it is a second system or a log of"
                      + " corrections, put it in the source and run `assess` with a `consistency`"
                      + " check, such as `amount = (SELECT c.amount FROM corrections c WHERE c.id ="
                      + " %4$s.id)`.")
                  .formatted(
                      Numbers.inFull(BigDecimal.valueOf(lacking)),
                      Numbers.inFull(BigDecimal.valueOf(all)),
                      key.isEmpty() ? "rows" : "keys",
                      table));
    }
  }

  private long number(Relation oneCell) {
    return run.source().embedded().one(selectAll(oneCell), row -> row.getLong(1));
  }

  private Exprs key(Table table) {
    Input input = run.source().inputs().get(table);
    return input == null || input.key().isEmpty()
        ? each(table.primaryKey(), Dsl::col)
        : each(input.key(), name -> table.cell(table.column(name)));
  }

  /** The two copies may have different default schemas. */
  private Relation asPortsNameIt(Table table) {
    return table.schema().equals(run.source().catalog().defaultSchema())
        ? new Relation.Table(Sql.name(table.name()))
        : table.named();
  }
}
