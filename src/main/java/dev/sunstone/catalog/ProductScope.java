package dev.sunstone.catalog;

import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.sunstone.connector.Dialect;
import dev.sunstone.dbt.DbtProject;
import dev.sunstone.frontend.text.ReadOnlySql;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.product.Input;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.Upstream;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What the names in one product's SQL mean. */
public final class ProductScope {
  final Product product;
  final Catalog catalog;
  final String prefix;
  final String parameterPrefix;

  private final Product root;
  private final PortEntries entries;
  private final Function<Product, ProductScope> scopes;

  ProductScope(
      Links mesh, Product product, Catalog catalog, String prefix, String parameterPrefix) {
    this.root = mesh.root();
    this.entries = mesh.entries();
    this.scopes = mesh::scopeOf;
    this.product = product;
    this.catalog = catalog;
    this.prefix = prefix;
    this.parameterPrefix = parameterPrefix;
  }

  public Product product() {
    return product;
  }

  public Input.Owner owner() {
    return new Input.Owner(prefix.isEmpty() ? null : root.nameOf(product), product.prior());
  }

  public boolean owns(Table table) {
    return prefix.isEmpty() ? !table.isUpstream() : table.schema().startsWith(prefix);
  }

  /** What reports call one of its ports. */
  public String title(Output port) {
    return (prefix.isEmpty() ? "" : root.nameOf(product) + "/") + port.name();
  }

  /** A port's query, in which each port that it reads has the name of its entry. */
  public Text sql(Output port) {
    Text query = checked(port);
    return query.withValue(
        entries.entering(
            title(port), query.place(), () -> link(query.value(), ownHome(), name -> name)));
  }

  /** The plain names of the product being assessed stay as they are. */
  private String ownHome() {
    return prefix.isEmpty() ? "" : catalog.defaultSchema();
  }

  /** The port that a check means by {@code name} or {@code ports.name}, unless that is a table. */
  public Optional<Output> portCalled(String name) {
    List<String> parts = Splitter.on('.').limit(2).splitToList(name);
    return ownPort(parts, resolve(parts));
  }

  private Text checked(Output port) {
    Optional<String> fault = product.model(port).map(DbtProject.Model::fault);
    if (fault.isPresent()) {
      throw Problem.input(port.sql().place(), fault.get());
    }
    Text query = ReadOnlySql.query(port.sql());
    product.parameters().requireValues(query);
    return query;
  }

  /** The table that a dbt project calls by this schema and name. */
  public Optional<Table> tableCalled(List<String> name) {
    catalog.list(Sql.name(name.get(0)));
    return resolve(name);
  }

  /** A table's name in the whole catalogue. */
  public Text table(Text name) {
    catalog.list(name.value());
    return relocated(Splitter.on('.').limit(2).splitToList(name.value()))
        .or(() -> prefix.isEmpty() ? Optional.empty() : Optional.of(catalog.table(name)))
        .map(table -> name.withValue(table.schema() + "." + table))
        .orElse(name);
  }

  Input link(Input input) {
    input.sql().forEach(product.parameters()::requireValues);
    return new Input(
        input.table(),
        input.key(),
        fragment(input.where()),
        input.types(),
        input.csv(),
        input.given(),
        input.reviewed(),
        input.checks().stream().map(check -> link(input.table().value(), check)).toList(),
        owner());
  }

  /**
   * The SQL with each port replaced by what {@code relation} gives for the name of its entry. SQL
   * that goes inside other SQL has its tables qualified, so that no WITH entry there can take their
   * place.
   *
   * @param home the schema of its plain names, or nothing if they are to stay as they are
   */
  String link(String sql, String home, UnaryOperator<String> relation) {
    String schema = home.isEmpty() ? catalog.defaultSchema() : home;
    catalog.list(sql);
    return TableNames.replace(
        prefix.isEmpty()
            ? sql
            : product.parameters().mark(sql, name -> ":" + parameterPrefix + name),
        parts -> {
          Optional<Table> table = resolve(parts, schema);
          boolean isQualified = !home.isEmpty() || relocated(parts).isPresent();
          return anyPort(parts, table)
              .map(this::entry)
              .map(relation)
              .or(() -> table.filter(any -> isQualified).map(Table::qualifiedName));
        });
  }

  Optional<Table> resolve(List<String> parts) {
    return resolve(parts, catalog.defaultSchema());
  }

  private Optional<Table> resolve(List<String> parts, String schema) {
    Optional<Table> found =
        parts.size() == 1 ? catalog.resolve(parts, schema) : find(Util.last(parts, 2));
    return found.or(() -> relocated(parts));
  }

