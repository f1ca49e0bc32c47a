package dev.sunstone.connector.trino;

import dev.sunstone.connector.Engine;
import dev.sunstone.connector.JdbcListing;
import dev.sunstone.connector.Listing;
import dev.sunstone.connector.Session;
import dev.sunstone.connector.Vendor;
import dev.sunstone.connector.ViewDefinition;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Trino, as a source whose tables are copied. */
public final class TrinoVendor implements Vendor {
  /** DuckDB has these too, and treats a NULL, a pattern or a unit otherwise. */
  private static final Set<String> OTHERWISE =
      Set.of(
          "concat",
          "date_diff",
          "format",
          "greatest",
          "least",
          "regexp_extract",
          "regexp_replace",
          "split_part",
          "typeof");

  private static final String MATERIALISED =
      "SELECT %s FROM system.metadata.materialized_views WHERE catalog_name = current_catalog";

  /** The codes below this one are those that Trino calls user errors. */
  private static final int FIRST_INTERNAL_ERROR = 0x10000;

  private static final int PERMISSION_DENIED = 4;

  @Override
  public boolean accepts(String url) {
    return url.startsWith("jdbc:trino:");
  }

  @Override
  public List<String> firstStatements() {
    return List.of("SET TIME ZONE 'UTC'");
  }

  /** A catalogue may refuse any level above the default. */
  @Override
  public boolean setsIsolation() {
    return true;
  }

  /** One is aborted by a failed statement, and even by a result that is not read to its end. */
  @Override
  public boolean reusesTransactions() {
    return false;
  }

  @Override
  public boolean isServer() {
    return true;
  }

  @Override
  public boolean hasConstraints() {
    return false;
  }

  @Override
  public boolean lacksPrivilege(SQLException e) {
    return e.getErrorCode() == PERMISSION_DENIED;
  }

  /** It gives no SQLSTATE, and the code 0 to a fault of the connection. */
  @Override
  public boolean blamesStatement(SQLException e) {
    return e.getErrorCode() > 0 && e.getErrorCode() < FIRST_INTERNAL_ERROR;
  }

  @Override
  public boolean meansOtherwise(String function) {
    return OTHERWISE.contains(function);
  }

  /** It has four bytes here, and eight in some other databases. */
  @Override
  public Optional<String> typeNamed(String declared, int precision) {
    return Optional.of("FLOAT").filter(single -> declared.equalsIgnoreCase("real"));
  }

  /** The driver lists a materialised view as a table, which would hide the flags behind it. */
  @Override
  public Listing listing(Session session) {
    Set<List<String>> materialised =
        Set.copyOf(
            session.read(
                MATERIALISED.formatted("schema_name, name"),
                List.of(),
                rows -> Engine.all(rows, row -> List.of(row.getString(1), row.getString(2)))));
    return new JdbcListing(
        session.ask(JdbcListing::read).entries().stream()
            .map(
                entry ->
                    new Listing.Entry(
                        entry.ownSchema(),
                        entry.name(),
                        entry.isView()
                            || materialised.contains(List.of(entry.schema(), entry.name()))))
            .toList());
  }

  @Override
  public Optional<ViewDefinition> view(Session session, String schema, String view) {
    return ViewDefinition.read(
            session,
            MATERIALISED.formatted("definition") + " AND schema_name = ? AND name = ?",
            schema,
            view)
        .map(stored -> new ViewDefinition(stored.sql(), schema, true))
        .or(() -> ViewDefinition.standard(session, schema, view));
  }
}
