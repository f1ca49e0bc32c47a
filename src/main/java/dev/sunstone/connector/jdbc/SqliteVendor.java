package dev.sunstone.connector.jdbc;

import dev.sunstone.connector.RemoteColumn;
import dev.sunstone.connector.Session;
import dev.sunstone.connector.Vendor;
import dev.sunstone.connector.ViewDefinition;
import dev.sunstone.frontend.text.CreateTable;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.frontend.text.StandIns;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** SQLite, whose tables are copied. */
public final class SqliteVendor implements Vendor {
  private static final Pattern QUOTED =
      Pattern.compile("(?s)'[^']*+'|\"[^\"]*+\"|`[^`]*+`|--[^\\n]*+|/\\*.*?\\*/|\\[([^\\]]*+)]");

  @Override
  public boolean accepts(String url) {
    return url.startsWith("jdbc:sqlite:");
  }

  /** Left alone, it would create a missing file. */
  @Override
  public Map<String, String> properties() {
    return Map.of("open_mode", "1");
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(
        Trait.SNAPSHOTS,
        Trait.INDEXES_DERIVED_TABLES,
        Trait.FIXED_ACCESS_MODE,
        Trait.NO_CATALOGS,
        Trait.NULLS_SORT_LOW,
        Trait.TYPES_EACH_CELL,
        Trait.NO_CAST_TO_TIMESTAMP,
        Trait.FOREIGN_KEYS_ARE_OFF);
  }

  @Override
  public String momentOfText() {
    return "julianday(%s)";
  }

  /** It gives no SQLSTATE. */
  @Override
  public boolean blamesStatement(SQLException e) {
    return e.getErrorCode() == 1;
  }

  @Override
  public Optional<String> imitation() {
    return Optional.of(SqliteFunctions.macros());
  }

  @Override
  public StandIns standIns() {
    return SqliteFunctions.STAND_INS;
  }

  @Override
  public boolean meansOtherwise(String function) {
    return SqliteFunctions.OTHERWISE.contains(function);
  }

  @Override
  public Optional<ViewDefinition> view(Session session, String schema, String view) {
    String query = "SELECT sql FROM sqlite_master WHERE ? = 'main' AND name = ? AND type = 'view'";
    return ViewDefinition.read(session, query, schema, view)
        .map(create -> SqlText.afterFirstAs(withoutBrackets(create.sql())))
        .map(select -> new ViewDefinition(select, schema));
  }

  @Override
  public List<String> partialIndexes(Session session, String table) {
    return session.texts("SELECT name FROM pragma_index_list(?) WHERE partial", table);
  }

  /** A key of one INTEGER column is the row's own number. */
  @Override
  public List<String> alwaysFilled(Session session, String table) {
    return session.texts(
        "SELECT min(name) FROM pragma_table_info(?) WHERE pk GROUP BY pk > 0 HAVING count(*) = 1"
            + " AND upper(min(type)) = 'INTEGER'",
        table);
  }

  @Override
  public Map<String, String> generatedColumns(Session session, String schema, String table) {
    return session
        .first("SELECT sql FROM sqlite_master WHERE name = ? AND type = 'table'", table)
        .map(create -> CreateTable.generatedColumns(withoutBrackets(create)))
        .orElse(Map.of());
  }

  /** It compares moments as text, which by its own convention has a space and seconds. */
  @Override
  public Object parameter(Object value) {
    return value instanceof LocalDateTime moment
        ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment).replace('T', ' ')
        : value;
  }

  @Override
  public Optional<String> typeNamed(String declared, int precision) {
    // The driver's type is that of the first row's value, so only the declared name counts.
    String name = declared.toUpperCase(Locale.ROOT);
    return Optional.of(
        switch (name) {
          case "DATE", "BOOLEAN", "TIME" -> name;
          case "DATETIME", "TIMESTAMP" -> "TIMESTAMP";
          default ->
              name.contains("INT")
                  ? "BIGINT"
                  : name.matches("(REAL|FLOA|DOUB|NUM|DEC).*") ? "DOUBLE" : "VARCHAR";
        });
  }

  /** The driver calls a column NUMERIC if it was declared with no type, whatever it holds. */
  @Override
  public ColumnType typeOf(RemoteColumn column, ColumnType declared) {
    // Nothing keeps a time of day out of a column that is declared a DATE.
    if (declared.equals(ColumnType.DATE) && column.holds("rtrim(substr(%1$s, 12), '0:.') <> ''")) {
      return ColumnType.TIMESTAMP;
    }
    return declared.isFloat() ? byContents(column) : declared;
  }

  /** No pragma gives a column's collation, but a union takes that of its first branch. */
  @Override
  public Optional<String> collation(RemoteColumn column, String type) {
    return column
        .first(
            "SELECT CASE WHEN c = 'A' THEN 'NOCASE' WHEN c = 'a ' THEN 'RTRIM' END FROM (SELECT %s"
                + " AS c FROM %s WHERE 0 UNION ALL SELECT 'a' LIMIT 1)")
        .map(name -> "the collation " + name);
  }

  /** SQLite keeps a definition as it was typed, in which brackets may quote a name. */
  private static String withoutBrackets(String sql) {
    return QUOTED
        .matcher(sql)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group(1) == null ? found.group() : Sql.name(found.group(1))));
  }

  /** SQLite keeps a whole number exact in any column that is not declared a float. */
  private static ColumnType byContents(RemoteColumn column) {
    Session session = column.session();
    String query = "SELECT type FROM pragma_table_xinfo(?) WHERE name = ?";
    String declared = session.first(query, column.table(), column.name()).orElse("");
    if (declared.matches("(?i).*(REAL|FLOA|DOUB).*")) {
      return ColumnType.DOUBLE;
    }
    List<String> held =
        session.texts(
            "SELECT DISTINCT typeof(%s) FROM %s".formatted(column.sql(), column.tableSql()));
    if ((held.contains("text") || held.contains("blob"))
        && !declared.matches("(?i)(NUMERIC|DECIMAL).*")) {
      return ColumnType.TEXT;
    }
    boolean declaresFraction = declared.matches(".*,\\s*[1-9].*");
    return held.contains("real") || declaresFraction ? column.withFractions() : ColumnType.BIGINT;
  }
}
