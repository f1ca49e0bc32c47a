package dev.sunstone.source;

import dev.sunstone.sql.Sql;
import java.util.Collection;

/** A table's rows with the source's verdicts on some conditions. */
public interface Verdicts {
  /**
   * The rows with one more column for each of these conditions, named by {@link #name}: TRUE where
   * the source finds it so, and else FALSE or NULL. All are evaluated in one pass.
   */
  String on(Collection<Integer> conditions);

  static String name(int condition) {
    return Sql.name("$verdict" + condition);
  }
}
