/** The worlds in which flagged cells take values that are drawn from the prior. */
@NullMarked
package dev.sunstone.eval.repairs;

import org.jspecify.annotations.NullMarked;
