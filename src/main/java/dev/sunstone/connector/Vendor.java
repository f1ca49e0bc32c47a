package dev.sunstone.connector;

import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.frontend.text.StandIns;
import dev.sunstone.problem.Text;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** All that differs between the databases behind JDBC. A default is plain JDBC's. */
public interface Vendor extends VendorCatalog, VendorTypes {
  int CONNECT_SECONDS = 15;

  static Vendor of(String url) {
    return Connectors.all(Vendor.class).stream()
        .filter(vendor -> vendor.accepts(url))
        .findFirst()
        .orElse(any -> true);
  }

  boolean accepts(String url);

  default Session open(Login login, Activity activity) {
    return new JdbcSession(login, activity, null);
  }

  /**
   * The engine in a session's database, if Sunstone can evaluate there.
   *
   * @param scratch where the product file lets it keep rows
   */
  default Optional<RemoteEngine> engine(
      Session session, Parameters parameters, Instant now, Optional<Text> scratch) {
    return Optional.empty();
  }

  /** The next step, if no driver accepts the URL. */
  default String withoutDriver() {
    return "Check the URL, or add the driver's jar to SUNSTONE_CLASSPATH.";
  }

  /** Those with which to connect. */
  default Map<String, String> properties() {
    return Map.of();
  }

  /** What a transaction starts with. A driver would give it the JVM's time zone. */
  default List<String> firstStatements() {
    return List.of();
  }

  /** Whether the level of isolation is left to {@link #firstStatements}, or to the database. */
  default boolean setsIsolation() {
    return false;
  }

  /**
   * The statements that would give a caller's connection its settings back. It may refuse the
   * connection.
   */
  default List<String> restoring(Connection borrowed) throws SQLException {
    return List.of();
  }

  /** Whether a connection that is open can still be made read-only. */
  default boolean canBecomeReadOnly() {
    return true;
  }

  /** Whether it builds an index on a derived table that a sub-query looks rows up in. */
  default boolean indexesDerivedTables() {
    return false;
  }

  /** Whether one transaction is known to see one state of the data. */
  default boolean hasSnapshots() {
    return false;
  }

  default boolean isServer() {
    return false;
  }

  /**
   * Makes sure that the snapshot shows these tables whole. It may take a new one, so it must come
   * before any row is read.
   */
  default void holdSteady(Session session, List<String> tables) {}

  /** The tables that were read, and whose rows the snapshot could not see. */
  default List<String> replacedTables(Session session) {
    return List.of();
  }

  /** Whether a failed statement ends the transaction, and with it the snapshot. */
  default boolean needsSavepoints() {
    return false;
  }

  /** Whether a transaction can serve more than one statement. */
  default boolean reusesTransactions() {
    return true;
  }

  /** The same failure with a standard SQLSTATE, and in the words that other databases use. */
  default SQLException standardised(SQLException e) {
    return e;
  }

  default boolean lacksPrivilege(SQLException e) {
    return false;
  }

  /** Whether the statement was wrong, and not the database. */
  default boolean blamesStatement(SQLException e) {
    return String.valueOf(e.getSQLState()).matches("(42|0A|21|22|P0).*");
  }

  /** Its name in a dataset's URI, if that is not its driver's. */
  default Optional<String> scheme() {
    return Optional.empty();
  }

  /** The usual port, after a colon. */
  default String usualPort() {
    return "";
  }

  /** Whether NULL sorts lowest, whatever the driver reports. */
  default boolean sortsNullsLow() {
    return false;
  }

  /** Statements that give some functions of the embedded engine this database's meaning. */
  default Optional<String> imitation() {
    return Optional.empty();
  }

  /** The calls that are to go to macros of the {@link #imitation} under other names. */
  default StandIns standIns() {
    return StandIns.NONE;
  }

  /** Whether a function of this name means something else on a copy, even so. */
  default boolean meansOtherwise(String function) {
    return false;
  }
}
