/** Draws repairs, and evaluates a port in all of them: as one query, or once for each. */
@NullMarked
package dev.sunstone.worlds;

import org.jspecify.annotations.NullMarked;
