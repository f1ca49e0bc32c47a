package dev.sunstone.app.jdbc;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sunstone.problem.Warning;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.NoSuchConnectionException;

/** The open connections, and what each one holds. */
final class Clients {
  private static final int MOST_CONNECTIONS = 1000;
  private static final int MOST_STATEMENTS = 1000;
  private static final Duration IDLE = Duration.ofMinutes(30);

  private final Cache<String, Client> open;
  private final AtomicInteger statements = new AtomicInteger();

  /** One connection. It has a statement's result until the last row has been fetched. */
  static final class Client {
    final ConnectionPropertiesImpl properties =
        new ConnectionPropertiesImpl(true, true, Connection.TRANSACTION_NONE, null, null);
    final Map<Integer, String> prepared = new ConcurrentHashMap<>();
    final Map<Integer, Result> results = new ConcurrentHashMap<>();
    volatile List<Warning> lastWarnings = List.of();
  }

  private Clients(CacheBuilder<Object, Object> kept) {
    this.open = kept.build();
  }

  static Clients inProcess() {
    return new Clients(CacheBuilder.newBuilder());
  }

  /** A remote client may vanish without closing anything. */
  static Clients remote() {
    return new Clients(CacheBuilder.newBuilder().expireAfterAccess(IDLE));
  }

  void open(String id) {
    open.cleanUp();
    if (open.size() >= MOST_CONNECTIONS) {
      throw Answers.fault(
          "the server has " + MOST_CONNECTIONS + " connections already. Close some.", "53300");
    }
    open.asMap().putIfAbsent(id, new Client());
  }

  Client get(String id) {
    Client client = open.getIfPresent(id);
    if (client == null) {
      throw new NoSuchConnectionException(id);
    }
    return client;
  }

  int newStatement(String id) {
    Client client = get(id);
    if (client.prepared.size() + client.results.size() >= MOST_STATEMENTS) {
      throw Answers.fault(
          "the connection has " + MOST_STATEMENTS + " open statements already. Close some.",
          "53000");
    }
    return statements.incrementAndGet();
  }

  void closeStatement(String id, int statement) {
    Client client = open.getIfPresent(id);
    if (client != null) {
      client.prepared.remove(statement);
      client.results.remove(statement);
    }
  }

  void close(String id) {
    open.invalidate(id);
  }
}
