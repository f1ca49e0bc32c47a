/** Evaluates a plan in a batch of worlds at once, as one query over rows with masks. */
@NullMarked
package dev.sunstone.eval.worlds;

import org.jspecify.annotations.NullMarked;
