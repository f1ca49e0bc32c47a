/** Renders results. Computes nothing. */
@NullMarked
package dev.sunstone.report;

import org.jspecify.annotations.NullMarked;
