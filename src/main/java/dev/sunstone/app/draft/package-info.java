/** Writes a first product file, from a source, a dbt manifest or a data contract. */
@NullMarked
package dev.sunstone.app.draft;

import org.jspecify.annotations.NullMarked;
