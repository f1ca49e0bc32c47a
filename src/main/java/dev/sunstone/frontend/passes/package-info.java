/**
 * Rewrites of a Calcite plan, one to a file: decorrelation, special joins and the order of joins.
 */
@NullMarked
package dev.sunstone.frontend.passes;

import org.jspecify.annotations.NullMarked;
