/** Keeps a copy of a product's tables up to date, by pulling only what has changed. */
@NullMarked
package dev.sunstone.app.stage;

import org.jspecify.annotations.NullMarked;
