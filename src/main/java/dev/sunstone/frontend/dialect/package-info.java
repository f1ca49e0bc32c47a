/** Rewrites a database's own syntax into SQL that Calcite can validate, with the same meaning. */
@NullMarked
package dev.sunstone.frontend.dialect;

import org.jspecify.annotations.NullMarked;
