package dev.sunstone.source;

import com.google.common.base.Suppliers;
import dev.sunstone.engine.Column;
import dev.sunstone.engine.ColumnType;
import dev.sunstone.engine.Vendor;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.CaseTwins;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Tokens;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table of a database other than the engine. {@link Copies} brings its rows there. */
final class RemoteTable extends Table {
  private final RemoteDatabase database;
  private final String ownSchema;
  private final String shownAs;
  private final boolean isView;
  private final Supplier<Dataset> dataset = Suppliers.memoize(this::readDataset);
  private final Supplier<Optional<List<String>>> granted = Suppliers.memoize(this::readGrants);
  private final Supplier<Optional<String>> policies =
      Suppliers.memoize(() -> RowSecurity.policies(database().session(), ownName()));
  private final Map<Integer, Optional<String>> comparisons = new HashMap<>();
  private final Supplier<RemoteTypes> types = Suppliers.memoize(this::readTypes);
  private final Supplier<List<Column>> columns = Suppliers.memoize(this::readColumns);

  private final Supplier<Optional<ViewDefinition>> definition =
      Suppliers.memoize(this::readDefinition);

  RemoteTable(
      RemoteDatabase database, String ownSchema, String shownAs, String name, boolean isView) {
    super(shownAs, name);
    this.database = database;
    this.ownSchema = ownSchema;
    this.shownAs = shownAs;
    this.isView = isView;
  }

  /** A query that shows whether the database accepts a condition on the table. */
  static String probe(Table table, Text condition) {
    return "SELECT 1 FROM "
        + table.qualifiedName()
        + " WHERE 1 = 0 AND "
        + Sql.enclose(condition.value());
  }

  RemoteDatabase database() {
    return database;
  }

  String ownSchema() {
    return ownSchema;
  }

  /** The table's name in its own database. */
  String ownName() {
    return database.quote(ownSchema, toString());
  }

  @Override
  public List<Column> columns() {
    return columns.get();
  }

