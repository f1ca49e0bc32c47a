/** The paper's interpreter over labelled tuples. It samples nothing. */
@NullMarked
package dev.sunstone.eval.split;

import org.jspecify.annotations.NullMarked;
