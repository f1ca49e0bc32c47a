/** SQL to an optimised Calcite plan, with every scalar expression left to the database. */
@NullMarked
package dev.sunstone.parse;

import org.jspecify.annotations.NullMarked;
