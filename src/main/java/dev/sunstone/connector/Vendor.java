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
import java.util.Set;

/** All that differs between the databases behind JDBC. A default is plain JDBC's. */
public interface Vendor extends VendorCatalog, VendorTypes {
  int CONNECT_SECONDS = 15;

  static Vendor of(String url) {
    return Connectors.all(Vendor.class).stream()
        .filter(vendor -> vendor.accepts(url))
        .findFirst()
        .orElse(any -> true);
  }

  /** Where a database differs from what plain JDBC leads one to expect. */
  enum Trait {
    /** It builds an index on a derived table that a sub-query looks rows up in. */
    INDEXES_DERIVED_TABLES,
    /** One transaction is known to see one state of the data. */
    SNAPSHOTS,
    /** Some tables may have no snapshot even so, which {@link #unversionedStorage} tells. */
    UNVERSIONED_TABLES,
    /** A connection that is open can no longer be made read-only. */
    FIXED_ACCESS_MODE,
    /** A table's full name does not start with its database's. */
    NO_CATALOGS,
    /** NULL sorts lowest, whatever the driver reports. */
    NULLS_SORT_LOW,
    /** Any cell may have any type, whatever its column's. There is no literal for a date. */
    TYPES_EACH_CELL,
    NO_CAST_TO_TIMESTAMP,
    /** A foreign key binds only those writers who turn it on for their own connection. */
    FOREIGN_KEYS_ARE_OFF,
    /** By default, a backslash in a literal is an escape. */
    ESCAPES_BY_BACKSLASH
  }

  /** How a dataset's URI names a kind of server, and the port that a URL may leave out. */
  record Scheme(String name, int usualPort) {}

  boolean accepts(String url);

  default Set<Trait> traits() {
    return Set.of();
  }

  @Override
  default boolean has(Trait trait) {
    return traits().contains(trait);
  }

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

  static boolean allowsScratch(Text scratch) {
    return !scratch.value().equalsIgnoreCase("none");
  }

  /**
   * Where dates and times are kept as text, how to spell the moment that a text {@code %s} means.
   */
  default String momentOfText() {
    return "%s";
  }

  /** The next step, if no driver accepts the URL. */
  default String withoutDriver() {
    return "Check the URL, or add the driver's jar to SUNSTONE_CLASSPATH.";
  }

  /** The driver's options, unless the login gives others. */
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

  /** With none, a URI has the driver's name, and a port only if the URL has one. */
  default Optional<Scheme> scheme() {
    return Optional.empty();
  }

  /** Statements that give some functions of the embedded engine this database's meaning. */
  default Optional<String> imitation() {
    return Optional.empty();
  }

  /** The calls that are to go to macros of the {@link #imitation} under other names. */
  default StandIns standIns() {
    return StandIns.NONE;
  }

  /** Whether a function means something else on a copy, despite the {@link #imitation}. */
  default boolean meansOtherwise(String function) {
    return false;
  }
}
