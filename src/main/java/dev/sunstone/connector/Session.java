package dev.sunstone.connector;

import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A run's connection to a database. Its faults come as problems, with no secret in them. */
public abstract class Session implements AutoCloseable {
  /** Where a database says that a statement is wrong: at a character, or on a line. */
  private static final Pattern POSITION =
      Pattern.compile("\\s*Position: (\\d+)|(?:[;(] ?line(?= \\d+,? pos)| Line:) (\\d+)");

  private final Login login;
  private final Activity activity;
  private final Vendor vendor;
  private boolean isBroken;

  /** Reads the database's catalogue. */
  public interface Inquiry<T> {
    T ask(Connection connection) throws SQLException;
  }

  public Session(Login login, Activity activity) {
    this.login = login;
    this.vendor = Vendor.of(login.url());
    this.activity = activity;
  }

  public static Session open(Login login, Activity activity) {
    return Vendor.of(login.url()).open(login, activity);
  }

  /** A session on one of a caller's own connections, which goes back as it came. */
  public static Session borrow(Callable<Connection> connections, Place place, Activity activity) {
    return BorrowedConnection.session(connections, place, activity);
  }

  public abstract <T> T ask(Inquiry<T> inquiry);

  /** Runs a query with its parameters bound, and gives {@code reader} its rows as they come. */
  public abstract <T> T read(String sql, List<Object> values, Engine.RowReader<T> reader);

  /** As {@link #read}, for a result that fits in memory. */
  public <T> T readWhole(String sql, List<Object> values, Engine.RowReader<T> reader) {
    return read(sql, values, reader);
  }

  /** Each row of a small result. */
  public final <T> List<T> list(String sql, Engine.RowReader<T> reader, Object... values) {
    return readWhole(sql, List.of(values), rows -> Engine.all(rows, reader));
  }

  /** The first column of a small result. */
  public final List<String> texts(String sql, Object... values) {
    return list(sql, row -> row.getString(1), values);
  }

  /** The first cell of a query, unless it has no row or that is NULL. */
  public final Optional<String> first(String sql, Object... values) {
    return read(
        sql, List.of(values), rows -> Optional.ofNullable(rows.next() ? rows.getString(1) : null));
  }

  /** Runs a statement that changes the session alone. */
  public abstract void run(String sql);

  @Override
  public abstract void close();

  /** Whether statements can still be sent. */
  public final boolean isUsable() {
    return !isBroken && !activity.isCancelled();
  }

  public final Vendor vendor() {
    return vendor;
  }

  public final <T> T attempt(Activity.Work<T> work) {
    return attempt("", work);
  }

  /** The driver's exception is left out as a cause, because it may quote the URL. */
  protected final <T> T attempt(String sql, Activity.Work<T> work) {

    try {
      return sql.isEmpty()
          ? work.run()
          : activity.sending(login.toString(), () -> login.redact(sql), work);
    } catch (SQLException failure) {
      activity.check();
      SQLException e = vendor.standardised(failure);
      String state = String.valueOf(e.getSQLState());
      if (state.startsWith("08") || state.startsWith("57P")) {
        throw lost(summary(e));
      }
      if (vendor().lacksPrivilege(e)) {
        throw Problem.denial("the login lacks a privilege (" + summary(e) + "). Grant it SELECT.");
      }
      if (state.equals("54011")) {
        throw Problem.of(
            Problem.Kind.INPUT,
            "this needs more columns than the database allows in one statement ("
                + summary(e)
                + "). Select or check fewer.",
            null);
      }
      throw Problem.of(
          vendor().blamesStatement(e) ? Problem.Kind.INPUT : Problem.Kind.SOURCE,
          "the database says: " + summary(e),
          new SQLException("SQLSTATE " + state + "\nLINE " + line(sql, e) + ":", state));
    }
  }

  public final Login login() {
    return login;
  }

  protected final Activity activity() {
    return activity;
  }

  protected final Problem cannotConnect(Exception e) {
    String message = "cannot connect to %s (%s). Check the URL, the login and the server.";
    return Problem.source(message.formatted(login, summary(e)), null);
  }

  protected final Problem lost(String reason) {
    isBroken = true;
    String message = "the connection to %s was lost (%s). Check the server, and run again.";
    return Problem.source(message.formatted(login, reason), null);
  }

  private static int line(String sql, SQLException e) {
    Matcher position = POSITION.matcher(String.valueOf(e.getMessage()));
    if (!position.find()) {
      return 1;
    }
    return position.group(1) == null
        ? Integer.parseInt(position.group(2))
        : SqlText.line(sql, Integer.parseInt(position.group(1)) - 1);
  }

  private String summary(Exception e) {
    return login
        .redact(String.valueOf(e.getMessage()))
        .replaceFirst("(?s)( in statement \\[| SQLSTATE: ).*", "")
        .replaceFirst("\\s*(Position|Line): \\d+", "")
        .strip()
        .replaceAll("\\s*\n\\s*", " ");
  }
}
