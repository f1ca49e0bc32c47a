package dev.sunstone.connector.duckdb;

import dev.sunstone.connector.EmbeddedEngine;
import java.sql.SQLException;
import org.duckdb.DuckDBAppender;

/** Typed rows, through DuckDB's appender. */
record AppenderSink(DuckDBAppender appender) implements EmbeddedEngine.TypedSink {
  @Override
  public void beginRow() throws SQLException {
    appender.beginRow();
  }

  @Override
  public void addNull() throws SQLException {
    appender.appendNull();
  }

  @Override
  public void add(long whole) throws SQLException {
    appender.append(whole);
  }

  @Override
  public void addMoment(long epochMicros) throws SQLException {
    appender.appendEpochMicros(epochMicros);
  }

  @Override
  public void addUuid(long high, long low) throws SQLException {
    appender.appendUUID(high, low);
  }

  @Override
  public void endRow() throws SQLException {
    appender.endRow();
  }
}
