/** Opens the source of a product, and puts its rows before an engine: copied, or in place. */
@NullMarked
package dev.sunstone.source;

import org.jspecify.annotations.NullMarked;
