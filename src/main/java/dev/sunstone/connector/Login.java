package dev.sunstone.connector;

import dev.sunstone.problem.Place;
import dev.sunstone.problem.Text;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How to reach a database. Two logins are equal if they make the same connection. */
public record Login(
    String url, Map<String, String> properties, @Nullable String driver, Place place) {
  private static final Pattern FILE_DATABASE =
      Pattern.compile(
          "(jdbc:(?:duckdb:|sqlite:(?:file:)?+|hsqldb:file:|h2:file:))([^;?:~][^;?]*)(.*)");
  private static final Pattern PASSWORD_IN_URL =
      Pattern.compile("(?i)(?:password|pwd|secret|token)=([^;&]+)|//[^/:@]+:([^@]+)@");

  /** A login with the environment expanded, and with a database file's path made absolute. */
  public static Login of(
      Text url, Path base, @Nullable Text user, @Nullable Text password, @Nullable String driver) {

    Map<String, String> properties = new HashMap<>();
    Optional.ofNullable(user)
        .ifPresent(text -> properties.put("user", Environment.expand(text).value()));
    Optional.ofNullable(password)
        .ifPresent(text -> properties.put("password", Environment.expand(text).value()));
    return new Login(
        withPath(url.value(), path -> base.resolve(path).toAbsolutePath().toString()),
        properties,
        driver,
        url.place());
  }

  /** The URL with its path changed, if it is that of a database in a file. */
  public static String withPath(String url, UnaryOperator<String> change) {
    Matcher file = FILE_DATABASE.matcher(url);
    return file.matches() ? file.group(1) + change.apply(file.group(2)) + file.group(3) : url;
  }

  /** The file of a database that is one. */
  public static Optional<Path> databaseFile(String url) {
    Matcher file = FILE_DATABASE.matcher(url);
    return file.matches() ? Optional.of(Path.of(file.group(2))) : Optional.empty();
  }

  /** The start of the URL, which names the driver and holds no secret. */
  public String protocol() {
    return url.replaceFirst("(?s)^(jdbc:\\w*).*", "$1");
  }

  /** A driver's message, without this login's secrets. */
  public String redact(String message) {
    String safe = message.replace(url, protocol() + ":...");
    Matcher inUrl = PASSWORD_IN_URL.matcher(url);
    while (inUrl.find()) {
      safe = safe.replace(inUrl.group(inUrl.group(1) == null ? 2 : 1), "***");
    }
    String password = properties.getOrDefault("password", "");
    return password.isEmpty() ? safe : safe.replace(password, "***");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Login login
        && url.equals(login.url)
        && properties.equals(login.properties);
  }

  @Override
  public int hashCode() {
    return Objects.hash(url, properties);
  }

  @Override
  public String toString() {
    return protocol();
  }
}
