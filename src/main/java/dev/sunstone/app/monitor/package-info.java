/** Service levels, their history, and the incidents and alerts that breaches become. */
@NullMarked
package dev.sunstone.app.monitor;

import org.jspecify.annotations.NullMarked;
