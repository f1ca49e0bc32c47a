/** From a check to its fix: the value that each flagged cell should have, and SQL that sets it. */
@NullMarked
package dev.sunstone.analysis.fix;

import org.jspecify.annotations.NullMarked;
