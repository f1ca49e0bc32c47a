package dev.sunstone.catalog;

import com.google.common.base.Splitter;
import com.google.common.net.PercentEscaper;
import dev.sunstone.connector.Login;
import dev.sunstone.connector.Vendor;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.TextFile;
import dev.sunstone.sql.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.util.Util;

/**
 * A table, file or port under a name that is the same in every run and every product, and holds no
 * credential.
 *
 * @param place its server, database file or product
 * @param names its name there, the outermost part first
 */
public record Dataset(Kind kind, String scheme, String place, List<String> names, String label) {
  private static final Pattern SERVER =
      Pattern.compile("(?://|@)((?:[\\w.\\-]+|\\[[\\p{XDigit}:]+])(:\\d+)?)(?=$|[,/;?:])");

  /** What sort of data object it is. */
  public enum Kind {
    TABLE,
    VIEW,
    CSV_FILE,
    PARQUET_FILE,
    PORT
  }

  public static Dataset ofPort(Product product, Output port) {
    return new Dataset(Kind.PORT, "sunstone", placeOf(product), List.of(port.name()), port.name());
  }

  public static String uriOf(Product product) {
    return new Dataset(Kind.PORT, "sunstone", placeOf(product), List.of(), "").placeUri();
  }

  public static Dataset ofFile(Path file, String table) {
    Path folder = real(file.toAbsolutePath().resolveSibling(""));
    String name = file.toString().toLowerCase(Locale.ROOT);
    return new Dataset(
        name.endsWith(".parquet") || Files.isDirectory(file)
            ? Kind.PARQUET_FILE
            : name.matches(".*\\.[ct]sv(\\.gz)?") ? Kind.CSV_FILE : Kind.TABLE,
        "file",
        "//" + folder,
        List.of(String.valueOf(file.getFileName())),
        table);
  }

  public static Dataset inFile(String scheme, Path database, List<String> names, boolean isView) {
    return table(scheme, "//" + real(database), names, isView);
  }

  /**
   * Takes only the driver and the server or file from the URL, since any other part may be a
   * secret.
   */
  static Dataset inDatabase(String url, List<String> names, boolean isView) {
    String driver = url.replaceFirst("(?s)jdbc:(\\p{Alnum}*).*", "$1").toLowerCase(Locale.ROOT);
    Optional<Vendor.Scheme> known = Vendor.of(url).scheme();
    String scheme = known.map(Vendor.Scheme::name).orElse(driver.isEmpty() ? "jdbc" : driver);
    Optional<Path> file = Login.databaseFile(url);
    if (file.isPresent()) {
      return inFile(scheme, file.get(), names, isView);
    }
    // A login before the host ends with an @. One after it follows an option's name.
    String beforeOptions = url.replaceFirst("(?s)[?;&](?![^=]*@).*", "");
    Matcher server =
        SERVER.matcher(beforeOptions.substring(Math.max(0, beforeOptions.lastIndexOf('@'))));
    boolean isFound = server.find();
    String host = isFound ? server.group(1).toLowerCase(Locale.ROOT) : "localhost";
    boolean hasPort = isFound && server.group(2) != null;
    String port = hasPort ? "" : known.map(own -> ":" + own.usualPort()).orElse("");
    return table(scheme, "//" + host + port, names, isView);
  }

  /** A database's server or file, and its name if the URL has that in the usual place. */
  public static String addressOf(String url) {
    Matcher name = Pattern.compile("[^@?;]*//[^/@?;]*(/[\\w-]+)(\\?[^@]*)?").matcher(url);
    Optional<Path> file = Login.databaseFile(url);
    return file.isPresent()
        ? file.get().toString()
        : inDatabase(url, List.of(""), false).placeUri() + (name.matches() ? name.group(1) : "");
  }

  public String uri() {
    return placeUri() + "/" + String.join("/", Sql.map(names, Dataset::escape));
  }

  private String placeUri() {
    return scheme
        + ":"
        + (SERVER.matcher(place).matches()
            ? place
            : String.join("/", Sql.map(Splitter.on('/').splitToList(place), Dataset::escape)));
  }

  /** The first half of its name by OpenLineage's conventions. */
  public String namespace() {
    return isFile() ? scheme : placeUri();
  }

  public String name() {
    return isFile() ? place.substring(2) + "/" + names.get(0) : String.join(".", names);
  }

  /** A name as one segment of a URI. A dot alone would be read as a step along the path. */
  public static String escape(String name) {
    return name.matches("\\.{1,2}") ? name + "%20" : new PercentEscaper("-._~", false).escape(name);
  }

  /** A product that has only its file's usual name is known by its path. */
  private static String placeOf(Product product) {
    return product.isNamed() ? product.name().replace("/", "%2F") : "//" + real(product.file());
  }

  private boolean isFile() {
    return scheme.equals("file");
  }

  private static Dataset table(String scheme, String place, List<String> names, boolean isView) {
    return new Dataset(isView ? Kind.VIEW : Kind.TABLE, scheme, place, names, Util.last(names));
  }

  private static Path real(Path file) {
    return TextFile.realPath(file).toAbsolutePath().normalize();
  }
}
