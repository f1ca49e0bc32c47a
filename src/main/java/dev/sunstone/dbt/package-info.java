/**
 * Reads dbt's manifest: models as SQL over ports, tests as checks, and exposures. It opens no
 * source.
 */
@NullMarked
package dev.sunstone.dbt;

import org.jspecify.annotations.NullMarked;
