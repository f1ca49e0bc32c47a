package dev.sunstone.connector.postgres;

import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Session;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.calcite.util.Util;

/**
 * A whole column of PostgreSQL's as one binary value, which travels several times faster than its
 * rows. Zero bytes stand for NULL in a UUID, and the least long in the others. So those values, and
 * an infinite time, arrive as NULL too.
 */
enum PackedColumn {
  INTEGER("int8send"),
  TIMESTAMP("timestamp_send"),
  TIMESTAMP_WITH_ZONE("timestamptz_send"),
  UUID("uuid_send");

  /** PostgreSQL counts microseconds from here. */
  private static final long EPOCH =
      TimeUnit.SECONDS.toMicros(Instant.parse("2000-01-01T00:00:00Z").getEpochSecond());

  /** Packed cells are all in the heap at once, as hexadecimal text and as bytes. */
  private static final long MOST_CELLS = 8_000_000;

  private final String sender;

  PackedColumn(String sender) {
    this.sender = sender;
  }

  static Optional<String> sweep(
      Session session, String table, List<Column> columns, long rows, EmbeddedEngine target) {
    List<PackedColumn> packed =
        columns.stream().flatMap(column -> of(column.type()).stream()).toList();
    if (packed.size() < columns.size() || rows * columns.size() > MOST_CELLS) {
      return Optional.empty();
    }
    List<Integer> all = Util.range(columns.size());
    List<ByteBuffer> cells =
        session.read(
            "SELECT "
                + Sql.list(all, i -> packed.get(i).pack(columns.get(i).name()))
                + " FROM "
                + table,
            List.of(),
            result -> {
              result.next();
              List<ByteBuffer> read = new ArrayList<>();
              for (int i : all) {
                read.add(ByteBuffer.wrap(result.getBytes(i + 1)));
              }
              return read;
            });
    return Optional.of(
        target.append(
            all.stream().map(i -> packed.get(i).unpackedType(columns.get(i).type())).toList(),
            sink -> {
              while (cells.get(0).hasRemaining()) {
                sink.beginRow();
                for (int i : all) {
                  packed.get(i).unpackNext(cells.get(i), sink);
                }
                sink.endRow();
              }
            }));
  }

  private static Optional<PackedColumn> of(ColumnType type) {
    return Optional.ofNullable(
        switch (type.sql()) {
          case "INTEGER", "BIGINT" -> INTEGER;
          case "TIMESTAMP" -> TIMESTAMP;
          case "TIMESTAMP WITH TIME ZONE" -> TIMESTAMP_WITH_ZONE;
          case "UUID" -> UUID;
          default -> null;
        });
  }

  /** An aggregate that packs the column. */
  String pack(String column) {
    return "coalesce(string_agg(coalesce(%s(%s), '\\x%s'), ''), '')"
        .formatted(
            sender,
            this == INTEGER ? ColumnType.BIGINT.cast(column) : column,
            this == UUID ? "00".repeat(16) : "80" + "00".repeat(7));
  }

  ColumnType unpackedType(ColumnType own) {
    return this == INTEGER ? ColumnType.BIGINT : own;
  }

  void unpackNext(ByteBuffer packed, EmbeddedEngine.TypedSink row) throws SQLException {
    long value = packed.getLong();
    if (this == UUID) {
      long rest = packed.getLong();
      if ((value | rest) == 0) {
        row.addNull();
      } else {
        row.addUuid(value, rest);
      }
    } else if (value == Long.MIN_VALUE || (this != INTEGER && value >= Long.MAX_VALUE - EPOCH)) {
      row.addNull();
    } else if (this == INTEGER) {
      row.add(value);
    } else {
      row.addMoment(value + EPOCH);
    }
  }
}
