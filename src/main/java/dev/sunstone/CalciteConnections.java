package dev.sunstone;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.lookup.LikePattern;

/** Opens Calcite's own JDBC connections to a caller's schema. */
final class CalciteConnections {
  private static final String HOME = "main";

  private CalciteConnections() {}

  static Connection open(SchemaPlus schema) throws SQLException {
    CalciteConnection connection =
        new org.apache.calcite.jdbc.Driver()
            .connect("jdbc:calcite:", new Properties())
            .unwrap(CalciteConnection.class);
    show(schema, connection.getRootSchema().add(HOME, behind(schema)));
    for (String name : schema.subSchemas().getNames(LikePattern.any())) {
      SchemaPlus known = connection.getRootSchema().subSchemas().get(name);
      if (known == null || name.equals(HOME)) {
        SchemaPlus own = requireNonNull(schema.subSchemas().get(name));
        show(own, known == null ? connection.getRootSchema().add(name, behind(own)) : known);
      }
    }
    connection.setSchema(HOME);
    connection.setAutoCommit(true);
    return connection;
  }

  /** An adapter's table finds its rows through the schema that it is in. */
  private static Schema behind(SchemaPlus schema) {
    return schema.getParentSchema() == null
        ? new AbstractSchema()
        : CalciteSchema.from(schema).schema;
  }

  private static void show(SchemaPlus own, SchemaPlus shown) {
    own.tables()
        .getNames(LikePattern.any())
        .forEach(name -> shown.add(name, requireNonNull(own.tables().get(name))));
  }
}
