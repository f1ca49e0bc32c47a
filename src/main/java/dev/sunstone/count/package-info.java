/** The four counts, and the comparison of results that yields them. */
@NullMarked
package dev.sunstone.count;

import org.jspecify.annotations.NullMarked;
