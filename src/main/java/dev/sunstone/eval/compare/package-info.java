/** The four counts, and the comparison of results that yields them. */
@NullMarked
package dev.sunstone.eval.compare;

import org.jspecify.annotations.NullMarked;
