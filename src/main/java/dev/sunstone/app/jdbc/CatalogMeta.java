package dev.sunstone.app.jdbc;

import com.google.common.collect.ImmutableMap;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.product.Product;
import dev.sunstone.sql.Column;
import java.sql.DatabaseMetaData;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.linq4j.Ord;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;
import org.jspecify.annotations.Nullable;

/** Answers {@link java.sql.DatabaseMetaData}. What is not here is an empty result. */
abstract class CatalogMeta extends MetaImpl {
  /** A listing comes whole, so no statement is kept for it. */
  private static final int NO_STATEMENT = -1;

  private final Supplier<Answers> answers;

  CatalogMeta(@Nullable AvaticaConnection connection, Supplier<Answers> answers) {
    super(connection);
    this.answers = answers;
  }

  final Answers answers() {
    return answers.get();
  }

  @Override
  public Map<DatabaseProperty, Object> getDatabaseProperties(ConnectionHandle client) {
    Map<DatabaseProperty, Object> properties = new EnumMap<>(DatabaseProperty.class);
    Stream.of(DatabaseProperty.values())
        .filter(property -> property.defaultValue != null)
        .forEach(property -> properties.put(property, property.defaultValue));
    properties.put(DatabaseProperty.GET_DATABASE_PRODUCT_NAME, "Sunstone");
    return properties;
  }

  @Override
  public MetaResultSet getTableTypes(ConnectionHandle client) {
    return listing(
        MetaTableType.class, Stream.of("TABLE", "VIEW").map(type -> Map.of("TABLE_TYPE", type)));
  }

  @Override
  public MetaResultSet getTypeInfo(ConnectionHandle client) {
    Stream<JdbcType> types =
        Stream.of(JdbcType.values()).sorted(Comparator.comparing(JdbcType::id));
    return listing(MetaTypeInfo.class, types.map(CatalogMeta::typeRow));
  }

  @Override
  public MetaResultSet getSchemas(ConnectionHandle client, String catalog, Pat schema) {
    return browse(MetaSchema.class, schema, Pat.of(null), CatalogMeta::schemaRows);
  }

  @Override
  public MetaResultSet getTables(
      ConnectionHandle client,
      String catalog,
      Pat schema,
      Pat table,
      @Nullable List<String> types) {
    Predicate<Browsable> isWanted = each -> types == null || types.contains(each.type());
    return browse(
        MetaTable.class, schema, table, found -> found.filter(isWanted).map(CatalogMeta::tableRow));
  }

  @Override
  public MetaResultSet getColumns(
      ConnectionHandle client, String catalog, Pat schema, Pat table, Pat name) {
    return browse(
        MetaColumn.class, schema, table, found -> found.flatMap(each -> columnRows(each, name)));
  }

  @Override
  public MetaResultSet getPrimaryKeys(
      ConnectionHandle client, String catalog, String schema, String table) {
    Predicate<Browsable> isWanted = each -> each.name().equalsIgnoreCase(table);
    return browse(
        MetaPrimaryKey.class,
        Pat.of(schema),
        Pat.of(null),
        found -> found.filter(isWanted).flatMap(CatalogMeta::keyRows));
  }

  @Override
  protected MetaResultSet createResultSet(
      Map<String, Object> unused, List<ColumnMetaData> columns, CursorFactory cursors, Frame rows) {
    Signature signature = new Result(columns, List.of(), List.of()).signature("", 0);
    return MetaResultSet.create(
        connection == null ? "" : connection.id, NO_STATEMENT, false, signature, rows);
  }

  private MetaResultSet browse(
      Class<?> layout,
      Pat schema,
      Pat table,
      Function<Stream<Browsable>, Stream<Map<String, ?>>> rows) {
    Product product = answers().product();
    Predicate<Browsable> isWanted =
        each -> matches(schema, each.schema()) && matches(table, each.name());
    return answers()
        .inspect(
            product,
            open ->
                listing(layout, rows.apply(Browsable.of(product, open).stream().filter(isWanted))));
  }

  /** Takes the class of Avatica's whose fields are the columns that JDBC prescribes. */
  private MetaResultSet listing(Class<?> layout, Stream<Map<String, ?>> rows) {
    List<ColumnMetaData> columns = fieldMetaData(layout).columns;
    List<Object> cells =
        rows.<Object>map(
                row ->
                    Arrays.asList(columns.stream().map(column -> row.get(column.label)).toArray()))
            .toList();
    return createResultSet(Map.of(), columns, CursorFactory.LIST, new Frame(0, true, cells));
  }

  private static Map<String, ?> typeRow(JdbcType type) {
    return ofType(type)
        .put("PRECISION", type.precision())
        .put("NULLABLE", (short) DatabaseMetaData.typeNullable)
        .put("SEARCHABLE", (short) DatabaseMetaData.typeSearchable)
        .buildOrThrow();
  }

  private static Stream<Map<String, ?>> schemaRows(Stream<Browsable> all) {
    return all.map(Browsable::schema).distinct().sorted().map(name -> Map.of("TABLE_SCHEM", name));
  }

  private static Map<String, ?> tableRow(Browsable table) {
    return row(table, Map.of("TABLE_TYPE", table.type(), "REMARKS", table.remarks()));
  }

  private Stream<Map<String, ?>> columnRows(Browsable table, Pat name) {
    return Ord.zip(table.columns()).stream()
        .filter(column -> matches(name, CaseTwins.plain(column.e.name())))
        .map(column -> row(table, columnRow(column.e, column.i)));
  }

  private Map<String, ?> columnRow(Column column, int position) {
    JdbcType own = JdbcType.of(column.type());
    JdbcType type = connection == null ? WireTimes.of(own) : own;
    return ofType(type)
        .put("COLUMN_NAME", CaseTwins.plain(column.name()))
        .put("COLUMN_SIZE", type.precision())
        .put("DECIMAL_DIGITS", column.type().scale())
        .put("NULLABLE", DatabaseMetaData.columnNullable)
        .put("IS_NULLABLE", "YES")
        .put("ORDINAL_POSITION", position + 1)
        .buildOrThrow();
  }

  private static Stream<Map<String, ?>> keyRows(Browsable table) {
    return Ord.zip(table.key().get()).stream()
        .map(part -> row(table, Map.of("COLUMN_NAME", part.e, "KEY_SEQ", (short) (part.i + 1))));
  }

  private static Map<String, ?> row(Browsable table, Map<String, ?> more) {
    Map<String, Object> row = new HashMap<>(more);
    row.putAll(Map.of("TABLE_SCHEM", table.schema(), "TABLE_NAME", table.name()));
    return row;
  }

  private static ImmutableMap.Builder<String, Object> ofType(JdbcType type) {
    return ImmutableMap.<String, Object>builder()
        .put("TYPE_NAME", type.name())
        .put("DATA_TYPE", type.id());
  }

  /** LIKE, in any letter case. */
  private static boolean matches(Pat pattern, String name) {
    return pattern.s == null
        || FilenameUtils.wildcardMatch(
            name,
            Pattern.compile("\\\\(.)|[%_]")
                .matcher(pattern.s)
                .replaceAll(
                    part -> part.group(1) != null ? "$1" : part.group().equals("%") ? "*" : "?"),
            IOCase.INSENSITIVE);
  }
}
