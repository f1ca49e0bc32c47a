package dev.sunstone.source;

import com.google.common.base.Suppliers;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Tokens;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table of a database other than the engine. It is streamed into the engine when first used. */
final class RemoteTable extends Table {
  private final RemoteDatabase database;
  private final String ownSchema;
  private final boolean isView;
  private final Supplier<List<Column>> columns = Suppliers.memoize(this::readColumns);

  RemoteTable(
      RemoteDatabase database, String ownSchema, String shownAs, String name, boolean isView) {
    super(shownAs, name);
    this.database = database;
    this.ownSchema = ownSchema;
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
    return database.primaryKey(ownSchema, toString());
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
  Optional<String> definition() {
    return isView
        ? database
            .viewDefinition(ownSchema, toString())
            .map(sql -> Database.renameSchema(sql.replaceFirst(";\\s*$", ""), ownSchema, schema()))
        : Optional.empty();
  }

  @Override
  String stored() {
    return named(database.stage("SELECT * FROM " + ownName(), List.of()), 0);
  }

  /** Copies the rows that pass {@code where}, with the database's verdict on each condition. */
  String stage(RemoteSql remote, List<Text> conditions, @Nullable Text where) {
    if (conditions.isEmpty() && where == null) {
      return stored();
    }
    if (where != null) {
      requireAccepted(remote, where, "SELECT 1 FROM " + qualifiedName() + " WHERE 1 = 0");
    }
    conditions.forEach(condition -> requireAccepted(remote, condition, probe(this, condition)));
    List<String> items = new ArrayList<>(List.of(Sql.name(name()) + ".*"));
    conditions.forEach(
        c -> items.add("CASE WHEN " + Sql.enclose(c.value()) + " THEN 1 ELSE 0 END"));
    String select = "SELECT " + Sql.list(items) + " FROM " + qualifiedName();
    return named(remote.translate(select).orElseThrow().stage(), conditions.size());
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
      database.read(query.sql(), query.values(), ResultSet::next);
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

  private String named(Staged staged, int verdicts) {
    List<String> items = new ArrayList<>();
    for (Column column : columns()) {
      items.add(Sql.column(items.size()) + " AS " + Sql.name(column.name()));
    }
    for (int i = 0; i < verdicts; i++) {
      items.add(Sql.column(items.size()) + " = 1 AS " + Source.verdict(i));
    }
    return "(SELECT " + Sql.list(items) + " FROM " + staged.table() + ")";
  }

  private List<Column> readColumns() {
    // Unlike getColumns, this takes no pattern, in which `a_b` would also match `axb`.
    List<Column> own =
        database.read(
            "SELECT * FROM " + ownName() + " WHERE 1 = 0",
            List.of(),
            rows -> RemoteTypes.columns(rows.getMetaData()));
    List<String> names = CaseTwins.apart(Column.names(own));
    return IntStream.range(0, own.size())
        .mapToObj(i -> new Column(names.get(i), own.get(i).type()))
        .toList();
  }
}
