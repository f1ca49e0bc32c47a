package dev.sunstone.app.jdbc;

import dev.sunstone.problem.Warning;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.linq4j.Ord;
import org.jspecify.annotations.Nullable;

/** A statement's whole result, in the values that Avatica carries. */
record Result(
    List<ColumnMetaData> columns, List<List<@Nullable Object>> rows, List<Warning> warnings) {
  static Result of(List<Column> columns, List<List<@Nullable String>> cells) {
    List<JdbcType> types = new ArrayList<>();
    List<ColumnMetaData> described = new ArrayList<>();
    Ord.forEach(
        columns,
        (column, i) -> {
          JdbcType own = JdbcType.of(column.type());
          types.add(
              cells.stream().allMatch(row -> own.carries(row.get(i))) ? own : JdbcType.VARCHAR);
          described.add(types.get(i).column(i, column.name(), column.type().scale()));
        });
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (List<@Nullable String> row : cells) {
      List<@Nullable Object> values = new ArrayList<>(row.size());
      for (String cell : row) {
        values.add(cell == null ? null : types.get(values.size()).read(cell));
      }
      rows.add(values);
    }
    return new Result(described, rows, List.of());
  }

  static List<Column> textColumns(String... names) {
    return Stream.of(names).map(name -> new Column(name, ColumnType.TEXT)).toList();
  }

  Result with(List<Warning> found) {
    return new Result(columns, rows, found);
  }

  Result first(long count) {
    return count < 0 || count >= rows.size()
        ? this
        : new Result(columns, new ArrayList<>(rows.subList(0, (int) count)), warnings);
  }

  Meta.Signature signature(String sql, int parameters) {
    return new Meta.Signature(
        columns,
        sql,
        IntStream.rangeClosed(1, parameters)
            .mapToObj(
                i ->
                    new AvaticaParameter(
                        true, 0, 0, Types.JAVA_OBJECT, "ANY", Object.class.getName(), "?" + i))
            .toList(),
        Map.of(WarningFactory.WARNINGS, warnings),
        Meta.CursorFactory.LIST,
        Meta.StatementType.SELECT);
  }

  Meta.Frame frame(long offset, int most) {
    int from = (int) Math.max(0, Math.min(offset, rows.size()));
    int to = (int) Math.min(rows.size(), (long) from + most);
    return new Meta.Frame(offset, to == rows.size(), new ArrayList<Object>(rows.subList(from, to)));
  }
}
