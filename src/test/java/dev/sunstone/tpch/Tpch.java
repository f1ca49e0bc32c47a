package dev.sunstone.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.io.Resources;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import dev.sunstone.support.ServerCopy;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** A TPC-H database in a DuckDB file, in which one cell in {@code oneIn} of some columns is bad. */
public record Tpch(Path file, List<Fault> faults, int oneIn) {
  public static final int QUERIES = 22;
  private static final Map<String, String> KEYS =
      Map.of(
          "lineitem",
          "l_orderkey, l_linenumber",
          "orders",
          "o_orderkey",
          "customer",
          "c_custkey",
          "part",
          "p_partkey",
          "partsupp",
          "ps_partkey, ps_suppkey",
          "supplier",
          "s_suppkey",
          "nation",
          "n_nationkey",
          "region",
          "r_regionkey");

  public String url() {
    return "jdbc:duckdb:" + file.toAbsolutePath();
  }

  /** Writes the file, unless an earlier run has. */
  public Tpch generate(double scale) throws IOException, SQLException {
    if (!Files.exists(file)) {
      Files.createDirectories(file.toAbsolutePath().getParent());
      Path partial = file.resolveSibling("partial.duckdb");
      Files.deleteIfExists(partial);
      try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + partial);
          Statement statement = connection.createStatement()) {
        for (TpchTable<?> table : TpchTable.getTables()) {
          load(statement, table, scale);
        }
        statement.execute(statements(15)[0]);
      }
      Files.move(partial, file);
    }
    return this;
  }

  /**
   * A copy in a server. PostgreSQL's has its primary keys, and one index that queries 17 and 20
   * need.
   */
  public Server.Database copyTo(Server server, Path folder) throws IOException, SQLException {
    Server.Database database =
        ServerCopy.load(
            server, new Folder(folder).write("copied.yaml", "source: " + url()), folder);
    database.execute(statements(15)[0]);
    if (server == Server.POSTGRES) {
      KEYS.forEach(
          (table, key) ->
              database.execute("ALTER TABLE " + table + " ADD PRIMARY KEY (" + key + ")"));
      database.execute("CREATE INDEX ON lineitem (l_partkey)");
    }
    return database;
  }

  /** The text of a query. Query 15 reads a view, which the database holds. */
  public static String query(int number) {
    // Spark has no DECIMAL '0.06', and a plain 0.06 is a decimal everywhere.
    return statements(number)[number == 15 ? 1 : 0].replaceAll("(?i)decimal '([\\d.]+)'", "$1");
  }

  /** The tables that a query reads, itself or through its view. */
  public static List<String> tables(int number) {
    Set<String> names = SqlText.names(String.join("\n", statements(number)));
    return KEYS.keySet().stream().filter(names::contains).sorted().toList();
  }

  /** A product with the checks of these tables, and these ports. */
  public String product(String source, Collection<String> tables, Map<String, String> ports) {
    StringBuilder yaml = new StringBuilder("source: " + source + "\ninputs:\n");
    for (String table : tables) {
      String checks =
          faultsOf(table).stream()
              .map(fault -> "{column: " + fault.column() + ", " + fault.check() + "}")
              .collect(joining(", "));
      yaml.append("  %s: {key: [%s], checks: [%s]}\n".formatted(table, KEYS.get(table), checks));
    }
    yaml.append("outputs:\n");
    ports.forEach(
        (name, sql) -> yaml.append("  " + name + ":\n    sql: |\n" + sql.strip().indent(6)));
    return yaml.toString();
  }

  public List<Fault> faultsOf(String table) {
    return faults.stream().filter(fault -> fault.table().equals(table)).toList();
  }

  private static String[] statements(int number) {
    try {
      return Resources.toString(
              Resources.getResource("io/trino/tpch/queries/q" + number + ".sql"), UTF_8)
          .split(";(?=\\s*\\n|$)");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void load(Statement statement, TpchTable<?> table, double scale)
      throws IOException, SQLException {
    String name = table.getTableName();
    Path text = file.resolveSibling(name + ".tbl");
    try (Writer out = Files.newBufferedWriter(text)) {
      for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
        out.append(StringUtils.chop(row.toLine())).append('\n');
      }
    }
    String columns =
        table.getColumns().stream()
            .map(column -> column.getColumnName() + ": '" + type(column) + "'")
            .collect(joining(", "));
    String spoilt =
        faultsOf(name).stream()
            .map(
                fault ->
                    "CASE WHEN hash(hash(%s, '%s')) %% %d = 0 THEN %s ELSE %2$s END AS %2$s"
                        .formatted(KEYS.get(name), fault.column(), oneIn, fault.value()))
            .collect(joining(", "));
    statement.execute(
        "CREATE TABLE %s AS SELECT * %s FROM read_csv('%s', delim = '|', header = false, auto_detect = false, columns = {%s})"
            .formatted(name, spoilt.isEmpty() ? "" : "REPLACE (" + spoilt + ")", text, columns));
    Files.delete(text);
  }

  private static String type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "BIGINT";
      case DOUBLE -> "DECIMAL(15,2)";
      default -> column.getType().getBase().name();
    };
  }
}
