/** Trino, which evaluates in place if it has a scratch schema. */
@NullMarked
package dev.sunstone.connector.trino;

import org.jspecify.annotations.NullMarked;
