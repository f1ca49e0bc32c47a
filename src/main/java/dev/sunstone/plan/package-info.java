/**
 * The tracked plan of a product: its operators, one to a file, the shuttle that builds it, one
 * exhaustive visitor, and analyses of plans.
 */
@NullMarked
package dev.sunstone.plan;

import org.jspecify.annotations.NullMarked;
