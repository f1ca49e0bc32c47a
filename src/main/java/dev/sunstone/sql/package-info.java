/**
 * The syntax tree that a plan is lowered to. Its scalar leaves are text, and a connector prints it.
 */
@NullMarked
package dev.sunstone.sql;

import org.jspecify.annotations.NullMarked;
