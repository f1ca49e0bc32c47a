/** Runs the checks, and describes the true values of the cells that they flag. */
@NullMarked
package dev.sunstone.label;

import org.jspecify.annotations.NullMarked;
