package dev.sunstone.connector.postgres;

import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.Session;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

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
    String items = Sql.list(all, i -> packed.get(i).pack(columns.get(i).name()));
    Engine.RowReader<List<ByteBuffer>> whole =
        row -> {
          List<ByteBuffer> read = new ArrayList<>();
          for (int i : all) {
            read.add(ByteBuffer.wrap(row.getBytes(i + 1)));
          }
          return read;
        };
    List<ByteBuffer> cells =
        session
            .read("SELECT " + items + " FROM " + table, List.of(), one -> Engine.all(one, whole))
            .get(0);
    List<ColumnType> types =
        Sql.map(all, i -> packed.get(i) == INTEGER ? ColumnType.BIGINT : columns.get(i).type());
    return Optional.of(
        target.append(types, cells.get(0)::hasRemaining, i -> packed.get(i).next(cells.get(i))));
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
  private String pack(String column) {
    return "coalesce(string_agg(coalesce(%s(%s), '\\x%s'), ''), '')"
        .formatted(
            sender,
            this == INTEGER ? ColumnType.BIGINT.cast(column) : column,
            this == UUID ? "00".repeat(16) : "80" + "00".repeat(7));
  }

  private @Nullable Object next(ByteBuffer packed) {
    long value = packed.getLong();
    if (this == UUID) {
      long rest = packed.getLong();
      return (value | rest) == 0 ? null : new java.util.UUID(value, rest);
    }
    if (value == Long.MIN_VALUE || (this != INTEGER && value >= Long.MAX_VALUE - EPOCH)) {
      return null;
    }
    return this == INTEGER ? value : value + EPOCH;
  }
}
