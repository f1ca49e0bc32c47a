/** Spark, through Spark Connect: as an engine, and as a source that is copied. */
@NullMarked
package dev.sunstone.connector.spark;

import org.jspecify.annotations.NullMarked;
