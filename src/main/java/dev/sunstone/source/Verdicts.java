package dev.sunstone.source;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import java.util.Collection;

/** A table's rows with the source's verdicts on some conditions. */
public interface Verdicts {
  /**
   * The rows with one more column for each of these conditions, named by {@link #name}: TRUE where
   * the source finds it so, and else FALSE or NULL. All are evaluated in one pass.
   */
  Relation on(Collection<Integer> conditions);

  static Expr name(int condition) {
    return col("$verdict" + condition);
  }
}
