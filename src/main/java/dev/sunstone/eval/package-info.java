/** What the evaluators know of worlds: in which of them a table differs, and how. */
@NullMarked
package dev.sunstone.eval;

import org.jspecify.annotations.NullMarked;
