/** Opens a product and puts questions to it. Each question is a package below. */
@NullMarked
package dev.sunstone.analysis;

import org.jspecify.annotations.NullMarked;
