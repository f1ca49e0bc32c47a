/** Tables, views and ports, what their names mean, and which reads which. */
@NullMarked
package dev.sunstone.catalog;

import org.jspecify.annotations.NullMarked;
