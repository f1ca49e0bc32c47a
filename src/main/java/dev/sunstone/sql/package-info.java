/** SQL as text: tokens, quoting and parameters. Nothing here knows a schema. */
@NullMarked
package dev.sunstone.sql;

import org.jspecify.annotations.NullMarked;
