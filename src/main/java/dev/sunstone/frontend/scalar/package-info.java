/** Scalar expressions and aggregates that the database evaluates, and Calcite only carries. */
@NullMarked
package dev.sunstone.frontend.scalar;

import org.jspecify.annotations.NullMarked;
