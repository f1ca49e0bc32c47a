package dev.sunstone.sql;

/** What a FROM clause can read. */
public sealed interface Rows permits Query, CommonTable, Rows.Given {
  /** A relation that the engine has already: a name, or a query in parentheses. */
  record Given(String sql) implements Rows {}

  default From as(String alias) {
    return new From.Aliased(this, alias);
  }
}
