package dev.sunstone.app.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.HttpContext;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Product;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;
import org.apache.calcite.avatica.metrics.noop.NoopMetricsSystem;
import org.apache.calcite.avatica.remote.Handler;
import org.apache.calcite.avatica.remote.JsonHandler;
import org.apache.calcite.avatica.remote.LocalService;
import org.apache.calcite.avatica.remote.ProtobufHandler;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.Service;

/** Avatica's service for one product, over HTTP or HTTPS, in JSON and in Protocol Buffers. */
public final class ProductServer implements AutoCloseable {
  private static final int MOST_REQUEST_BYTES = 4_000_000;
  private static final int THREADS = 64;

  private final Answers answers;
  private final JsonHandler json;
  private final ProtobufHandler protobuf;
  private final HttpServer http;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

  /** The one login that the server takes. */
  public record Login(String user, String password) {
    /** What a client adds to the URL. */
    public String inUrl() {
      return ";avatica_user=" + user + ";avatica_password=" + password;
    }

    @Override
    public String toString() {
      return user;
    }
  }

  /** Starts to listen. */
  public ProductServer(
      Product product,
      Settings settings,
      Duration limit,
      Activity activity,
      InetSocketAddress address,
      Login login,
      Optional<SSLContext> tls) {
    this.answers = new Answers(product, settings, limit, activity);
    Service service = new LocalService(new StatementMeta(null, () -> answers, Clients.remote()));
    this.json = new JsonHandler(service, NoopMetricsSystem.getInstance());
    this.protobuf =
        new ProtobufHandler(
            service, new ProtobufTranslationImpl(), NoopMetricsSystem.getInstance());
    try {
      this.http = tls.isPresent() ? secure(address, tls.get()) : HttpServer.create(address, 0);
    } catch (IOException e) {
      throw Problem.source(
          "cannot listen on port %s (%s). Choose another."
              .formatted(address.getPort(), e.getMessage()),
          e);
    }
    HttpContext context = http.createContext("/", this::answer);
    context.setAuthenticator(
        new BasicAuthenticator("Sunstone", UTF_8) {
          @Override
          public boolean checkCredentials(String user, String password) {
            return MessageDigest.isEqual(
                (user + "\n" + password).getBytes(UTF_8),
                (login.user() + "\n" + login.password()).getBytes(UTF_8));
          }
        });
    http.setExecutor(threads);
    http.start();
  }

  /** What a client connects to, without the login. */
  public String url() {
    return "jdbc:avatica:remote:url="
        + (http instanceof HttpsServer ? "https://" : "http://")
        + InetAddresses.toUriString(http.getAddress().getAddress())
        + ":"
        + http.getAddress().getPort()
        + ";authentication=BASIC";
  }

  @Override
  public void close() {
    http.stop(0);
    answers.stop();
    threads.shutdownNow();
  }

  private static HttpServer secure(InetSocketAddress address, SSLContext tls) throws IOException {
    HttpsServer server = HttpsServer.create(address, 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    return server;
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      // A web page in the user's browser can reach loopback too. Only a browser sends this header.
      if (!exchange.getRequestMethod().equals("POST")
          || exchange.getRequestHeaders().containsKey("Origin")) {
        send(exchange, 403, "This server is for JDBC clients. Connect to " + url() + "\n");
        return;
      }
      byte[] request = exchange.getRequestBody().readNBytes(MOST_REQUEST_BYTES + 1);
      if (request.length > MOST_REQUEST_BYTES) {
        send(exchange, 413, "The request is over " + MOST_REQUEST_BYTES + " bytes. Shorten it.\n");
      } else if (request.length > 0 && request[0] == '{') {
        Handler.HandlerResponse<String> response = json.apply(new String(request, UTF_8));
        send(exchange, response.getStatusCode(), response.getResponse());
      } else {
        Handler.HandlerResponse<byte[]> response = protobuf.apply(request);
        send(exchange, response.getStatusCode(), "application/x-protobuf", response.getResponse());
      }
    }
  }

  private static void send(HttpExchange exchange, int status, String text) throws IOException {
    send(exchange, status, "text/plain; charset=utf-8", text.getBytes(UTF_8));
  }

  private static void send(HttpExchange exchange, int status, String type, byte[] body)
      throws IOException {
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }
}
