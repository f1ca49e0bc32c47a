package dev.sunstone.connector.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.Login;
import dev.sunstone.connector.Session;
import dev.sunstone.connector.Vendor;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URL;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.reflect.MethodUtils;

/**
 * A session of Spark Connect. Its driver has no placeholders, cannot cancel a running statement,
 * and tries a dead server for ten minutes. So it runs in a thread of its own, which this one
 * watches.
 */
final class SparkSession extends Session {
  private static final int DEFAULT_PORT = 15002;
  private static final int POLL_MILLIS = 100;
  private static final int POLLS_BETWEEN_KNOCKS = 50;
  private static final Duration PATIENCE = Duration.ofSeconds(Vendor.CONNECT_SECONDS);
  private static final Pattern STATE = Pattern.compile("SQLSTATE: (\\w{5})");

  /** The driver takes no schema in its URL, and Sunstone does. */
  private static final Pattern URL =
      Pattern.compile("(?s)jdbc:sc://(?<server>[^/;]*)/?(?<schema>[^;]*)(?<options>.*)");

  private final String server;
  private final Driver driver;
  private final ExecutorService calls;
  private final Connection connection;
  private boolean isLost;

  SparkSession(Login login, Activity activity) {
    super(login, activity);
    Matcher url = URL.matcher(login.url());
    if (!url.matches()) {
      throw Problem.of(
          Problem.Kind.INPUT,
          "this is no URL of Spark Connect. Write jdbc:sc://host:15002/schema.",
          null);
    }
    this.server = url.group("server");
    this.driver = SparkDriver.get();
    this.calls = Executors.newCachedThreadPool(this::newThread);
    try {
      knock();
      Properties properties = new Properties();
      properties.putAll(login.properties());
      String own = "jdbc:sc://" + server + "/" + url.group("options");
      this.connection = calls.submit(() -> driver.connect(own, properties)).get();
      calls.submit(connection::getSchema).get(2 * PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (IOException | IllegalArgumentException | InterruptedException e) {
      throw cannotConnect(e);
    } catch (ExecutionException e) {
      throw cannotConnect(asSqlException(Throwables.getRootCause(e)));
    } catch (TimeoutException e) {
      throw cannotConnect(new IOException("what listens there does not answer as Spark Connect"));
    }
    try {
      vendor().firstStatements().forEach(this::run);
      if (!url.group("schema").isEmpty()) {
        run("USE " + Sql.backquoted(url.group("schema")).replace(".", "`.`"));
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public <T> T ask(Inquiry<T> inquiry) {
    return attempt(() -> watch(() -> inquiry.ask(connection)));
  }

  @Override
  public <T> T read(String sql, List<Object> values, Engine.RowReader<T> reader) {
    return attempt(sql, () -> watch(() -> execute(withValues(sql, values), reader)));
  }

  /**
   * Keeps a query's rows on the executors, as a temporary view. CACHE TABLE would share them with
   * other sessions, and would keep the query's plan, which soon takes longer than its rows.
   */
  void checkpoint(String view, String sql, List<Object> values) {
    Callable<Object> keep =
        () -> {
          Object rows = call(call(connection, "spark"), "sql", withValues(sql, values));
          return call(call(rows, "localCheckpoint"), "createTempView", view);
        };
    attempt(sql, () -> watch(keep));
  }

  /** One column of what a SHOW statement lists. */
  List<String> show(String what, int column) {
    return list("SHOW " + what, row -> row.getString(column));
  }

  @Override
  public void run(String sql) {
    read(sql, List.of(), rows -> true);
  }

  @Override
  public void close() {
    briefly(
        () -> {
          connection.close();
          return true;
        });
    calls.shutdownNow();
  }

  private <T> T execute(String sql, Engine.RowReader<T> reader) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      try (ResultSet rows = statement.getResultSet()) {
        return reader.read(rows);
      }
    }
  }

  private <T> T watch(Callable<T> call) throws SQLException {
    activity().check();
    Future<T> result = calls.submit(call);
    for (int polls = 1; !isLost; polls++) {
      try {
        return requireNonNull(
            Uninterruptibles.getUninterruptibly(result, POLL_MILLIS, TimeUnit.MILLISECONDS));
      } catch (ExecutionException e) {
        Throwable cause = requireNonNull(e.getCause());
        Throwables.throwIfInstanceOf(cause, Problem.class);
        throw asSqlException(cause);
      } catch (TimeoutException stillRunning) {
        stopIfCancelled(result);
        isLost = polls % POLLS_BETWEEN_KNOCKS == 0 && !answers();
      }
    }
    throw lost("it no longer listens");
  }

  /** An interrupt misses a statement that is still on its way, so it is sent until that ends. */
  private void stopIfCancelled(Future<?> statement) {
    try {
      activity().check();
    } catch (CancellationException e) {
      briefly(
          () -> {
            while (!statement.isDone()) {
              call(call(connection, "spark"), "interruptAll");
              Thread.sleep(POLL_MILLIS);
            }
            return true;
          });
      throw e;
    }
  }

  private void briefly(Callable<?> call) {
    try {
      if (!isLost) {
        Uninterruptibles.getUninterruptibly(calls.submit(call), PATIENCE);
      }
    } catch (TimeoutException e) {
      isLost = true;
    } catch (ExecutionException alreadyGone) {
      // Nothing was written, so nothing is lost.
    }
  }

  private boolean answers() {
    try {
      knock();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private void knock() throws IOException {
    HostAndPort address = HostAndPort.fromString(server).withDefaultPort(DEFAULT_PORT);
    try (Socket socket = new Socket()) {
      socket.connect(
          new InetSocketAddress(address.getHost(), address.getPort()), (int) PATIENCE.toMillis());
    }
  }

  private Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "sunstone-spark");
    thread.setDaemon(true);
    thread.setContextClassLoader(driver.getClass().getClassLoader());
    return thread;
  }

  /** The driver throws Spark's own exceptions, whose text holds the state. */
  private static SQLException asSqlException(Throwable fault) {
    String message = Objects.toString(fault.getMessage(), fault.toString());
    Matcher state = STATE.matcher(message);
    return new SQLException(message, state.find() ? state.group(1) : null);
  }

  /** Calls a public method of Spark's client, whose classes only its own loader knows. */
  private static Object call(Object target, String method, Object... arguments)
      throws SQLException {
    try {
      return Objects.requireNonNullElse(
          MethodUtils.invokeMethod(target, method, arguments), target);
    } catch (ReflectiveOperationException e) {
      throw asSqlException(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  private static String withValues(String sql, List<Object> values) {
    return SqlText.withPlaceholders(sql, values.stream().map(SparkSession::literal).iterator());
  }

  /** Text goes as hexadecimal digits, so that nothing in it can be read as SQL. */
  private static String literal(Object value) {
    if (value instanceof String text) {
      return Sql.cast("X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'", "STRING");
    } else if (value instanceof LocalDate day) {
      return "DATE '" + day + "'";
    } else if (value instanceof LocalDateTime moment) {
      return "TIMESTAMP '" + DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment) + "'";
    }
    return "(" + (value instanceof BigDecimal number ? number.toPlainString() : value) + ")";
  }
}
