/** The name of the JDBC driver, which is a promise. */
@NullMarked
package dev.sunstone.jdbc;

import org.jspecify.annotations.NullMarked;
