/** The JDBC driver and its server. */
@NullMarked
package dev.sunstone.app.jdbc;

import org.jspecify.annotations.NullMarked;
