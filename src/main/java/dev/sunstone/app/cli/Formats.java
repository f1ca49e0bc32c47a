package dev.sunstone.app.cli;

import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** The forms of a command's report. The default comes first. */
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@interface Formats {
  Format[] value();
}
