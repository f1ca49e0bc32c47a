/** Worlds in which today's data is right, and errors strike it. */
@NullMarked
package dev.sunstone.eval.damage;

import org.jspecify.annotations.NullMarked;
