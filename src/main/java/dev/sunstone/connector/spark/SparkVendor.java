package dev.sunstone.connector.spark;

import dev.sunstone.connector.Activity;
import dev.sunstone.connector.EngineFault;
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
import java.util.Set;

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
  public Optional<Scheme> scheme() {
    return Optional.of(new Scheme("spark", 15002));
  }

  @Override
  public Listing listing(Session session) {
    return new SparkListing((SparkSession) session, ((SparkSession) session).show("SCHEMAS", 1));
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.NO_CATALOGS, Trait.ESCAPES_BY_BACKSLASH);
  }

  @Override
  public boolean hasConstraints() {
    return false;
  }

  @Override
  public Optional<ViewDefinition> view(Session session, String schema, String view) {
    return EngineFault.unlessRefused(() -> Optional.of(describe(session, schema, view)))
        .filter(fields -> fields.containsKey("View Text"))
        .map(fields -> definition(fields, schema));
  }

  /** The driver's own text of a moment is in the JVM's time zone. */
  @Override
  public Optional<CellReader> reader(int jdbcType) {
    CellReader inUtc =
        (row, i) ->
            row.getObject(i) instanceof Timestamp moment
                ? moment.toInstant().toString()
                : row.getString(i);
    return Optional.of(inUtc).filter(any -> jdbcType == Types.TIMESTAMP);
  }

  private static Map<String, String> describe(Session session, String schema, String view) {
    String name = Sql.backquoted(schema) + "." + Sql.backquoted(view);
    Map<String, String> fields = new HashMap<>();
    session.list(
        "DESCRIBE TABLE EXTENDED " + name,
        row -> fields.put(row.getString(1), row.getString(2)) == null);
    return fields;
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
