/** How good is each port? Chooses the method, and assembles the counts. */
@NullMarked
package dev.sunstone.analysis.assess;

import org.jspecify.annotations.NullMarked;
