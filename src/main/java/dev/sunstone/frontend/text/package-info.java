/**
 * SQL as text: its tokens, its parameters, and the small reader of what Calcite cannot parse.
 * Nothing here knows a schema.
 */
@NullMarked
package dev.sunstone.frontend.text;

import org.jspecify.annotations.NullMarked;
