/**
 * Proves properties of tracked plans for all data, and writes them as a B machine. Nothing here
 * reads a row.
 */
@NullMarked
package dev.sunstone.analysis.proof;

import org.jspecify.annotations.NullMarked;
