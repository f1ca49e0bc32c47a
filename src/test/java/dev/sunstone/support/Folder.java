package dev.sunstone.support;

import com.google.common.hash.Hashing;
import dev.sunstone.connector.Engine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A scratch folder in which a test writes a product and its data. */
public record Folder(Path path) {
  public Path write(String name, String content) {
    try {
      Path file = path.resolve(name);
      Files.createDirectories(file.getParent());
      return Files.writeString(file, content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A CSV file under {@code data}, given line by line. */
  public Folder table(String name, String... lines) {
    write("data/" + name + ".csv", String.join("\n", lines) + "\n");
    return this;
  }

  /** A product over the files under {@code data}, given the rest of its YAML. */
  public Path product(String yaml) {
    return product("data", yaml);
  }

  /** A product over any source, given the rest of its YAML. */
  public Path product(String source, String yaml) {
    return write("product.yaml", "source: " + source + "\n" + yaml);
  }

  /** A digest of every file in a folder. */
  public static Map<Path, String> contents(Path folder) throws IOException {
    Map<Path, String> digests = new TreeMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        digests.put(file, Hashing.sha256().hashBytes(Files.readAllBytes(file)).toString());
      }
    }
    return digests;
  }

  /** Runs statements in a database, and closes it again. */
  public static void execute(String url, String... statements) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  /** The first column of a query's rows. */
  public static List<String> query(String url, String select) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      return Engine.all(statement.executeQuery(select), row -> row.getString(1));
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }
}
