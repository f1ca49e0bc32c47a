/** Which properties of a port hold for all data, and which only today? */
@NullMarked
package dev.sunstone.analysis.verify;

import org.jspecify.annotations.NullMarked;
