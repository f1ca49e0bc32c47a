package dev.sunstone.sql;

/** One expression or several, so that a clause can take any mix of both. */
public sealed interface Items permits Expr, Exprs {}
