/** What an error would do before it happens, and whether a check would catch it. */
@NullMarked
package dev.sunstone.analysis.whatif;

import org.jspecify.annotations.NullMarked;
