package dev.sunstone.app.jdbc;

import com.google.common.collect.Lists;
import dev.sunstone.problem.Warning;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.TimeZone;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaPreparedStatement;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaSpecificDatabaseMetaData;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.jspecify.annotations.Nullable;

/** Avatica's JDBC objects, with the run's warnings, which its own never have. */
record WarningFactory(AvaticaFactory plain) implements AvaticaFactory {
  /** The entry of a signature that holds them. */
  static final String WARNINGS = "warnings";

  @Override
  public int getJdbcMajorVersion() {
    return plain.getJdbcMajorVersion();
  }

  @Override
  public int getJdbcMinorVersion() {
    return plain.getJdbcMinorVersion();
  }

  @Override
  public AvaticaConnection newConnection(
      UnregisteredDriver driver, AvaticaFactory factory, String url, Properties info) {
    return new ProductConnection(driver, factory, url, info);
  }

  @Override
  public AvaticaStatement newStatement(
      AvaticaConnection connection,
      Meta.@Nullable StatementHandle handle,
      int type,
      int concurrency,
      int holdability) {
    return new AvaticaStatement(connection, handle, type, concurrency, holdability) {
      @Override
      public @Nullable SQLWarning getWarnings() {
        return chain(getSignature());
      }
    };
  }

  @Override
  public AvaticaPreparedStatement newPreparedStatement(
      AvaticaConnection connection,
      Meta.StatementHandle handle,
      Meta.Signature signature,
      int type,
      int concurrency,
      int holdability)
      throws SQLException {
    return plain.newPreparedStatement(
        connection, handle, signature, type, concurrency, holdability);
  }

  @Override
  public AvaticaResultSet newResultSet(
      AvaticaStatement statement,
      QueryState state,
      Meta.Signature signature,
      TimeZone zone,
      Meta.Frame first)
      throws SQLException {
    return new AvaticaResultSet(
        statement,
        state,
        TimeCells.asObjects(signature),
        newResultSetMetaData(statement, signature),
        zone,
        first) {
      @Override
      public @Nullable SQLWarning getWarnings() {
        return chain(signature);
      }
    };
  }

  @Override
  public AvaticaSpecificDatabaseMetaData newDatabaseMetaData(AvaticaConnection connection) {
    return plain.newDatabaseMetaData(connection);
  }

  @Override
  public ResultSetMetaData newResultSetMetaData(
      AvaticaStatement statement, Meta.Signature signature) throws SQLException {
    return plain.newResultSetMetaData(statement, signature);
  }

  private static @Nullable SQLWarning chain(Meta.@Nullable Signature signature) {
    SQLWarning chain = null;
    if (signature != null
        && signature.internalParameters != null
        && signature.internalParameters.get(WARNINGS) instanceof List<?> warnings) {
      for (Object each : Lists.reverse(warnings)) {
        SQLWarning earlier = new SQLWarning(((Warning) each).message(), "01000");
        Optional.ofNullable(chain).ifPresent(earlier::setNextWarning);
        chain = earlier;
      }
    }
    return chain;
  }
}
