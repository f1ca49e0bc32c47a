/** Which source columns does each column of a port come from? */
@NullMarked
package dev.sunstone.analysis.lineage;

import org.jspecify.annotations.NullMarked;