  @Override
  public List<String> primaryKey() {
    List<String> key = database.primaryKey(ownSchema, toString());
    return granted.get().filter(some -> !some.containsAll(key)).isPresent() ? List.of() : key;
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  @Override
  public boolean isView() {
    return isView;
  }

  @Override
  public String home() {
    return definition
        .get()
        .map(
            view ->
                schema().substring(0, schema().length() - shownAs.length())
                    + schemaNames().getOrDefault(view.home(), view.home()))
        .orElse(schema());
  }

  @Override
  Optional<RemoteTable> origin() {
    return Optional.of(this);
  }

  @Override
  public Dataset dataset() {
    return dataset.get();
  }

  private Dataset readDataset() {
    Stream<String> above =
        Stream.of(
            database.vendor() == Vendor.POSTGRESQL || database.vendor() == Vendor.OTHER
                ? database.ownName()
                : "",
            database.hasSchemas() ? ownSchema : "");
    return Dataset.inDatabase(
        database.session().login().url(),
        Sql.concat(above.filter(name -> !name.matches("|null")).toList(), toString()),
        isView);
  }

  Constraints readConstraints() {
    return database.vendor() == Vendor.SPARK || isView
        ? Constraints.NONE
        : Constraints.read(
            database.session(),
            selectAll() + " WHERE 1 = 0",
            database.hasSchemas() ? ownSchema : null,
            toString(),
            schema -> schemaNames().getOrDefault(schema, schema));
  }

  boolean hasHeirs() {
    return database.inheritance().hasHeirs(List.of(ownSchema, toString()));
  }

  boolean sharesRowsWith(RemoteTable other) {
    return database.equals(other.database)
        && database
            .inheritance()
            .shareRows(List.of(ownSchema, toString()), List.of(other.ownSchema, other.toString()));
  }

  @Override
  Optional<String> ownDefinition() {
    return definition.get().map(view -> Database.asProductSql(view.sql(), schemaNames()));
  }

  /** DuckDB alone prints a whole DOUBLE with a fraction. */
  @Override
  public String asText(int column) {
    return columns().get(column).type().isFloat()
        ? "regexp_replace(" + super.asText(column) + ", '\\.0$', '')"
        : super.asText(column);
  }

  @Override
  public Optional<String> ownComparison(int position) {
    Column column = columns().get(position);
    return comparisons.computeIfAbsent(
        position,
        absent ->
            column.type().isText()
                ? new Collations(database, ownName())
                    .of(CaseTwins.plain(column.name()), types.get().typeName(position))
                : Optional.empty());
  }

  /** Whether the login may read only some of the columns. */
  boolean isPartlyGranted() {
    return granted.get().isPresent();
  }

  /** A query of all that the login may read of the table, in its database's SQL. */
  String selectAll() {
    return "SELECT "
        + granted.get().map(some -> Sql.list(some, database::quote)).orElse("*")
        + " FROM "
        + ownName();
  }

  /** A column in the select list that copies it. MariaDB prints a FLOAT rounded to six digits. */
  String copied(int column, UnaryOperator<String> quote) {
    String cell = quote.apply(columns().get(column).name());
    return database.vendor() == Vendor.MARIADB && columns().get(column).type().isSingle()
        ? "(" + cell + " + 0E0)"
        : cell;
  }

  /** Why a view's definition, run by the login, may not give the view's rows. */
  Optional<String> otherRows() {
    return RowSecurity.seenOtherwise(database.session(), ownSchema, toString())
        .map(table -> "runs as its owner, to whom row security may show other rows of " + table);
  }

  Optional<String> policies() {
    return policies.get();
  }

  private Optional<List<String>> readGrants() {
    return ColumnGrants.of(database.session(), ownSchema, toString());
  }

  @Override
  public boolean hasDateLiterals() {
    return database.vendor() != Vendor.SQLITE;
  }

  @Override
  String stored() {
    throw new IllegalStateException("a remote table's rows are in Copies");
  }

  /**
   * Has the database accept the input's {@code where} and each condition, so that a fault is
   * reported at its place.
   */
  void requireAccepted(RemoteSql remote, List<Text> conditions, @Nullable Text where) {
    if (where != null) {
      requireAccepted(remote, where, "SELECT 1 FROM " + qualifiedName() + " WHERE 1 = 0");
    }
    conditions.forEach(condition -> requireAccepted(remote, condition, probe(this, condition)));
  }

  private void requireAccepted(RemoteSql remote, Text condition, String probe) {
    RemoteSql.Query query =
        remote
            .translate(probe)
            .orElseThrow(
                () ->
                    Problem.input(
                        condition.place(),
                        "this condition cannot run in the database of "
                            + this
                            + ". Write it in standard SQL, over that database's tables."));
    try {
      database.describe(query.sql(), query.values());
    } catch (Problem refused) {
      List<String> names = Sql.map(columns(), column -> CaseTwins.plain(column.name()));
      String said = refused.getMessage().toLowerCase(Locale.ROOT);
      String hint =
          Tokens.names(condition.value()).stream()
              .filter(
                  word ->
                      Names.matches(word, names).isEmpty()
                          && said.matches("(?s).*(: |\")" + Pattern.quote(word) + "(\".*|$)"))
              .findFirst()
              .map(word -> ". " + Names.suggestion(word, names))
              .orElse("");
      throw Problem.of(refused.kind(), refused.getMessage() + hint, refused).at(condition.place());
    }
  }

  private Optional<ViewDefinition> readDefinition() {
    return isView && otherRows().isEmpty()
        ? ViewDefinition.read(database.session(), ownSchema, toString())
        : Optional.empty();
  }

  /** A model may show one schema under two names. */
  private Map<String, String> schemaNames() {
    Map<String, String> names = new HashMap<>(database.schemaNames());
    names.put(ownSchema, shownAs);
    return names;
  }

  /** Unlike getColumns, this takes no pattern, in which `a_b` would also match `axb`. */
  private RemoteTypes readTypes() {
    return database.describe(selectAll() + " WHERE 1 = 0", List.of());
  }

  private List<Column> readColumns() {
    List<Column> own = types.get().columns();
    List<String> names = CaseTwins.apart(Column.names(own));
    return IntStream.range(0, own.size())
        .mapToObj(i -> new Column(names.get(i), typeOf(i)))
        .toList();
  }

  private ColumnType typeOf(int position) {
    Column column = types.get().columns().get(position);
    ColumnContents contents = new ColumnContents(database, ownName(), column.name());
    if (types.get().isUnsized(position)) {
      return contents.ofUnsized();
    }
    // SQLite's driver calls a column NUMERIC if it was declared with no type, whatever it holds.
    return database.vendor() == Vendor.SQLITE && column.type().isFloat()
        ? contents.ofSqlite(
            database
                .session()
                .read(
                    "SELECT type FROM pragma_table_xinfo(?) WHERE name = ?",
                    List.of(toString(), column.name()),
                    row -> row.next() ? row.getString(1) : ""))
        : column.type();
  }
}
