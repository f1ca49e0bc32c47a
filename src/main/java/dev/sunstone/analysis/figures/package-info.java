/** What should each of a port's numbers be? */
@NullMarked
package dev.sunstone.analysis.figures;

import org.jspecify.annotations.NullMarked;
