/** Which check should be fixed first? */
@NullMarked
package dev.sunstone.analysis.blame;

import org.jspecify.annotations.NullMarked;
