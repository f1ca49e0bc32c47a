package dev.sunstone.app.jdbc;

import com.google.common.collect.ImmutableMap;
import dev.sunstone.app.jdbc.Relations.Relation;
import dev.sunstone.frontend.text.CaseTwins;
import java.sql.DatabaseMetaData;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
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
    return listing(
        MetaTypeInfo.class,
        Stream.of(JdbcType.values())
            .sorted(Comparator.comparing(JdbcType::id))
            .map(
                type ->
                    Map.of(
                        "TYPE_NAME",
                        type.name(),
                        "DATA_TYPE",
                        type.id(),
                        "PRECISION",
                        type.precision(),
                        "NULLABLE",
                        (short) DatabaseMetaData.typeNullable,
                        "SEARCHABLE",
                        (short) DatabaseMetaData.typeSearchable)));
  }

  @Override
  public MetaResultSet getSchemas(ConnectionHandle client, String catalog, Pat schema) {
    return browse(
        MetaSchema.class,
        schema,
        Pat.of(null),
        found ->
            found
                .map(Relation::schema)
                .distinct()
                .sorted()
                .map(name -> Map.of("TABLE_SCHEM", name)));
  }

  @Override
  public MetaResultSet getTables(
      ConnectionHandle client,
      String catalog,
      Pat schema,
      Pat table,
      @Nullable List<String> types) {
    return browse(
        MetaTable.class,
        schema,
        table,
        found ->
            found
                .filter(relation -> types == null || types.contains(relation.type()))
                .map(
                    relation ->
                        row(
                            relation,
                            Map.of("TABLE_TYPE", relation.type(), "REMARKS", relation.remarks()))));
  }

  @Override
  public MetaResultSet getColumns(
      ConnectionHandle client, String catalog, Pat schema, Pat table, Pat name) {
    return browse(
        MetaColumn.class,
        schema,
        table,
        found ->
            found.flatMap(
                relation ->
                    Ord.zip(relation.columns().get()).stream()
                        .filter(column -> matches(name, CaseTwins.plain(column.e.name())))
                        .map(
                            column -> {
                              JdbcType own = JdbcType.of(column.e.type());
                              JdbcType type = connection == null ? WireTimes.of(own) : own;
                              return row(
                                  relation,
                                  Map.of(
                                      "COLUMN_NAME",
                                      CaseTwins.plain(column.e.name()),
                                      "DATA_TYPE",
                                      type.id(),
                                      "TYPE_NAME",
                                      type.name(),
                                      "COLUMN_SIZE",
                                      type.precision(),
                                      "DECIMAL_DIGITS",
                                      column.e.type().scale(),
                                      "NULLABLE",
                                      DatabaseMetaData.columnNullable,
                                      "IS_NULLABLE",
                                      "YES",
                                      "ORDINAL_POSITION",
                                      column.i + 1));
                            })));
  }

  @Override
  public MetaResultSet getPrimaryKeys(
      ConnectionHandle client, String catalog, String schema, String table) {
    return browse(
        MetaPrimaryKey.class,
        Pat.of(schema),
        Pat.of(null),
        found ->
            found
                .filter(relation -> relation.name().equalsIgnoreCase(table))
                .flatMap(
                    relation ->
                        Ord.zip(relation.key().get()).stream()
                            .map(
                                column ->
                                    row(
                                        relation,
                                        Map.of(
                                            "COLUMN_NAME",
                                            column.e,
                                            "KEY_SEQ",
                                            (short) (column.i + 1))))));
  }

  @Override
  protected MetaResultSet createResultSet(
      Map<String, Object> unused, List<ColumnMetaData> columns, CursorFactory cursors, Frame rows) {
    String client = connection == null ? "" : connection.id;
    return MetaResultSet.create(
        client,
        NO_STATEMENT,
        false,
        new Signature(columns, "", List.of(), Map.of(), CursorFactory.LIST, StatementType.SELECT),
        rows);
  }

  private MetaResultSet browse(
      Class<?> layout,
      Pat schema,
      Pat table,
      Function<Stream<Relation>, Stream<Map<String, ?>>> rows) {
    return answers()
        .inspect(
            answers().product(),
            inspection ->
                listing(
                    layout,
                    rows.apply(
                        Relations.of(answers().product(), inspection).stream()
                            .filter(
                                relation ->
                                    matches(schema, relation.schema())
                                        && matches(table, relation.name())))));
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

  private static Map<String, ?> row(Relation relation, Map<String, ?> more) {
    return ImmutableMap.<String, Object>builder()
        .put("TABLE_SCHEM", relation.schema())
        .put("TABLE_NAME", relation.name())
        .putAll(more)
        .buildOrThrow();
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
