package dev.sunstone.app.jdbc;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.sunstone.analysis.assess.Method;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Product;
import dev.sunstone.product.ProductReader;
import java.net.URL;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.DriverVersion;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The driver for {@code jdbc:sunstone:product.yaml}. */
public class ProductDriver extends UnregisteredDriver {
  private static final String PREFIX = "jdbc:sunstone:";
  private static final ImmutableList<String> OPTIONS =
      ImmutableList.of("method", "prior", "worlds", "seed");
  private static final String PARAMETER = "param.";
  private static final Place URL = Place.option("URL");

  /** Avatica would read the file's name as a list of properties. */
  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    try {
      AvaticaConnection connection = factory.newConnection(this, factory, url, new Properties());
      connection.openConnection();
      return Conformance.of(connection);
    } catch (Problem problem) {
      throw new SQLNonTransientConnectionException(problem.getMessage(), "08001", problem);
    }
  }

  @Override
  public Meta createMeta(AvaticaConnection connection) {
    return new StatementMeta(
        connection, () -> ((ProductConnection) connection).answers(), Clients.inProcess());
  }

  static Answers answersAt(String url) {
    List<String> parts = Splitter.on(';').trimResults().splitToList(url.substring(PREFIX.length()));
    Product product = ProductReader.read(Path.of(parts.get(0)));
    Settings settings = Settings.DEFAULT;
    for (String option : Util.skip(parts).stream().filter(part -> !part.isEmpty()).toList()) {
      String name = StringUtils.substringBefore(option, "=").strip();
      String value = StringUtils.substringAfter(option, "=").strip();
      if (name.startsWith(PARAMETER)) {
        product = product.with(Map.of(name.substring(PARAMETER.length()), value), URL);
        continue;
      }
      switch (OPTIONS.get(Names.find(new Text(name, URL), OPTIONS, "unknown option"))) {
        case "prior" ->
            product = product.with(choice(Product.Prior.values(), value, "unknown prior"));
        case "method" ->
            settings =
                new Settings(
                    choice(Method.values(), value, "unknown method"),
                    settings.worlds(),
                    settings.seed());
        case "worlds" -> settings = settings.withWorlds(Ints.saturatedCast(number(value)), URL);
        default -> settings = new Settings(settings.method(), settings.worlds(), number(value));
      }
    }
    return new Answers(product, settings, Duration.ZERO, new Activity());
  }

  @Override
  protected AvaticaFactory createFactory() {
    return new WarningFactory(super.createFactory());
  }

  @Override
  protected String getConnectStringPrefix() {
    return PREFIX;
  }

  @Override
  protected DriverVersion createDriverVersion() {
    String version =
        Objects.toString(ProductDriver.class.getPackage().getImplementationVersion(), "0.0");
    List<Integer> numbers =
        Splitter.on('.').splitToStream(version).limit(2).map(Integer::valueOf).toList();
    int major = numbers.get(0);
    int minor = numbers.get(1);
    return new DriverVersion(
        "Sunstone JDBC driver", version, "Sunstone", version, false, major, minor, major, minor);
  }

  private static <T> T choice(T[] all, String wanted, String lacks) {
    return Names.pick(new Text(wanted, URL), List.of(all), String::valueOf, lacks);
  }

  private static long number(String text) {
    Long number = Longs.tryParse(text);
    if (number == null) {
      throw Problem.input(URL, "`" + text + "` is no whole number. Write one, as in worlds=100.");
    }
    return number;
  }
}
