/** DuckDB: the embedded engine, its dialect, and its files as sources. */
@NullMarked
package dev.sunstone.connector.duckdb;

import org.jspecify.annotations.NullMarked;
