/** Which of a port's rows are suspect, and why? */
@NullMarked
package dev.sunstone.analysis.rows;

import org.jspecify.annotations.NullMarked;
