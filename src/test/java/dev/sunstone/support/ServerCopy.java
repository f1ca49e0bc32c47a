package dev.sunstone.support;

import static dev.sunstone.sql.Dsl.*;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Engine;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Product;
import dev.sunstone.product.ProductReader;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.linq4j.Ord;
import org.postgresql.PGConnection;

/** Loads a product's tables into a server, with the types that Sunstone reads them as. */
public final class ServerCopy {
  /** A statement of Trino's may have a million characters. */
  private static final int ROWS_PER_STATEMENT = 4000;

  private ServerCopy() {}

  /**
   * Writes the same product over a new database into {@code folder}, where Spark's files go too.
   */
  public static Path of(Server server, Path file, Path folder) throws IOException, SQLException {
    Server.Database database = load(server, file, folder);
    String yaml =
        Files.readString(file)
            .replaceAll("(?m)^ +types: .*\n|\"types\":\\{[^}]*},|,\"types\":\\{[^}]*}", "")
            .replaceFirst("(?m)^source: .*", "source: " + database.inPlace())
            .replace("\"source\":\"data\"", "\"source\":\"" + database.readerUrl() + "\"");
    return new Folder(folder).write("on-server.yaml", yaml);
  }

  /** Has a product that {@link #of} wrote keep no rows in its database. */
  public static Path withoutScratch(Path product) throws IOException {
    String yaml = Files.readString(product);
    return Files.writeString(
        product,
        yaml.startsWith("{")
            ? "{\"scratch\":\"none\"," + yaml.substring(1)
            : yaml + "\nscratch: none\n");
  }

  public static Server.Database load(Server server, Path file, Path folder)
      throws IOException, SQLException {
    Product product = ProductReader.read(file);
    Server.Database database = server.create();
    List<String> statements = new ArrayList<>();
    try (Source source =
        Source.open(
            product.source(),
            product,
            Instant.now(),
            Source.Copying.AT_ONCE,
            new Activity(),
            new Warnings())) {
      for (Table table : source.catalog().tables()) {
        if (!table.isView() && server == Server.TRINO) {
          statements.addAll(asJson(source, table));
        } else if (!table.isView()) {
          Path data =
              folder
                  .resolve(table.name() + (server == Server.SPARK ? ".parquet" : ".csv"))
                  .toAbsolutePath();
          String columns = Sql.list(table.columns(), column -> Sql.name(column.name()));
          source
              .embedded()
              .run(
                  "COPY (SELECT %s FROM %s) TO %s"
                      .formatted(
                          columns,
                          Sql.enclose(source.embedded().sql(source.rows(table))),
                          Sql.string(data.toString())));
          if (server == Server.SPARK) {
            statements.add(
                "CREATE TABLE "
                    + Sql.backquoted(table.name())
                    + " USING parquet LOCATION "
                    + Sql.string(data.toString()));
          } else {
            copyIn(database, table, data);
          }
        }
      }
    }
    database.execute(statements.toArray(String[]::new));
    return database;
  }

  private static void copyIn(Server.Database database, Table table, Path csv)
      throws IOException, SQLException {
    String name = Sql.name(table.name());
    String columns =
        Sql.list(
            table.columns(),
            column ->
                Sql.name(column.name()) + " " + column.type().sql().replace("DOUBLE", "float8"));
    try (Connection connection = DriverManager.getConnection(database.ownerUrl());
        Statement statement = connection.createStatement();
        Reader rows = Files.newBufferedReader(csv)) {
      statement.execute("CREATE TABLE " + name + " (" + columns + ")");
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY " + name + " FROM STDIN CSV HEADER", rows);
      statement.execute("VACUUM ANALYZE " + name);
    }
    Files.delete(csv);
  }

  /** Trino reads no file here, and takes far longer over a list of values than over one string. */
  private static List<String> asJson(Source source, Table table) throws IOException {
    List<Column> columns = table.columns();
    Relation cells = select(each(columns, column -> col(column.name()))).from(source.rows(table));
    List<List<String>> rows =
        source.engine().list(cells, row -> Engine.cells(row, 1, columns.size()));
    String items =
        Sql.list(
            Ord.zip(columns),
            column ->
                column.e.type().cast("cells[" + (column.i + 1) + "]")
                    + " AS "
                    + Sql.name(column.e.name()));
    List<String> statements = new ArrayList<>();
    for (List<List<String>> some :
        rows.isEmpty() ? List.of(rows) : Lists.partition(rows, ROWS_PER_STATEMENT)) {
      statements.add(
          (statements.isEmpty() ? "CREATE TABLE %s AS" : "INSERT INTO %s")
                  .formatted(Sql.name(table.name()))
              + " SELECT %s FROM UNNEST(CAST(json_parse(%s) AS array(array(varchar)))) AS t(cells)"
                  .formatted(items, Sql.string(new ObjectMapper().writeValueAsString(some))));
    }
    return statements;
  }
}
