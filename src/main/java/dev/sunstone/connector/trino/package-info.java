/** Trino, whose tables are copied. */
@NullMarked
package dev.sunstone.connector.trino;

import org.jspecify.annotations.NullMarked;
