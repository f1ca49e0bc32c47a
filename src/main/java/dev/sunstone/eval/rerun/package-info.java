/** Runs a port's own SQL once for each world. It needs no tracked plan. */
@NullMarked
package dev.sunstone.eval.rerun;

import org.jspecify.annotations.NullMarked;
