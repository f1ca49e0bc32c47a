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
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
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
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final Place LISTEN = Place.option("--listen");
  private static final int USUAL_PORT = 8765;
  private static final int PASSWORD_BYTES = 16;

  @Mixin private ProductOptions product = new ProductOptions();
  @Mixin private MethodOptions method = new MethodOptions();

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Default: 127.0.0.1:8765. Any address but loopback needs --keystore.")
  private String listen = "127.0.0.1";

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description =
          "The login that clients must give. Default: sunstone. Its password is in "
              + PASSWORD
              + ", or else is made and printed in the URL.")
  private String user = "sunstone";

  @Option(
      names = "--keystore",
      paramLabel = "FILE",
      description =
          "Speaks TLS with the key in this PKCS12 file, whose password is in "
              + KEYSTORE_PASSWORD
              + ".")
  private @Nullable Path keystore;

  @Option(
      names = "--no-tls",
      description = "Listens beyond loopback without TLS, as behind a proxy that adds it.")
  private boolean noTls;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "Stops a query that takes longer. Default: 5m.")
  private String timeout = "5m";

  @Override
  int execute(Activity activity) {
    InetSocketAddress address = address();
    requireSafe(address);
    boolean hasOwnPassword = System.getenv(PASSWORD) != null;
    ProductServer.Login login =
        new ProductServer.Login(
            user, hasOwnPassword ? password(PASSWORD, "--user") : newPassword());
    Optional<SSLContext> tls = Optional.ofNullable(keystore).map(ServeCommand::tls);
    Product read = product.read();
    // A fault of the product or its source is the owner's to see, and not each client's.
    new Inspection(read, activity, warnings()).close();
    printWarnings();
    // The JDK's server reads these once: answer at once, and drop a client that never ends its
    // request.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.maxReqTime", "60");
    Supplier<ProductServer> start =
        () ->
            new ProductServer(
                read, method.settings(), Timeout.parse(timeout), activity, address, login, tls);
    try (ProductServer server = Problem.at(LISTEN, start)) {
      String url = server.url() + (hasOwnPassword ? "" : login.inUrl());
      print("Serving " + read.name() + " at " + url + "\n");
      while (true) {
        activity.check();
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
      }
    }
  }

  private InetSocketAddress address() {
    try {
      HostAndPort given = HostAndPort.fromString(listen.matches("\\d+") ? ":" + listen : listen);
      String host = given.getHost().isEmpty() ? "127.0.0.1" : given.getHost();
      InetSocketAddress address = new InetSocketAddress(host, given.getPortOrDefault(USUAL_PORT));
      if (address.isUnresolved()) {
        throw Problem.input(
            LISTEN, "no host is called " + host + ". Give an address of this machine.");
      }
      return address;
    } catch (IllegalArgumentException e) {
      throw Problem.input(LISTEN, "`" + listen + "` is no address. Write 127.0.0.1:8765.");
    }
  }

  private void requireSafe(InetSocketAddress address) {
    if (noTls && keystore != null) {
      throw Problem.option("--no-tls", "it contradicts --keystore. Give one of them.");
    }
    if (!noTls && keystore == null && !address.getAddress().isLoopbackAddress()) {
      String risk = ", and the login and the rows would travel in the clear.";
      String advice = " Add --keystore, or --no-tls if something else protects them.";
      throw Problem.input(
          LISTEN, "other machines can reach " + address.getHostString() + risk + advice);
    }
  }

  private static SSLContext tls(Path keystore) {
    String password = password(KEYSTORE_PASSWORD, "--keystore");
    return Keystore.read(keystore, password, Place.option("--keystore"));
  }

  private static String newPassword() {
    byte[] bytes = new byte[PASSWORD_BYTES];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  private static String password(String variable, String option) {
    String password = Objects.toString(System.getenv(variable), "");
    if (password.isEmpty()) {
      throw Problem.option(option, "it has no password. Export it as " + variable + ".");
    }
    return password;
  }
}
