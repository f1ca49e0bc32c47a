package dev.sunstone.connector.spark;

import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Listing;
import dev.sunstone.connector.Login;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.connector.Session;
import dev.sunstone.connector.Vendor;
import dev.sunstone.connector.ViewDefinition;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.frontend.text.Spelling;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Spark, through Spark Connect. It evaluates in place. */
public final class SparkVendor implements Vendor {
  @Override
  public boolean accepts(String url) {
    return url.startsWith("jdbc:sc:");
  }

  @Override
  public Session open(Login login, Activity activity) {
    return new SparkSession(login, activity);
  }

  @Override
  public Optional<RemoteEngine> engine(
      Session session, Parameters parameters, Instant now, Optional<Text> scratch) {
    return Optional.of(new SparkEngine((SparkSession) session, parameters, now));
  }

  @Override
  public List<String> firstStatements() {
    return List.of("SET TIME ZONE 'UTC'");
  }

  @Override
  public List<String> restoring(Connection borrowed) {
    throw Problem.of(
        Problem.Kind.INPUT,
        "Spark cannot be read through a DataSource. Give its URL as the `source`.",
        null);
  }

  @Override
  public boolean lacksPrivilege(SQLException e) {
    return "42501".equals(e.getSQLState());
  }

  @Override
  public Optional<String> scheme() {
    return Optional.of("spark");
  }

  @Override
  public String usualPort() {
    return ":15002";
  }

  @Override
  public Listing listing(Session session) {
    return new SparkListing((SparkSession) session, ((SparkSession) session).show("SCHEMAS", 1));
  }

  @Override
  public boolean hasCatalogs() {
    return false;
  }

  @Override
  public boolean hasConstraints() {
    return false;
  }

  @Override
  public Optional<ViewDefinition> view(Session session, String schema, String view) {
    try {
      return Optional.of(describe(session, schema, view))
          .filter(fields -> fields.containsKey("View Text"))
          .map(fields -> definition(fields, schema));
    } catch (Problem refused) {
      refused.rethrowIfOutage();
      return Optional.empty();
    }
  }

  @Override
  public Optional<CellReader> reader(
      int jdbcType) { // The driver's own text is in the JVM's time zone.
    return jdbcType == Types.TIMESTAMP
        ? Optional.of(
            (row, i) ->
                row.getObject(i) instanceof Timestamp moment
                    ? moment.toInstant().toString()
                    : row.getString(i))
        : Optional.empty();
  }

  private static Map<String, String> describe(Session session, String schema, String view) {
    return session.read(
        "DESCRIBE TABLE EXTENDED " + Sql.backquoted(schema) + "." + Sql.backquoted(view),
        List.of(),
        rows -> {
          Map<String, String> fields = new HashMap<>();
          while (rows.next()) {
            fields.put(rows.getString(1), rows.getString(2));
          }
          return fields;
        });
  }

  /** Spark keeps the text as it was typed, in which double quotes make a string. */
  private static ViewDefinition definition(Map<String, String> fields, String schema) {
    Spelling standard =
        new Spelling() {
          @Override
          public String quotedName(String name, String written) {
            return written.startsWith("\"") ? Sql.string(name) : Sql.name(name);
          }
        };
    return new ViewDefinition(
        standard.apply(fields.getOrDefault("View Text", "")),
        SqlText.lastPart(fields.getOrDefault("View Catalog and Namespace", schema)));
  }
}
