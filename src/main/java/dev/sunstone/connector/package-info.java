/**
 * What every connector provides: a session, a dialect, types and capabilities. Each connector is a
 * package below, found as a service, and nothing outside that package names it.
 */
@NullMarked
package dev.sunstone.connector;

import org.jspecify.annotations.NullMarked;
