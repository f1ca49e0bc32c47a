/** Databases whose tables are copied through plain JDBC, and where each departs from it. */
@NullMarked
package dev.sunstone.connector.jdbc;

import org.jspecify.annotations.NullMarked;
