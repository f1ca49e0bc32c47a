/** The paper's interpreter over labelled tuples. It samples nothing. */
@NullMarked
package dev.sunstone.split;

import org.jspecify.annotations.NullMarked;
