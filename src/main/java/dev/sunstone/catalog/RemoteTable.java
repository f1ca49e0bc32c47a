package dev.sunstone.catalog;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import dev.sunstone.connector.RemoteColumn;
import dev.sunstone.connector.Vendor;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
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
import org.jspecify.annotations.Nullable;

/** A table of a database other than the engine. Its rows are copied there. */
public final class RemoteTable extends DatabaseTable {
  private final Map<Integer, Optional<String>> comparisons = new HashMap<>();
  private final Supplier<RemoteTypes> types = Suppliers.memoize(this::readTypes);
  private final Supplier<List<Column>> columns =
      Suppliers.memoize(() -> apart(types.get().columns(), this::typeOf));

  RemoteTable(
      RemoteDatabase database, String ownSchema, String shownAs, String name, boolean isView) {
    super(database, ownSchema, shownAs, name, isView);
  }

  /** A query that shows whether the database accepts a condition on the table. */
  public static Select probe(Table table, Text condition) {
    return table.noRows().where(user(condition.value()));
  }

  @Override
  public List<Column> columns() {
    return columns.get();
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  /** The table of a remote database that a table is, whether it is copied or read in place. */
  public static Optional<RemoteTable> of(Table table) {
    return table instanceof InPlaceTable own
        ? Optional.of(own.remote())
        : Optional.of(table).filter(RemoteTable.class::isInstance).map(RemoteTable.class::cast);
  }

  /** DuckDB alone prints a whole DOUBLE with a fraction. */
  @Override
  public Expr asText(int column) {
    return columns().get(column).type().isFloat()
        ? Op.REPLACE_MATCH.of(super.asText(column), lit("\\.0$"), lit(""))
        : super.asText(column);
  }

  @Override
  public Optional<String> ownComparison(int column) {
    return columns().get(column).type().isText()
        ? comparisons.computeIfAbsent(
            column, i -> database.vendor().collation(located(i), types.get().typeName(i)))
        : Optional.empty();
  }

  /** A column in the select list that copies it. */
  public String copied(int position, UnaryOperator<String> quote) {
    Column column = columns().get(position);
    return database.vendor().exactly(quote.apply(column.name()), column.type());
  }

  private RemoteColumn located(int column) {
    String name = types.get().columns().get(column).name();
    return new RemoteColumn(database.session(), toString(), ownName(), name, database.quote(name));
  }

  @Override
  public boolean hasDateLiterals() {
    return !database.vendor().has(Vendor.Trait.TYPES_EACH_CELL);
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
    Optional<RemoteSql.Query> query = remote.translate(probe);
    if (query.isEmpty()) {
      throw Problem.input(
          condition.place(),
          "this condition cannot run in the database of %s. Write it in standard SQL, over that database's tables."
              .formatted(this));
    }
    try {
      query.get().describe();
    } catch (Problem refused) {
      List<String> names = plainNames();
      String said = refused.getMessage().toLowerCase(Locale.ROOT);
      String hint =
          SqlText.names(condition.value()).stream()
              .filter(word -> Names.matches(word, names).isEmpty())
              .filter(word -> said.matches("(?s).*(: |\")" + Pattern.quote(word) + "(\".*|$)"))
              .findFirst()
              .map(word -> ". " + Names.suggestion(word, names))
              .orElse("");
      throw Problem.of(refused.kind(), refused.getMessage() + hint, refused).at(condition.place());
    }
  }

  /** Unlike getColumns, this takes no pattern, in which `a_b` would also match `axb`. */
  private RemoteTypes readTypes() {
    String items = grantedColumns().map(some -> Sql.list(some, database::quote)).orElse("*");
    return database.describe("SELECT " + items + " FROM " + ownName() + " WHERE 1 = 0", List.of());
  }

  private ColumnType typeOf(int column) {
    return types.get().isUnsized(column)
        ? located(column).ofUnsized()
        : database.vendor().typeOf(located(column), types.get().columns().get(column).type());
  }
}
