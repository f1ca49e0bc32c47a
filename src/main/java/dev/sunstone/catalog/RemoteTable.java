package dev.sunstone.catalog;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import dev.sunstone.connector.ColumnContents;
import dev.sunstone.connector.RemoteColumn;
import dev.sunstone.connector.ViewDefinition;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.source.Copies;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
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
public final class RemoteTable extends Table {
  private final RemoteDatabase database;
  private final String ownSchema;
  private final String shownAs;
  private final boolean isView;
  private final Supplier<Dataset> dataset = Suppliers.memoize(this::readDataset);
  private final Supplier<Optional<List<String>>> granted = Suppliers.memoize(this::readGrants);
  private final Supplier<Optional<String>> policies =
      Suppliers.memoize(() -> database().vendor().policies(database().session(), ownName()));
  private final Map<Integer, Optional<String>> comparisons = new HashMap<>();
  private final Supplier<Optional<String>> otherRows = Suppliers.memoize(this::readOtherRows);
  private final Supplier<RemoteTypes> types = Suppliers.memoize(this::readTypes);
  private final Supplier<Map<String, String>> generated = Suppliers.memoize(this::readGenerated);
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
  public static Select probe(Table table, Text condition) {
    return table.noRows().where(user(condition.value()));
  }

  public RemoteDatabase database() {
    return database;
  }

  public String ownSchema() {
    return ownSchema;
  }

  /** The table's name in its own database. */
  public String ownName() {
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

  /** The table of a remote database that a table is, whether it is copied or read in place. */
  public static Optional<RemoteTable> of(Table table) {
    return table instanceof InPlaceTable own
        ? Optional.of(own.remote())
        : Optional.of(table).filter(RemoteTable.class::isInstance).map(RemoteTable.class::cast);
  }

  @Override
  public Dataset dataset() {
    return dataset.get();
  }

  private Dataset readDataset() {
    Stream<String> above =
        Stream.of(
            database.vendor().hasCatalogs() ? database.ownName() : "",
            database.hasSchemas() ? ownSchema : "");
    return Dataset.inDatabase(
        database.session().login().url(),
        Sql.concat(above.filter(name -> !name.matches("|null")).toList(), toString()),
        isView);
  }

  @Override
  public Constraints constraints() {
    return !database.vendor().hasConstraints() || isView
        ? Constraints.NONE
        : Constraints.read(
            database.session(),
            database.hasSchemas() ? ownSchema : null,
            toString(),
            schema -> schemaNames().getOrDefault(schema, schema));
  }

  public boolean hasHeirs() {
    return database.inheritance().hasHeirs(List.of(ownSchema, toString()));
  }

  @Override
  public boolean sharesRowsWith(Table table) {
    return of(table)
        .filter(
            other ->
                database.equals(other.database)
                    && database
                        .inheritance()
                        .shareRows(
                            List.of(ownSchema, toString()),
                            List.of(other.ownSchema, other.toString())))
        .isPresent();
  }

  @Override
  protected Optional<String> ownDefinition() {
    return definition
        .get()
        .filter(view -> !view.isMaterialised() && otherRows().isEmpty())
        .map(this::inProduct);
  }

  @Override
  protected Optional<String> ownOrigin() {
    return definition.get().map(this::inProduct);
  }

  private String inProduct(ViewDefinition view) {
    return Database.asProductSql(view.sql(), schemaNames());
  }

  @Override
  public Map<String, String> generated() {
    return generated.get();
  }

  private Map<String, String> readGenerated() {
    return isView
        ? Map.of()
        : database.vendor().generatedColumns(database.session(), ownSchema, toString());
  }

  /** DuckDB alone prints a whole DOUBLE with a fraction. */
  @Override
  public Expr asText(int column) {
    return columns().get(column).type().isFloat()
        ? Op.REPLACE_MATCH.of(super.asText(column), lit("\\.0$"), lit(""))
        : super.asText(column);
  }

  @Override
  public Optional<String> ownComparison(int position) {
    Column column = columns().get(position);
    return comparisons.computeIfAbsent(
        position,
        absent ->
            column.type().isText()
                ? database
                    .vendor()
                    .collation(
                        located(CaseTwins.plain(column.name())), types.get().typeName(position))
                : Optional.empty());
  }

  @Override
  public boolean isPartlyGranted() {
    return granted.get().isPresent();
  }

  /** Those that the login may read, if it {@link #isPartlyGranted}. */
  List<String> grantedColumns() {
    return granted.get().orElseThrow();
  }

  /** A column in the select list that copies it. */
  public String copied(int column, UnaryOperator<String> quote) {
    return database
        .vendor()
        .exactly(quote.apply(columns().get(column).name()), columns().get(column).type());
  }

  private RemoteColumn located(String column) {
    return new RemoteColumn(
        database.session(), toString(), ownName(), column, database.quote(column));
  }

  @Override
  public Optional<String> otherRows() {
    return otherRows.get();
  }

  private Optional<String> readOtherRows() {
    return database
        .vendor()
        .seenOtherwise(database.session(), ownSchema, toString())
        .map(table -> "runs as its owner, to whom row security may show other rows of " + table);
  }

  @Override
  public Optional<String> rowPolicy() {
    return policies.get();
  }

  private Optional<List<String>> readGrants() {
    return database.vendor().grantedColumns(database.session(), ownSchema, toString());
  }

  @Override
  public boolean hasDateLiterals() {
    return !database.vendor().typesEachCell();
  }

  @Override
  public Relation stored() {
    throw new IllegalStateException("a remote table's rows are in Copies");
  }

  /**
   * Has the database accept the input's {@code where} and each condition, so that a fault is
   * reported at its place.
   */
  public void requireAccepted(RemoteSql remote, List<Text> conditions, @Nullable Text where) {
    if (where != null) {
      requireAccepted(remote, where, noRows());
    }
    conditions.forEach(condition -> requireAccepted(remote, condition, probe(this, condition)));
  }

  private void requireAccepted(RemoteSql remote, Text condition, Select probe) {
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
          SqlText.names(condition.value()).stream()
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
    return isView
        ? database.vendor().view(database.session(), ownSchema, toString())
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
    return database.typesOf(granted.get(), ownName());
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
    ColumnContents contents = new ColumnContents(located(column.name()));
    if (types.get().isUnsized(position)) {
      return contents.ofUnsized();
    }
    return database.vendor().typeOf(located(column.name()), column.type());
  }
}
