package dev.sunstone.support;

import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Product;
import dev.sunstone.product.ProductReader;
import dev.sunstone.source.Activity;
import dev.sunstone.source.Source;
import dev.sunstone.source.Table;
import dev.sunstone.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;

/** Loads a product's files into PostgreSQL, with the types that Sunstone reads them as. */
public final class PostgresCopy {
  private PostgresCopy() {}

  /** Writes the same product over that database into {@code folder}. */
  public static Path of(Path file, Path folder) throws IOException, SQLException {
    Product product = ProductReader.read(file);
    Server.Database database = Server.POSTGRES.create();
    try (Source source =
            Source.open(
                product.source(),
                product,
                Instant.now(),
                Source.Copying.AT_ONCE,
                new Activity(),
                new Warnings());
        Connection connection = DriverManager.getConnection(database.ownerUrl());
        Statement statement = connection.createStatement()) {
      for (Table table : source.catalog().tables()) {
        String name = Sql.name(table.name());
        statement.execute(
            "CREATE TABLE "
                + name
                + " ("
                + Sql.list(
                    table.columns(),
                    column ->
                        Sql.name(column.name())
                            + " "
                            + column.type().sql().replace("DOUBLE", "float8"))
                + ")");
        String cells =
            Sql.list(
                table.columns(),
                column ->
                    "coalesce('''' || replace(CAST("
                        + Sql.name(column.name())
                        + " AS VARCHAR), '''', '''''') || '''', 'NULL')");
        List<String> rows =
            source
                .engine()
                .list(
                    "SELECT concat_ws(', ', " + cells + ") FROM " + source.rows(table),
                    row -> "(" + row.getString(1) + ")");
        if (!rows.isEmpty()) {
          statement.execute("INSERT INTO " + name + " VALUES " + Sql.list(rows));
        }
      }
    }
    String yaml =
        Files.readString(file)
            .replaceAll("(?m)^ +types: .*\n", "")
            .replaceFirst("(?m)^source: .*", "source: " + database.readerUrl());
    return new Folder(folder).write("product.yaml", yaml);
  }
}
