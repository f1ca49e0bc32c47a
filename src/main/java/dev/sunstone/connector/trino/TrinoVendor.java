package dev.sunstone.connector.trino;

import dev.sunstone.connector.Engine;
import dev.sunstone.connector.JdbcListing;
import dev.sunstone.connector.JdbcSession;
import dev.sunstone.connector.Listing;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.connector.Session;
import dev.sunstone.connector.Vendor;
import dev.sunstone.connector.ViewDefinition;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.problem.Text;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Trino. It evaluates in place if it is given a scratch schema, and else its tables are copied. */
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
  private static final int TOO_MANY_STAGES = 40;

  /** Those of fail(), a bad argument, a zero divisor, a cast, an overflow and a second row. */
  private static final Set<Integer> ABOUT_VALUES = Set.of(0, 7, 8, 9, 19, 28);

  private static final Pattern FAILED =
      Pattern.compile("(?s)Query failed \\(#\\w+\\): (?:line (\\d+):\\d+: )?(.*)");

  @Override
  public boolean accepts(String url) {
    return url.startsWith("jdbc:trino:");
  }

  @Override
  public Optional<RemoteEngine> engine(
      Session session, Parameters parameters, Instant now, Optional<Text> scratch) {
    return scratch
        .filter(Vendor::allowsScratch)
        .map(schema -> new TrinoEngine((JdbcSession) session, parameters, now, schema));
  }

  /** A prepared statement would travel in a header, which a long one outgrows. */
  @Override
  public Map<String, String> properties() {
    return Map.of("explicitPrepare", "false");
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

  /** It gives no SQLSTATE, but a code of its own, which is 0 for a fault of the connection too. */
  @Override
  public SQLException standardised(SQLException e) {
    Matcher failed = FAILED.matcher(String.valueOf(e.getMessage()));
    if (!failed.matches()) {
      return e;
    }
    int code = e.getErrorCode();
    String message =
        failed
            .group(2)
            .replaceFirst("^Column '(.*)' cannot be resolved", "column \"$1\" does not exist")
            .replaceFirst(
                "^Table '.*?\\..*?\\.(.*)' does not exist", "relation \"$1\" does not exist")
            .replaceFirst("^Function '(.*)' not registered", "function $1 does not exist")
            .replaceFirst("^mismatched input", "syntax error at");
    return new SQLException(
        message + (failed.group(1) == null ? "" : " Line: " + failed.group(1)), state(code), code);
  }

  private static String state(int code) {
    if (code == TOO_MANY_STAGES) {
      return "54001";
    }
    return code >= FIRST_INTERNAL_ERROR ? "58000" : ABOUT_VALUES.contains(code) ? "22000" : "42000";
  }

  @Override
  public boolean blamesStatement(SQLException e) {
    return e.getErrorCode() == TOO_MANY_STAGES || Vendor.super.blamesStatement(e);
  }

  @Override
  public boolean meansOtherwise(String function) {
    return OTHERWISE.contains(function);
  }

  /** A real has four bytes here. A time finer than a microsecond must not lose its last digits. */
  @Override
  public Optional<String> typeNamed(String declared, int precision) {
    if (declared.matches("timestamp\\([789]\\)")) {
      return Optional.of("TIMESTAMP_NS");
    }
    if (declared.matches("time(stamp)?\\(([789]|\\d\\d)\\).*")) {
      return Optional.of("VARCHAR");
    }
    return Optional.of("FLOAT").filter(single -> declared.equalsIgnoreCase("real"));
  }

  /** The driver's own text is exact, but DuckDB cannot read an offset as it is written there. */
  @Override
  public Optional<CellReader> reader(int jdbcType) {
    return jdbcType == Types.TIMESTAMP_WITH_TIMEZONE
        ? Optional.of(
            (row, column) ->
                Optional.ofNullable(row.getString(column))
                    .map(text -> text.replaceFirst(" (?=[+-])", ""))
                    .orElse(null))
        : Vendor.super.reader(jdbcType);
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
            .filter(entry -> !ScratchSchema.isOwn(entry.name()))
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
