/** Chooses the method for each port, and assembles the results. */
@NullMarked
package dev.sunstone.assess;

import org.jspecify.annotations.NullMarked;
