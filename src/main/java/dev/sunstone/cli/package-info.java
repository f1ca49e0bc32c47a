/** The command line. */
@NullMarked
package dev.sunstone.cli;

import org.jspecify.annotations.NullMarked;
