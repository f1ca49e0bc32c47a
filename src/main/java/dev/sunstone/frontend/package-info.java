/** Resolves names once, and makes an optimised Calcite plan in named passes. It reads no rows. */
@NullMarked
package dev.sunstone.frontend;

import org.jspecify.annotations.NullMarked;
