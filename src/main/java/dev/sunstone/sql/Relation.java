package dev.sunstone.sql;

import java.util.List;
import java.util.Map;

/**
 * Rows in generated SQL. Relations form a graph: one that a statement reads in several places, as
 * the same object, is computed once if that is worth it.
 */
public sealed interface Relation extends From
    permits Select,
        Relation.Table,
        Relation.Union,
        Relation.Except,
        Relation.Values,
        Relation.Series,
        Relation.UserQuery,
        Relation.ByName,
        Relation.Marked {
  /** What an engine has already, as its connector spells it. */
  record Table(String sql) implements Relation {}

  /** All the rows of each branch, under the names of the first. */
  record Union(List<Relation> branches) implements Relation {}

  /** The distinct rows of one side that the other lacks. */
  record Except(Relation left, Relation right) implements Relation {}

  /** At least one row of constants, in columns named by position. */
  record Values(List<Exprs> rows) implements Relation {}

  /** The whole numbers of a short range, both ends included. */
  record Series(int first, int last, String column) implements Relation {}

  /**
   * The user's own query, which Sunstone does not look into.
   *
   * @param names the relations that it is to find under these names, each spelled as it spells it
   */
  record UserQuery(String sql, Map<String, Relation> names) implements Relation {}

  /** These columns of a query whose own can change with the data. One that it lacks is NULL. */
  record ByName(Relation rows, List<String> columns) implements Relation {}

  /** How often a relation is computed, where the graph's shape is not to decide. */
  enum Computed {
    /** Wherever it is read, so that the database can push each reader's filters into it. */
    AT_EACH_READ,
    /** As the database sees fit for a WITH entry, which is how the user would have written it. */
    AS_A_DEFINITION,
    /** Once for a statement, even inside a correlated sub-query. */
    ONCE_A_STATEMENT,
    /**
     * Once for the run, when a statement first reads it, if the engine has somewhere to keep it.
     */
    ONCE_A_RUN
  }

  /** A relation with such a mark. It equals only itself. */
  final class Marked implements Relation {
    private final Relation rows;
    private final Computed computed;

    private Marked(Relation rows, Computed computed) {
      this.rows = rows;
      this.computed = computed;
    }

    public Relation rows() {
      return rows;
    }

    public Computed computed() {
      return computed;
    }
  }

  /** For rows as many as an input's, which cost more to copy than to compute. */
  default Relation view() {
    return new Marked(this, Computed.AT_EACH_READ);
  }

  /** For a port, which the user's SQL reads by a name that means nothing else. */
  default Relation definition() {
    return new Marked(this, Computed.AS_A_DEFINITION);
  }

  default Relation once() {
    return new Marked(this, Computed.ONCE_A_STATEMENT);
  }

  /** For rows that several statements read. */
  default Relation kept() {
    return new Marked(this, Computed.ONCE_A_RUN);
  }

  default From as(String alias) {
    return as(alias, List.of());
  }

  default From as(String alias, List<String> columns) {
    return new From.Aliased(this, alias, columns);
  }
}
