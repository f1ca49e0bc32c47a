/** The name under which the command line is started, which is a promise. */
@NullMarked
package dev.sunstone.cli;

import org.jspecify.annotations.NullMarked;
