package dev.sunstone.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** A webhook on loopback, which can be down. */
public final class Receiver implements AutoCloseable {
  public final List<JsonNode> alerts = new CopyOnWriteArrayList<>();

  /** The next answers, each a status and maybe a Retry-After. After them, every alert is taken. */
  public final Queue<String> answers = new ConcurrentLinkedQueue<>();

  public final List<String> logins = new CopyOnWriteArrayList<>();
  private final int port;
  private HttpServer server;

  public Receiver() {
    start(0);
    port = server.getAddress().getPort();
  }

  public String url() {
    return "http://127.0.0.1:" + port + "/secret-path";
  }

  /** Each alert's event and incident. */
  public List<String> events() {
    return alerts.stream()
        .map(alert -> alert.get("event").asText() + " " + alert.at("/incident/number"))
        .toList();
  }

  public void restart() {
    start(port);
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void start(int on) {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), on), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String[] answer = Objects.toString(answers.poll(), "204").split(" ", 2);
            logins.add(exchange.getRequestHeaders().getFirst("Authorization"));
            if (answer[0].equals("204")) {
              alerts.add(new ObjectMapper().readTree(exchange.getRequestBody()));
            }
            if (answer.length > 1) {
              exchange.getResponseHeaders().set("Retry-After", answer[1]);
            }
            exchange.sendResponseHeaders(Integer.parseInt(answer[0]), -1);
          }
        });
    server.start();
  }
}
