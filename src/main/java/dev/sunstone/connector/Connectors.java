package dev.sunstone.connector;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.ServiceLoader;

/** Finds the connectors, so that nothing else has to name one. */
public final class Connectors {
  private Connectors() {}

  /** Those that {@code META-INF/services} lists for an interface. */
  public static <T> List<T> all(Class<T> service) {
    return ImmutableList.copyOf(ServiceLoader.load(service, Connectors.class.getClassLoader()));
  }
}
