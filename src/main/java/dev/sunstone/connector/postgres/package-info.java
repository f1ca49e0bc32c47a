/** PostgreSQL: as an engine, and as a source that is copied. */
@NullMarked
package dev.sunstone.connector.postgres;

import org.jspecify.annotations.NullMarked;
