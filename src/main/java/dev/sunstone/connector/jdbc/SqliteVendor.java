package dev.sunstone.connector.jdbc;

import dev.sunstone.connector.ColumnContents;
import dev.sunstone.connector.Engine;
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

  @Override
  public Map<String, String> properties() { // Left alone, it would create a missing file.
    return Map.of("open_mode", "1");
  }

  @Override
  public boolean canBecomeReadOnly() {
    return false;
  }

  @Override
  public boolean indexesDerivedTables() {
    return true;
  }

  @Override
  public boolean hasSnapshots() {
    return true;
  }

  @Override
  public boolean blamesStatement(SQLException e) { // It gives no SQLSTATE.
    return e.getErrorCode() == 1;
  }

  @Override
  public boolean sortsNullsLow() {
    return true;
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
  public boolean hasCatalogs() {
    return false;
  }

  @Override
  public Optional<ViewDefinition> view(Session session, String schema, String view) {
    return ViewDefinition.read(
            session,
            "SELECT sql FROM sqlite_master WHERE ? = 'main' AND name = ? AND type = 'view'",
            schema,
            view)
        .map(
            create ->
                new ViewDefinition(SqlText.afterFirstAs(withoutBrackets(create.sql())), schema));
  }

  @Override
  public Map<String, String> generatedColumns(Session session, String schema, String table) {
    return session.read(
        "SELECT sql FROM sqlite_master WHERE name = ? AND type = 'table'",
        List.of(table),
        rows ->
            rows.next()
                ? CreateTable.generatedColumns(withoutBrackets(rows.getString(1)))
                : Map.of());
  }

  @Override
  public boolean castsToTimestamp() {
    return false;
  }

  @Override
  public Object parameter(
      Object value) { // It compares moments as text, which by its own convention has a space and
    // seconds.
    return value instanceof LocalDateTime moment
        ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment).replace('T', ' ')
        : value;
  }

  @Override
  public boolean typesEachCell() {
    return true;
  }

  @Override
  public Optional<String> typeNamed(String declared, int precision) {
    // By the declared name, as SQLite itself goes. Its driver's type is that of the first row's
    // value.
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

  @Override
  public ColumnType typeOf(
      RemoteColumn column,
      ColumnType
          declared) { // The driver calls a column NUMERIC if it was declared with no type, whatever
    // it holds.
    if (declared.equals(ColumnType.DATE) && holdsTimes(column)) {
      return ColumnType.TIMESTAMP;
    }
    return declared.isFloat()
        ? byContents(
            column,
            column
                .first(
                    "SELECT type FROM pragma_table_xinfo(?) WHERE name = ?",
                    column.table(),
                    column.name())
                .orElse(""))
        : declared;
  }

  @Override
  public Optional<String> collation(
      RemoteColumn column,
      String type) { // No pragma gives a column's collation, but a union takes that of its first
    // branch.
    return column
        .first(
            "SELECT CASE WHEN c = 'A' THEN 'NOCASE' WHEN c = 'a ' THEN 'RTRIM' END FROM (SELECT %s AS c FROM %s WHERE 0 UNION ALL SELECT 'a' LIMIT 1)"
                .formatted(column.sql(), column.tableSql()))
        .map(name -> "the collation " + name);
  }

  /** Nothing keeps a time of day out of a column that is declared a DATE. */
  private static boolean holdsTimes(RemoteColumn column) {
    return column
        .first(
            "SELECT 1 FROM %s WHERE rtrim(substr(%s, 12), '0:.') <> '' LIMIT 1"
                .formatted(column.tableSql(), column.sql()))
        .isPresent();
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
  private static ColumnType byContents(RemoteColumn column, String declared) {
    if (declared.matches("(?i).*(REAL|FLOA|DOUB).*")) {
      return ColumnType.DOUBLE;
    }
    List<String> held =
        column
            .session()
            .read(
                "SELECT DISTINCT typeof(%s) FROM %s".formatted(column.sql(), column.tableSql()),
                List.of(),
                rows -> Engine.all(rows, row -> row.getString(1)));
    if ((held.contains("text") || held.contains("blob"))
        && !declared.matches("(?i)(NUMERIC|DECIMAL).*")) {
      return ColumnType.TEXT;
    }
    boolean declaresFraction = declared.matches(".*,\\s*[1-9].*");
    return held.contains("real") || declaresFraction
        ? new ColumnContents(column).withFractions()
        : ColumnType.BIGINT;
  }
}
