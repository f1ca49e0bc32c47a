/**
 * The tree of all generated SQL: a {@link dev.sunstone.sql.Relation} is rows, and an {@link
 * dev.sunstone.sql.Expr} is a value. Only the user's own SQL is text in it. A connector prints it.
 */
@NullMarked
package dev.sunstone.sql;

import org.jspecify.annotations.NullMarked;
