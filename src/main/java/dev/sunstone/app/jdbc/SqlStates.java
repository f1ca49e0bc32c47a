package dev.sunstone.app.jdbc;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableMap;
import java.sql.SQLClientInfoException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.avatica.remote.AvaticaRuntimeException;

/** Gives an exception of Avatica's its SQLState, and the class that JDBC has for that state. */
final class SqlStates {
  static final String CANCELLED = "57014";
  static final String TOOK_TOO_LONG = "the query took longer than ";

  /** Avatica's own faults have only a message. */
  private static final ImmutableMap<String, String> BY_MESSAGE =
      ImmutableMap.of(
          "Connection closed", "08003",
          "ResultSet closed", "24000",
          "Statement closed", "HY010",
          "Statement canceled", CANCELLED,
          "(invalid column|parameter) ordinal.*", "07009",
          "column .* not found", "42703",
          "cannot convert.*|For input string.*", "22018",
          "illegal .*", "HY024");

  private SqlStates() {}

  static SQLException stated(Exception thrown) {
    if (thrown instanceof SQLException own
        && (own.getSQLState() != null || own instanceof SQLClientInfoException)) {
      return own;
    }
    Optional<AvaticaRuntimeException> fault =
        Throwables.getCausalChain(thrown).stream()
            .filter(AvaticaRuntimeException.class::isInstance)
            .map(AvaticaRuntimeException.class::cast)
            .findFirst();
    String message =
        fault
            .map(Exception::getMessage)
            .orElse(Objects.toString(thrown.getMessage(), "the driver does not support this."));
    String state =
        fault.map(AvaticaRuntimeException::getSqlState).orElseGet(() -> stateOf(thrown, message));
    if (state.equals(CANCELLED) && message.startsWith(TOOK_TOO_LONG)) {
      return new SQLTimeoutException(message, state, thrown);
    }
    return switch (state.substring(0, 2)) {
      case "08" -> new SQLNonTransientConnectionException(message, state, thrown);
      case "0A" -> new SQLFeatureNotSupportedException(message, state, thrown);
      case "22" -> new SQLDataException(message, state, thrown);
      case "42" -> new SQLSyntaxErrorException(message, state, thrown);
      default -> new SQLException(message, state, thrown);
    };
  }

  private static String stateOf(Exception thrown, String message) {
    if (thrown instanceof SQLFeatureNotSupportedException
        || thrown instanceof UnsupportedOperationException) {
      return "0A000";
    }
    if (Throwables.getRootCause(thrown) instanceof NoSuchElementException) {
      return "24000";
    }
    return BY_MESSAGE.entrySet().stream()
        .filter(known -> message.matches(known.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse("HY000");
  }
}
