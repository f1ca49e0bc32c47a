/**
 * Binds the checks and runs them. Its result is the labels: which cells are flagged, and by what.
 */
@NullMarked
package dev.sunstone.check;

import org.jspecify.annotations.NullMarked;
