/** Connections, catalogues and types, and the embedded engine that holds or reaches the data. */
@NullMarked
package dev.sunstone.source;

import org.jspecify.annotations.NullMarked;
