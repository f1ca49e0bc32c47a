/** Renders results. Computes nothing. */
@NullMarked
package dev.sunstone.app.report;

import org.jspecify.annotations.NullMarked;
