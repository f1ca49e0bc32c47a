package dev.sunstone.catalog;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.connector.EngineFault;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.CsvOptions;
import dev.sunstone.product.Input;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A table or view of the source, under the name that the product's SQL uses for it. */
public abstract class Table {
  private String schema;
  private UnaryOperator<String> link = sql -> sql;
  private String name;
  private boolean isUpstream;
  private @Nullable Boolean isReadable;
  private String qualifier = "";

  public Table(String schema, String name) {
    this.schema = schema;
    this.name = name;
  }

  public final String schema() {
    return schema;
  }

  /** The name in the engine. {@link #toString} gives the one to show. */
  public final String name() {
    return name;
  }

  final void rename(String apartFromTwins) {
    name = apartFromTwins;
  }

  /** Its name in its own product, with its schema unless that is the default one. */
  public final String fullName() {
    return qualifier + name;
  }

  final void qualifyOutside(String defaultSchema) {
    if (!isUpstream) {
      qualifier = schema.equals(defaultSchema) ? "" : schema + ".";
    }
  }

  /** Moves the table to a schema that keeps it apart from another product's. */
  final void moveUnder(String prefix) {
    schema = prefix + schema;
    isUpstream = true;
  }

  /** Whether it belongs to an upstream product, and so has no name in this one's SQL. */
  public final boolean isUpstream() {
    return isUpstream;
  }

  /** The name of that product, with which its schema starts. */
  public final Optional<String> upstream() {
    return isUpstream
        ? Optional.of(StringUtils.substringBeforeLast(schema, "#"))
        : Optional.empty();
  }

  /** Takes another table's place in the mesh of products. */
  final void standFor(Table other) {
    schema = other.schema;
    isUpstream = other.isUpstream;
    link = other.link;
  }

  /** Has a moved view's definition follow its tables. */
  final void linkDefinition(UnaryOperator<String> linked) {
    link = linked;
  }

  public final String qualifiedName() {
    return Sql.name(schema, name);
  }

  /** The table as the product's SQL names it. */
  public final Relation.Table named() {
    return new Relation.Table(qualifiedName());
  }

  /** A query of the product's that only names the table. */
  public final Select noRows() {
    return select(lit(1)).from(named()).where(lit(1).eq(0));
  }

  /** The columns, under their names in the engine. */
  public abstract List<Column> columns();

  /** The names of the columns as the user knows them. */
  public final List<String> plainNames() {
    return Sql.map(columns(), column -> CaseTwins.plain(column.name()));
  }

  /** Whether its columns can be had. A view may be broken, a file malformed, or a grant missing. */
  boolean isReadable() {
    if (isReadable == null) {
      isReadable = EngineFault.isAccepted(this::columns) && !columns().isEmpty();
    }
    return isReadable;
  }

  /** The key that the database enforces, or none. */
  public List<String> primaryKey() {
    return List.of();
  }

  public Constraints constraints() {
    return Constraints.NONE;
  }

  /**
   * For some columns of a file, the hidden column with the text of the cells that read as NULL:
   * those that lack the declared type, and a workbook's errors.
   */
  public Map<Integer, Expr> strayTexts() {
    return Map.of();
  }

  /** The text that a {@code pattern} on this column is to match. */
  public Expr asText(int column) {
    return cell(column).asText();
  }

  public final Exprs cells() {
    return each(Column.names(columns()), Dsl::col);
  }

  /** A column under its own name. */
  public final Expr cell(int column) {
    return col(columns().get(column).name());
  }

  /** The files that it is read from. */
  public List<Path> files() {
    return List.of();
  }

  public final boolean isFile() {
    return !files().isEmpty();
  }

  /** Whether the rows are in a database other than the engine. */
  public boolean isRemote() {
    return false;
  }

  /** Whether the table's database takes {@code DATE '2026-01-31'}. */
  public boolean hasDateLiterals() {
    return true;
  }

  public boolean isView() {
    return false;
  }

  /** The schema in which a view's definition looks for tables first. */
  public String home() {
    return schema;
  }

  /** Whether a cell that is read as text and cast back compares as it did in the table. */
  public boolean travelsAsText(int column) {
    return true;
  }

  /** Words for the rule by which the table's database compares a column, if the engine lacks it. */
  public Optional<String> ownComparison(int column) {
    return Optional.empty();
  }

  /** Whether the column may compare by rules of its own, and not as its type does. */
  public boolean isCollated(int column) {
    return isView() || !travelsAsText(column) || ownComparison(column).isPresent();
  }

  /** Whether some rows may also be read as those of the other table. */
  public final boolean mayOverlap(Table other) {
    return equals(other)
        || isView()
        || other.isView()
        || dataset().uri().equals(other.dataset().uri())
        || sharesRowsWith(other);
  }

  /** Whether one of the two is a partition of the other, or inherits from it. */
  public boolean sharesRowsWith(Table other) {
    return false;
  }

  /** Whether the login may read only some of the columns. */
  public boolean isPartlyGranted() {
    return false;
  }

  /** A condition by which the database itself chooses the rows that this login sees. */
  public Optional<String> rowPolicy() {
    return Optional.empty();
  }

  /** Why a view's definition, run by the login, may not give the view's rows. */
  public Optional<String> otherRows() {
    return Optional.empty();
  }

  /** What other tools know the table by. */
  public abstract Dataset dataset();

  /** A view's SELECT, where it can be read. */
  public final Optional<String> definition() {
    return ownDefinition().map(link);
  }

  protected Optional<String> ownDefinition() {
    return Optional.empty();
  }

  /**
   * The SELECT that its rows came from, even if running it now may give others, as for a
   * materialised view.
   */
  public final Optional<String> origin() {
    return ownOrigin().map(link);
  }

  protected Optional<String> ownOrigin() {
    return ownDefinition();
  }

  /** The expression of each generated column, by that column's own name. */
  public Map<String, String> generated() {
    return Map.of();
  }

  /** A relation of the engine with all the rows, copied there first if need be. */
  public abstract Relation stored();

  /** Takes what the product file says about reading this table. */
  public void configure(Input input) {
    if (!input.types().isEmpty() || !input.csv().equals(CsvOptions.DEFAULT)) {
      throw Problem.input(
          input.table().place(),
          "`types` and `csv` apply to files, and " + this + " is in a database. Remove them.");
    }
  }

  /** The position of the column that the user means. */
  public final int column(Text wanted) {
    return Names.find(
        wanted,
        plainNames(),
        isPartlyGranted()
            ? "the login has a grant on only some columns of " + this + ", and not on"
            : "table " + this + " has no column");
  }

  @Override
  public final String toString() {
    return CaseTwins.plain(name);
  }

  /**
   * The columns that the SQL names and the source compares unlike the engine, each with its rule.
   */
  public final List<String> ownComparisons(String sql) {
    Set<String> named = SqlText.names(sql);
    List<String> names = Column.names(columns());
    List<String> found = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      String column = this + "." + CaseTwins.plain(names.get(i));
      if (named.contains(names.get(i).toLowerCase(Locale.ROOT))) {
        ownComparison(i).ifPresent(rule -> found.add(column + " by " + rule));
      }
    }
    return found;
  }
}
