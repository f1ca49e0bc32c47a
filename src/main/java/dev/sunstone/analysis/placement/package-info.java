/**
 * Puts the checks of ports, and dbt's tests, where they flag cells: on a source table, or on the
 * port.
 */
@NullMarked
package dev.sunstone.analysis.placement;

import org.jspecify.annotations.NullMarked;
