/** The model of true values: which rows are the donors of a flagged cell, and with what weights. */
@NullMarked
package dev.sunstone.prior;

import org.jspecify.annotations.NullMarked;
