/** The tracked plan: its operators, one to a file, and the shuttle that builds it. */
@NullMarked
package dev.sunstone.plan;

import org.jspecify.annotations.NullMarked;