  /**
   * Finds a dbt project's raw table in the default schema, where a folder or a copy may have it.
   */
  private Optional<Table> relocated(List<String> parts) {
    DbtProject dbt = product.dbt();
    if (dbt == null || !dbt.tables().contains(parts) || find(parts).isPresent()) {
      return Optional.empty();
    }
    Optional<Table> copy = catalog.resolve(List.of(catalog.defaultSchema(), parts.get(1)), "");
    if (copy.isEmpty()
        || (!copy.get().isFile() && dbt.built().stream().map(this::find).anyMatch(copy::equals))) {
      return Optional.empty();
    }
    // Each other raw table of that name must be found elsewhere, or the copy could be its.
    boolean isContested =
        dbt.tables().stream()
            .filter(other -> !other.equals(parts) && other.get(1).equalsIgnoreCase(parts.get(1)))
            .map(this::find)
            .anyMatch(found -> found.isEmpty() || found.equals(copy));
    return isContested ? Optional.empty() : copy;
  }

  private Optional<Table> find(List<String> name) {
    return catalog.resolve(List.of(prefix + name.get(0), name.get(1)), "");
  }

  /**
   * A plain name means an input or a table before a port, unless the port is a dbt model. {@code
   * ports.name} reaches a port that is hidden so.
   */
  Optional<Output> ownPort(List<String> parts, Optional<Table> table) {
    boolean isFree =
        parts.size() == 1
            && (table.isEmpty() || port(parts.get(0)).flatMap(product::model).isPresent())
            && upstream(parts.get(0)).isEmpty();
    return isFree || isAmongPorts(parts, table) ? port(Util.last(parts)) : Optional.empty();
  }

  Optional<Upstream> anyPort(List<String> parts, Optional<Table> table) {
    boolean mayBeUpstream = parts.size() == 1 || isAmongPorts(parts, table);
    return ownPort(parts, table)
        .map(own -> new Upstream(own.sql().withValue(own.name()), product, own, null))
        .or(() -> mayBeUpstream ? upstream(Util.last(parts)) : Optional.empty());
  }

  private static boolean isAmongPorts(List<String> parts, Optional<Table> table) {
    return parts.size() == 2 && table.isEmpty() && parts.get(0).equalsIgnoreCase(Product.PORTS);
  }

  /** A check on a table or a port, in the names of the whole catalogue. */
  public Check link(String subject, Check check) {
    check.sql().forEach(product.parameters()::requireValues);
    Check.Rule rule = check.rule();
    if (rule instanceof Check.Consistency own) {
      rule = new Check.Consistency(requireNonNull(fragment(own.condition())));
    } else if (rule instanceof Check.Unique own) {
      rule =
          new Check.Unique(
              own.by().stream().map(part -> requireNonNull(fragment(part))).toList(),
              fragment(own.keep()));
    } else if (rule instanceof Check.Reference own) {
      rule =
          new Check.Reference(
              own.to().stream().map(to -> target(subject, to)).toList(), own.fault());
    } else if (rule instanceof Check.Missing own) {
      rule = new Check.Missing(own.by(), requireNonNull(fragment(own.expected())));
    }
    return check
        .as(check.columns(), fragment(check.where()), rule)
        .stating(fragment(check.shouldBe()));
  }

  private Text target(String subject, Text to) {
    String table = StringUtils.substringBeforeLast(to.value(), ".");
    if (upstream(table).isPresent()) {
      throw Problem.input(
          to.place(),
          "`to` must be a table of the source. For another product's port, use a consistency check on %s with `... IN (SELECT ... FROM %s)`."
              .formatted(subject, table));
    }
    return table.equals(to.value()) || portCalled(table).isPresent()
        ? to
        : to.withValue(table(to.withValue(table)) + to.value().substring(table.length()));
  }

  /** A condition may go to another database as text, so each port in it brings its definition. */
  private @Nullable Text fragment(@Nullable Text sql) {
    UnaryOperator<String> defined = name -> "(" + entries.close(all(name, "port", List.of())) + ")";
    return sql == null ? null : sql.withValue(link(sql.value(), ownHome(), defined));
  }

  /** The rows of an entry that meet the user's conditions, as SQL of the product's own. */
  private static String all(String entry, String alias, List<String> conditions) {
    return Dialect.standard()
        .print(selectAll(new Relation.Table(entry).as(alias)).where(each(conditions, Dsl::user)));
  }

  private String entry(Upstream upstream) {
    String rows = scopes.apply(upstream.product()).entry(upstream.port());
    Text where = upstream.where();
    if (where == null) {
      return rows;
    }
    product.parameters().requireValues(where);
    Supplier<String> kept =
        () -> all(rows, upstream.name().value(), List.of(nested(ReadOnlySql.fragment(where))));
    return entries.define(upstream, upstream.name() + "'s where", where.place(), kept);
  }

  private String entry(Output port) {
    return entries.define(port, title(port), port.sql().place(), () -> nested(checked(port)));
  }

  private String nested(Text sql) {
    return link(sql.value(), catalog.defaultSchema(), name -> name);
  }

  private Optional<Upstream> upstream(String name) {
    return Names.matches(name, Sql.map(product.upstreams(), up -> up.name().value())).stream()
        .findFirst()
        .map(product.upstreams()::get);
  }

  private Optional<Output> port(String name) {
    return Names.matches(name, Sql.map(product.ports(), Output::name)).stream()
        .findFirst()
        .map(product.ports()::get);
  }
}
