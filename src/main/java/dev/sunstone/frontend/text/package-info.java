/**
 * SQL as text. Nothing here knows a schema.
 *
 * <p>Words are evidence for admitting SQL, for finding its tables before it is parsed, and for SQL
 * that has no plan. Any other question about a port or a view goes to its plan.
 */
@NullMarked
package dev.sunstone.frontend.text;

import org.jspecify.annotations.NullMarked;
