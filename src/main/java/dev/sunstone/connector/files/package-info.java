/** Files as tables: CSV, Parquet and JSON. */
@NullMarked
package dev.sunstone.connector.files;

import org.jspecify.annotations.NullMarked;
