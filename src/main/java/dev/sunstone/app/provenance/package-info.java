/**
 * Publishes how ports came to be, as W3C PROV and as OpenLineage, and answers questions of the
 * graph.
 */
@NullMarked
package dev.sunstone.app.provenance;

import org.jspecify.annotations.NullMarked;
