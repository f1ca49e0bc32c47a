package dev.sunstone.source;

import dev.sunstone.problem.Names;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The tables of a source, and how names find them. */
public final class Catalog {
  private final List<Table> tables;
  private final String defaultSchema;

  Catalog(List<? extends Table> tables, String defaultSchema) {
    this.tables = List.copyOf(tables);
    this.defaultSchema = defaultSchema;
    for (List<Table> sameSchema :
        this.tables.stream().collect(Collectors.groupingBy(Table::schema)).values()) {
      List<String> names = CaseTwins.apart(Sql.map(sameSchema, Table::name));
      for (int i = 0; i < names.size(); i++) {
        sameSchema.get(i).rename(names.get(i));
      }
    }
  }

  public List<Table> tables() {
    return tables;
  }

  public String defaultSchema() {
    return defaultSchema;
  }

  /** The table that the product file calls {@code table} or {@code schema.table}. */
  public Table table(Text wanted) {
    List<Integer> qualified =
        Names.matches(wanted.value(), Sql.map(tables, t -> t.schema() + "." + t));
    return tables.get(
        qualified.size() == 1
            ? qualified.get(0)
            : Names.find(wanted, shortestNames(), "the source has no table"));
  }

  /** Each table's name, with its schema only where that is needed. */
  public List<String> shortestNames() {
    return Sql.map(
        tables, t -> t.schema().equals(defaultSchema) ? t.toString() : t.schema() + "." + t);
  }

  /** The table that SQL inside {@code schema} means by this compound name. */
  Optional<Table> resolve(List<String> name, String schema) {
    List<String> searched =
        name.size() > 1 ? List.of(name.get(name.size() - 2)) : List.of(schema, defaultSchema);
    return searched.stream()
        .flatMap(s -> tables.stream().filter(t -> t.schema().equalsIgnoreCase(s)))
        .filter(t -> t.name().equalsIgnoreCase(name.get(name.size() - 1)))
        .findFirst();
  }

  /** The tables whose names occur in the SQL. It may read fewer, but not more. */
  public List<Table> mentionedIn(String sql) {
    Set<String> names = Tokens.names(sql);
    return tables.stream()
        .filter(
            t ->
                names.contains(t.toString().toLowerCase(Locale.ROOT))
                    || names.contains(t.name().toLowerCase(Locale.ROOT)))
        .toList();
  }
}
