package dev.sunstone.support;

import java.util.TimeZone;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Gives the JVM another time zone for the length of each test. */
public final class InZone implements BeforeEachCallback, AfterEachCallback {
  private final TimeZone usual = TimeZone.getDefault();
  private final String zone;

  public InZone(String zone) {
    this.zone = zone;
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
  }

  @Override
  public void afterEach(ExtensionContext context) {
    TimeZone.setDefault(usual);
  }
}
