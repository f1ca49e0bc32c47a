/** The command line. */
@NullMarked
package dev.sunstone.app.cli;

import org.jspecify.annotations.NullMarked;
