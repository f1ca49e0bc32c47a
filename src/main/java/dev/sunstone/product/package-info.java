/** Reads and validates the product file. Nothing here touches data. */
@NullMarked
package dev.sunstone.product;

import org.jspecify.annotations.NullMarked;
