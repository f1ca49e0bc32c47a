/** Holds a product to an earlier version of it: its rows today, and its protection from errors. */
@NullMarked
package dev.sunstone.analysis.change;

import org.jspecify.annotations.NullMarked;
