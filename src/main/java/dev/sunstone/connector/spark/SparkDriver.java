package dev.sunstone.connector.spark;

import com.google.common.base.Suppliers;
import dev.sunstone.problem.Problem;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** Loads Spark Connect's JDBC driver from SPARK_HOME, apart from Sunstone's own libraries. */
final class SparkDriver {
  private static final String DRIVER =
      "org.apache.spark.sql.connect.client.jdbc.SparkConnectDriver";
  private static final Supplier<Driver> LOADED = Suppliers.memoize(SparkDriver::load);

  private SparkDriver() {}

  static Driver get() {
    return LOADED.get();
  }

  private static Driver load() {
    Path jars = Path.of(Objects.toString(System.getenv("SPARK_HOME"), ""), "jars");
    List<URL> urls = new ArrayList<>();
    try {
      // The client's classes come first, because the server has others of the same names.
      for (Path folder : List.of(jars.resolve("connect-repl"), jars)) {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.jar")) {
          for (Path file : files) {
            urls.add(file.toUri().toURL());
          }
        }
      }
      // Spark would print its log among Sunstone's warnings.
      System.setProperty(
          "log4j2.configurationFile",
          String.valueOf(SparkDriver.class.getResource("spark-log4j2.properties")));
      ClassLoader loader =
          new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
      return loader.loadClass(DRIVER).asSubclass(Driver.class).getConstructor().newInstance();
    } catch (IOException | ReflectiveOperationException e) {
      throw Problem.of(
          Problem.Kind.INPUT,
          "Spark's JDBC driver is not in $SPARK_HOME/jars/connect-repl. Set SPARK_HOME to the"
              + " folder of Spark 4.1 or later.",
          e);
    }
  }
}
