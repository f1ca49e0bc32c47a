package dev.sunstone.app.jdbc;

import dev.sunstone.sql.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.NoSuchStatementException;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/** Runs statements, for one connection in this process or for all those of a server. */
final class StatementMeta extends CatalogMeta {
  private static final int FRAME_ROWS = 1000;

  private final Clients clients;

  StatementMeta(
      @Nullable AvaticaConnection connection, Supplier<Answers> answers, Clients clients) {
    super(connection, answers);
    this.clients = clients;
  }

  /** A client's properties are never read, so none of them can choose another product or source. */
  @Override
  public void openConnection(ConnectionHandle client, Map<String, String> properties) {
    clients.open(client.id);
  }

  @Override
  public void closeConnection(ConnectionHandle client) {
    clients.close(client.id);
  }

  @Override
  public ConnectionProperties connectionSync(ConnectionHandle client, ConnectionProperties wanted) {
    ConnectionPropertiesImpl own = clients.get(client.id).properties;
    return own.merge(wanted).setReadOnly(true).setSchema(null).setCatalog(null);
  }

  @Override
  public StatementHandle createStatement(ConnectionHandle client) {
    return new StatementHandle(client.id, clients.newStatement(client.id), null);
  }

  @Override
  public StatementHandle prepare(ConnectionHandle client, String sql, long maxRows) {
    Request request = Request.of(sql);
    Signature signature =
        forClient(answers().describe(request)).signature(sql, request.placeholders());
    int id = clients.newStatement(client.id);
    clients.get(client.id).prepared.put(id, sql);
    return new StatementHandle(client.id, id, signature);
  }

  @Override
  public ExecuteResult prepareAndExecute(
      StatementHandle statement,
      String sql,
      long maxRows,
      int firstRows,
      PrepareCallback callback) {
    try {
      callback.clear();
      ExecuteResult result = run(statement, sql, List.of(), maxRows);
      synchronized (callback.getMonitor()) {
        callback.assign(
            result.resultSets.get(0).signature, result.resultSets.get(0).firstFrame, -1);
      }
      callback.execute();
      return result;
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  @Override
  @Deprecated
  public ExecuteResult prepareAndExecute(
      StatementHandle statement, String sql, long maxRows, PrepareCallback callback) {
    return prepareAndExecute(statement, sql, maxRows, FRAME_ROWS, callback);
  }

  @Override
  public ExecuteResult execute(
      StatementHandle statement, List<@Nullable TypedValue> values, int firstRows)
      throws NoSuchStatementException {
    String sql = clients.get(statement.connectionId).prepared.get(statement.id);
    if (sql == null) {
      throw new NoSuchStatementException(statement);
    }
    return run(statement, sql, values, -1);
  }

  @Override
  @Deprecated
  public ExecuteResult execute(
      StatementHandle statement, List<@Nullable TypedValue> values, long maxRows)
      throws NoSuchStatementException {
    return execute(statement, values, FRAME_ROWS);
  }

  @Override
  public Frame fetch(StatementHandle statement, long offset, int most) {
    Map<Integer, Result> results = clients.get(statement.connectionId).results;
    Result result = results.get(statement.id);
    if (result == null) {
      throw gone();
    }
    Frame frame = result.frame(offset, Math.max(most, FRAME_ROWS));
    if (frame.done) {
      results.remove(statement.id);
    }
    return frame;
  }

  /**
   * Avatica's client would take "no" for the end of the rows, and a second run may see other data.
   */
  @Override
  public boolean syncResults(StatementHandle statement, QueryState state, long offset) {
    throw gone();
  }

  @Override
  public void closeStatement(StatementHandle statement) {
    clients.closeStatement(statement.connectionId, statement.id);
  }

  @Override
  public ExecuteBatchResult prepareAndExecuteBatch(
      StatementHandle statement, List<String> commands) {
    throw onlyReads();
  }

  @Override
  public ExecuteBatchResult executeBatch(StatementHandle statement, List<List<TypedValue>> values) {
    throw onlyReads();
  }

  /** Nothing was written, so there is nothing to keep or to undo. */
  @Override
  public void commit(ConnectionHandle client) {}

  @Override
  public void rollback(ConnectionHandle client) {}

  private ExecuteResult run(
      StatementHandle statement, String sql, List<@Nullable TypedValue> values, long maxRows) {
    Clients.Client client = clients.get(statement.connectionId);
    client.results.remove(statement.id);
    Request request = Request.of(sql);
    Result result;
    if (request.kind() == Request.Kind.WARNINGS) {
      List<List<@Nullable String>> rows =
          Sql.map(client.lastWarnings, each -> Arrays.asList(each.code(), each.message()));
      result =
          Result.of(Answers.columns(request.kind()), rows).first(bounds(statement, maxRows).rows());
    } else {
      client.lastWarnings = List.of();
      result = forClient(answers().answer(request, values, bounds(statement, maxRows)));
      client.lastWarnings = result.warnings();
    }
    Frame first = result.frame(0, FRAME_ROWS);
    if (!first.done) {
      client.results.put(statement.id, result);
    }
    Signature signature = result.signature(sql, values.size());
    return new ExecuteResult(
        List.of(
            MetaResultSet.create(statement.connectionId, statement.id, false, signature, first)));
  }

  /**
   * The protocol carries neither a timeout nor a cancel, so only a statement in this process has
   * them.
   */
  private Answers.Bounds bounds(StatementHandle handle, long maxRows) {
    AvaticaStatement statement = connection == null ? null : connection.statementMap.get(handle.id);
    try {
      if (statement == null) {
        return new Answers.Bounds(maxRows > 0 ? maxRows : -1, Duration.ZERO, () -> false);
      }
      AtomicBoolean cancelled = connection.getCancelFlag(handle);
      cancelled.set(false);
      return new Answers.Bounds(
          statement.getLargeMaxRows() > 0 ? statement.getLargeMaxRows() : -1,
          Duration.ofSeconds(statement.getQueryTimeout()),
          cancelled::get);
    } catch (SQLException | NoSuchStatementException closed) {
      throw gone();
    }
  }

  private Result forClient(Result exact) {
    return connection == null ? WireTimes.of(exact) : exact;
  }

  private static RuntimeException gone() {
    return Answers.fault("the statement's rows are no longer kept. Run it again.", "24000");
  }

  private static RuntimeException onlyReads() {
    return Answers.fault(
        "a batch writes, and Sunstone only reads. Run one query at a time.", "25006");
  }
}
