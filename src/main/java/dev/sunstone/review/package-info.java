/**
 * Reviewed rows: reads their sheets, and fits to them how often and in what way cells are wrong.
 */
@NullMarked
package dev.sunstone.review;

import org.jspecify.annotations.NullMarked;
