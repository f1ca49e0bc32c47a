/** Where does the damage happen? Counts at each node of the plan. */
@NullMarked
package dev.sunstone.analysis.explain;

import org.jspecify.annotations.NullMarked;
