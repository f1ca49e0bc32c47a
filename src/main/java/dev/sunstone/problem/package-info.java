/** What Sunstone tells a user about their input: errors, warnings, places and suggestions. */
@NullMarked
package dev.sunstone.problem;

import org.jspecify.annotations.NullMarked;
