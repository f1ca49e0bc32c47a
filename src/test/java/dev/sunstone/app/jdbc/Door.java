package dev.sunstone.app.jdbc;

import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Engine;
import dev.sunstone.product.ProductReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The ways in which a client reaches a product. */
enum Door {
  DIRECT,
  JSON,
  PROTOBUF;

  static final ProductServer.Login LOGIN = new ProductServer.Login("ada", "open-sesame");

  /** A connection, and the server behind it if there is one. */
  record Open(String url, ProductServer server, Connection connection) implements AutoCloseable {
    /** Each row's cells, joined by spaces. */
    List<String> rows(String sql) throws SQLException {
      try (Statement statement = connection.createStatement()) {
        return lines(statement.executeQuery(sql));
      }
    }

    @Override
    public void close() throws SQLException {
      connection.close();
      if (server != null) {
        server.close();
      }
    }
  }

  Open open(Path product) throws SQLException {
    ProductServer server = this == DIRECT ? null : serve(product);
    String url =
        server == null ? "jdbc:sunstone:" + product : url(server) + ";serialization=" + name();
    return new Open(url, server, DriverManager.getConnection(url));
  }

  static String url(ProductServer server) {
    return server.url() + LOGIN.inUrl();
  }

  static ProductServer serve(Path product) {
    return new ProductServer(
        ProductReader.read(product),
        Settings.DEFAULT,
        Duration.ofMinutes(2),
        new Activity(),
        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
        LOGIN,
        Optional.empty());
  }

  /** All the columns, unless some are named. */
  static List<String> lines(ResultSet rows, String... columns) throws SQLException {
    return Engine.all(
        rows,
        row -> {
          List<String> cells = new ArrayList<>();
          for (int i = 0;
              i < (columns.length == 0 ? row.getMetaData().getColumnCount() : columns.length);
              i++) {
            cells.add(columns.length == 0 ? row.getString(i + 1) : row.getString(columns[i]));
          }
          return String.join(" ", cells);
        });
  }
}
