package dev.sunstone.app.cli;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sunstone.analysis.Inspection;
import dev.sunstone.app.jdbc.Keystore;
import dev.sunstone.app.jdbc.ProductServer;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Product;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Answers JDBC clients with labelled rows, as an Avatica server.")
final class ServeCommand extends SunstoneCommand {
  private static final String PASSWORD = "SUNSTONE_SERVE_PASSWORD";
  private static final String KEYSTORE_PASSWORD = "SUNSTONE_KEYSTORE_PASSWORD";
  private static final Place LISTEN = Place.option("--listen");
  private static final int USUAL_PORT = 8765;

  @Mixin private ProductOptions product = new ProductOptions();
  @Mixin private MethodOptions method = new MethodOptions();

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Default: 127.0.0.1:8765. Any address but loopback needs --user.")
  private String listen = "127.0.0.1";

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description = "Demands this login, with the password in " + PASSWORD + ".")
  private @Nullable String user;

  @Option(
      names = "--keystore",
      paramLabel = "FILE",
      description =
          "Speaks TLS with the key in this PKCS12 file, whose password is in "
              + KEYSTORE_PASSWORD
              + ".")
  private @Nullable Path keystore;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "Stops a query that takes longer. Default: 5m.")
  private String timeout = "5m";

  @Override
  int execute(Activity activity) {
    InetSocketAddress address = address();
    Optional<ProductServer.Login> login =
        Optional.ofNullable(user)
            .map(name -> new ProductServer.Login(name, password(PASSWORD, "--user")));
    Optional<SSLContext> tls =
        Optional.ofNullable(keystore)
            .map(
                file ->
                    Keystore.read(
                        file,
                        password(KEYSTORE_PASSWORD, "--keystore"),
                        Place.option("--keystore")));
    if (tls.isEmpty() && login.isPresent() && !address.getAddress().isLoopbackAddress()) {
      warnings()
          .add(
              "no-tls",
              "Other machines can reach "
                  + address.getHostString()
                  + ", and the login and the rows travel in the clear. Add --keystore.");
    }
    Product read = product.read();
    // A fault of the product or its source is the owner's to see, and not each client's.
    new Inspection(read, activity, warnings()).close();
    printWarnings();
    // The JDK's server reads these once: answer at once, and drop a client that never ends its
    // request.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.maxReqTime", "60");
    try (ProductServer server =
        Problem.at(
            LISTEN,
            () ->
                new ProductServer(
                    read,
                    method.settings(),
                    Timeout.parse(timeout),
                    activity,
                    address,
                    login,
                    tls))) {
      print("Serving " + read.name() + " at " + server.url() + "\n");
      while (true) {
        activity.check();
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
      }
    }
  }

  private InetSocketAddress address() {
    try {
      HostAndPort given = HostAndPort.fromString(listen.matches("\\d+") ? ":" + listen : listen);
      InetSocketAddress address =
          new InetSocketAddress(
              given.getHost().isEmpty() ? "127.0.0.1" : given.getHost(),
              given.getPortOrDefault(USUAL_PORT));
      if (address.isUnresolved()) {
        throw Problem.input(
            LISTEN, "no host is called " + given.getHost() + ". Give an address of this machine.");
      }
      return address;
    } catch (IllegalArgumentException e) {
      throw Problem.input(LISTEN, "`" + listen + "` is no address. Write 127.0.0.1:8765.");
    }
  }

  private static String password(String variable, String option) {
    String password = Objects.toString(System.getenv(variable), "");
    if (password.isEmpty()) {
      throw Problem.input(
          Place.option(option), "it has no password. Export it as " + variable + ".");
    }
    return password;
  }
}
